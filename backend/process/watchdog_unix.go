//go:build unix

package process

import (
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"syscall"
)

// watchdog is a shell that waits on a pipe from Baton. When Baton dies the pipe closes, and the
// shell ends a process group: first by asking, and after a grace by force.
type watchdog struct {
	shell *exec.Cmd
	pipe  io.Closer
}

const watchdogScript = `read -r line
kill -s TERM -- "-$0" || exit
for second in 1 2; do sleep 1; kill -s 0 -- "-$0" || exit; done
kill -s KILL -- "-$0"`

func watchGroup(leader int) (*watchdog, error) {
	shell := Shell([]string{"PATH=/usr/bin:/bin"}, watchdogScript)
	shell.Args = append(shell.Args, strconv.Itoa(leader))
	shell.Dir, shell.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
	pipe, err := shell.StdinPipe()
	if err == nil {
		err = shell.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("start a watchdog: %w", err)
	}
	return &watchdog{shell, pipe}, nil
}

// dismiss must come before the group's leader is collected, while its number cannot be reused.
func (w *watchdog) dismiss() {
	_ = w.shell.Process.Kill()
	_ = w.shell.Wait()
}
