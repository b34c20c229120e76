package git

import (
	"os/exec"

	"baton/backend/process"
)

// runDetached keeps a terminal's Ctrl-C from git, and a console from flashing up. The git.exe on the
// PATH only launches the real one, so it takes a tree to end both.
func runDetached(cmd *exec.Cmd) error {
	// Killed, git would leave its lock files. It cannot be asked to end, so it gets WaitDelay to finish.
	cmd.Cancel = nil
	tree, err := process.Start(cmd)
	if err != nil {
		return err
	}
	return tree.Wait()
}
