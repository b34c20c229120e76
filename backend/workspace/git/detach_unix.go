//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// runDetached keeps a terminal's Ctrl-C from git, and lets a cancelled git clean up after itself.
func runDetached(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	return cmd.Run()
}
