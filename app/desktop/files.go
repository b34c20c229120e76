//go:build desktop

package desktop

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	goruntime "runtime"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/pkg/browser"
	"github.com/wailsapp/wails/v2/pkg/runtime"
)

const (
	// launchPatience is how long a launcher has to fail. Some do not return until their program ends.
	launchPatience      = time.Second
	fileManagerPatience = 5 * time.Second
)

func (w *window) pickSave(title, name string) (string, error) {
	return runtime.SaveFileDialog(w.wails(), runtime.SaveDialogOptions{Title: title, DefaultFilename: name, CanCreateDirectories: true})
}

// openPath hands an absolute path to the system's launcher, which runs whatever is runnable.
func openPath(path string) error {
	ended := make(chan error, 1)
	go func() { ended <- browser.OpenURL(path) }()
	select {
	case err := <-ended:
		if err != nil {
			return fmt.Errorf("no program could open %s: %w", path, err)
		}
	case <-time.After(launchPatience):
	}
	return nil
}

// reveal shows a file or a folder in the file manager, and runs neither.
func reveal(path string) error {
	ctx, cancel := context.WithTimeout(context.Background(), fileManagerPatience)
	defer cancel()
	if goruntime.GOOS == "darwin" { // where a folder can be a program
		return exec.CommandContext(ctx, "open", "-R", path).Run()
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return openPath(path)
	}
	if goruntime.GOOS == "linux" && selectInFileManager(ctx, path) == nil {
		return nil
	}
	return openPath(filepath.Dir(path))
}

func selectInFileManager(ctx context.Context, path string) error {
	bus, err := dbus.ConnectSessionBus(dbus.WithContext(ctx)) // it closes with ctx
	if err != nil {
		return err
	}
	const name = "org.freedesktop.FileManager1"
	uri := (&url.URL{Scheme: "file", Path: path}).String()
	return bus.Object(name, "/org/freedesktop/FileManager1").CallWithContext(ctx, name+".ShowItems", 0, []string{uri}, "").Err
}
