//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// detach keeps a terminal's Ctrl-C from git, and lets a cancelled git clean up after itself.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
