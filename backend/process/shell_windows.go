package process

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// scriptVariable carries the script, as Git's shell would lose backslashes from its command line.
const scriptVariable = "BATON_SCRIPT"

// Shell returns a command that runs script in the POSIX shell of Git for Windows, in the environment
// env. So a workflow means the same on every system, and cmd.exe, which would run only the first
// line of a script and report that line's success, has no part in it.
func Shell(env []string, script string) *exec.Cmd {
	path, err := LookPath([]string{"PATH=" + strings.Join(shellFolders(env), ";")}, "sh")
	cmd := exec.Command(path, "-c", `eval "$`+scriptVariable+`"`)
	cmd.Env = append(slices.Clip(env), scriptVariable+"="+script)
	if err != nil {
		cmd.Err = errors.New("on Windows, commands run in the shell of Git for Windows, which was not found; install it from https://gitforwindows.org")
	}
	return cmd
}

// shellFolders prefers Git's own bin, whose sh.exe puts grep and the other tools on the PATH.
func shellFolders(env []string) (folders []string) {
	if git, err := LookPath(env, "git"); err == nil {
		folders = append(folders, filepath.Join(filepath.Dir(git), "..", "bin")) // git.exe is usually in cmd
	}
	return append(folders, filepath.Join(Getenv(env, "ProgramFiles"), "Git", "bin"), Getenv(env, "PATH"))
}
