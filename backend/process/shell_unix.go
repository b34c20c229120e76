//go:build unix

package process

import "os/exec"

// Shell returns a command that runs script in the POSIX shell, in the environment env.
func Shell(env []string, script string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", script)
	cmd.Env = env
	return cmd
}
