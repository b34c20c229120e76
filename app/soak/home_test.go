//go:build linux

package soak

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"baton/backend/process"
	"baton/backend/testrig"
)

const (
	patience = 2 * time.Minute
	ownEdit  = "# Shop\n\nMy own edit.\n"

	// programVariable names the Baton to test, in place of one built from the sources.
	programVariable = "SOAK_PROGRAM"
)

// home is a new user, with a repository in which README.md has an uncommitted edit.
type home struct {
	t       *testing.T
	env     []string
	root    string
	data    string
	project string
	history []string // of its commands, for a report
}

func newHome(t *testing.T, env []string) *home {
	h := &home{t: t, root: process.Getenv(env, "HOME"), data: testrig.Dirs(env).Data}
	h.project = filepath.Join(h.root, "shop")
	h.env = append(slices.Clone(env), "TMPDIR="+t.TempDir())
	h.write("README.md", "# Shop\n")
	h.write("AGENTS.md", "# Rules\n")
	h.write("shared.txt", "1\n2\n3\n4\n5\n6\n7\n8\n9\n")
	h.sh("git init -qb trunk; git add -A; git -c user.name=Owner -c user.email=owner@localhost commit -qm Begin")
	h.write("README.md", ownEdit)
	return h
}

func (h *home) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(h.project, name)
}

func (h *home) write(name, content string) {
	require.NoError(h.t, os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	require.NoError(h.t, os.WriteFile(h.path(name), []byte(content), 0o600))
}

func (h *home) read(name string) string {
	content, _ := os.ReadFile(h.path(name))
	return string(content)
}

// sh returns the words that a script prints, on one line.
func (h *home) sh(script string) string {
	cmd := exec.CommandContext(h.t.Context(), "sh", "-c", script)
	cmd.Env, cmd.Dir = h.env, h.project
	output, _ := cmd.CombinedOutput() // an error is among the words
	return strings.Join(strings.Fields(string(output)), " ")
}

func program(t *testing.T) string {
	if path := os.Getenv(programVariable); path != "" {
		return path
	}
	return testrig.Headless(t)
}

type command struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
	done           chan struct{}
}

// start runs Baton. Each of adjust can change how.
func (h *home) start(args []string, adjust ...func(*exec.Cmd)) *command {
	path := program(h.t)
	ctx, cancel := context.WithTimeout(h.t.Context(), patience)
	c := &command{Cmd: exec.CommandContext(ctx, path, append(slices.Clone(args), "--json")...), done: make(chan struct{})}
	c.Env, c.Dir, c.Stdout, c.Stderr = h.env, h.project, &c.stdout, &c.stderr
	c.Cancel, c.WaitDelay = func() error { return c.Process.Signal(syscall.SIGQUIT) }, time.Second // a hang shows its stacks
	for _, f := range adjust {
		f(c.Cmd)
	}
	require.NoError(h.t, c.Start())
	go func() {
		defer close(c.done)
		defer cancel()
		_ = c.Wait()
	}()
	h.t.Cleanup(func() { <-c.done })
	return c
}

func (h *home) run(args ...string) *command {
	c := h.start(args)
	<-c.done
	return c
}

func (c *command) code() int {
	<-c.done
	return c.ProcessState.ExitCode()
}

// kill reports whether the process was still alive to die of it.
func (c *command) kill() bool {
	_ = c.Process.Kill()
	<-c.done
	status, _ := c.ProcessState.Sys().(syscall.WaitStatus)
	return status.Signaled() && status.Signal() == syscall.SIGKILL
}

func (c *command) String() string {
	return fmt.Sprintf("%q: %s %.3000s\n", c.Args[1:], c.ProcessState, strings.TrimSpace(c.stderr.String()))
}

func query[T any](h *home, args ...string) (value T) {
	c := h.run(args...)
	require.Zero(h.t, c.code(), "%s\nafter:\n%s", c, strings.Join(h.history, ""))
	require.NoError(h.t, json.Unmarshal(c.stdout.Bytes(), &value))
	return value
}
