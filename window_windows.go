//go:build desktop

package main

import (
	"context"
	"os"

	"golang.org/x/sys/windows"

	"baton/app/desktop"
	"baton/backend/paths"
)

// Windows gives a program with a window no console. So a command borrows its terminal's, and the
// window says in a message box why it could not open.
func init() {
	if len(os.Args) > 1 {
		borrowConsole()
	}
	window = func(ctx context.Context, dirs paths.Dirs) error {
		err := desktop.Run(ctx, dirs)
		if err != nil && absent(os.Stderr) {
			_, _ = windows.MessageBox(0, windows.StringToUTF16Ptr(err.Error()), windows.StringToUTF16Ptr("Baton"), windows.MB_ICONERROR)
		}
		return err
	}
}

// borrowConsole keeps any redirection. It leaves the keyboard alone, since a shell that has not
// waited for this program is reading it.
func borrowConsole() {
	const parentProcess = ^uint32(0)
	noStdout, noStderr := absent(os.Stdout), absent(os.Stderr)
	if attached, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("AttachConsole").Call(uintptr(parentProcess)); attached == 0 {
		return
	}
	console, err := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	if err == nil && noStdout {
		os.Stdout = console //nolint:reassign // there was none
	}
	if err == nil && noStderr {
		os.Stderr = console //nolint:reassign // there was none
	}
}

func absent(stream *os.File) bool {
	_, err := windows.GetFileType(windows.Handle(stream.Fd()))
	return err != nil
}
