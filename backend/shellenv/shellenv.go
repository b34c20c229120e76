// Package shellenv builds the environment in which agents and checks run. An app opened from a
// dock or a launcher lacks what the user's profile sets, so it can ask the login shell.
package shellenv

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"baton/backend/process"
)

// patience is how long a profile may take.
const patience = 3 * time.Second

// Load returns Baton's own environment with BATON_AGENT=1 and without BATON_TOKEN. With login, the
// login shell supplies the variables that Baton lacks and the rest of PATH. A profile that fails
// or hangs adds nothing, and whatever it started is ended.
func Load(ctx context.Context, login bool) []string {
	env := os.Environ()
	if login && runtime.GOOS != "windows" {
		env = merge(env, askLoginShell(ctx))
	}
	// Git exports these to its hooks and aliases. They would lead from a copy back to the user's repository.
	env = process.Without(env, "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
	return append(process.Without(env, "BATON_AGENT", "BATON_TOKEN"), "BATON_AGENT=1")
}

func askLoginShell(ctx context.Context) []string {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	// The fence sets the variables apart from whatever the profile prints. The shell is
	// interactive because version managers such as nvm are set up only then.
	fence := rand.Text()
	script := "echo " + fence + "; /usr/bin/env -0; echo " + fence
	cmd := exec.Command(cmp.Or(os.Getenv("SHELL"), "/bin/sh"), "-l", "-i", "-c", script) //nolint:gosec,noctx // the user's own shell
	var output bytes.Buffer
	cmd.Stdout = &output
	tree, err := process.Start(cmd)
	if err != nil {
		return nil
	}
	defer context.AfterFunc(ctx, tree.Kill)()
	_ = tree.Wait()

	parts := strings.Split(output.String(), fence+"\n")
	if len(parts) < 3 {
		return nil
	}
	env := strings.Split(parts[len(parts)-2], "\x00")
	return process.Without(env, "_", "PWD", "OLDPWD", "SHLVL", "PS1", process.MarkVariable)
}

func merge(ours, login []string) []string {
	if len(login) == 0 {
		return ours
	}
	path := mergePaths(process.Getenv(ours, "PATH"), process.Getenv(login, "PATH"))
	for _, entry := range login {
		if name, _, ok := strings.Cut(entry, "="); ok && process.Getenv(ours, name) == "" {
			ours = append(process.Without(ours, name), entry)
		}
	}
	return append(process.Without(ours, "PATH"), "PATH="+path)
}

// mergePaths follows the login shell's order, except that what was put in front of the system's
// directories for this run, such as a virtual environment, stays in front.
func mergePaths(ours, login string) string {
	own := strings.Split(ours, ":")
	front := slices.IndexFunc(own, func(dir string) bool {
		return slices.Contains([]string{"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/local/sbin"}, dir)
	})
	if front < 0 {
		front = len(own)
	}
	var merged []string
	for _, dir := range slices.Concat(own[:front], strings.Split(login, ":"), own[front:]) {
		if dir != "" && !slices.Contains(merged, dir) {
			merged = append(merged, dir)
		}
	}
	return strings.Join(merged, ":")
}
