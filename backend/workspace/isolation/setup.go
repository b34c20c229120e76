package isolation

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
)

const scriptPath = ".baton/setup.sh"

// RunFunc runs a shell command in dir, and fails unless the command succeeds.
type RunFunc = func(ctx context.Context, dir, command string) error

// Setup is what a copy needs beyond the files of a snapshot.
type Setup struct {
	Files    []string `json:"files,omitempty"`    // to copy, relative to the project, with forward slashes
	Commands []string `json:"commands,omitempty"` // to run in the project's folder of the copy
	Hooks    []string `json:"hooks,omitempty"`    // the project's package scripts that Commands set off
	Script   string   `json:"script,omitempty"`   // the text of the project's own set-up script
}

func (s Setup) Empty() bool { return len(s.Files) == 0 && len(s.Commands) == 0 }

// String describes the set-up for the person who confirms it. Different set-ups read differently.
func (s Setup) String() string {
	if s.Empty() {
		return "Nothing to copy or run."
	}
	var text strings.Builder
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			text.WriteString(title + "\n")
		}
		for _, line := range lines {
			// A control character could hide part of a command from the reader.
			if strings.HasPrefix(line, `"`) || strings.ContainsFunc(line, func(r rune) bool { return r != '\t' && !unicode.IsPrint(r) }) {
				line = strconv.Quote(line)
			}
			text.WriteString("    " + line + "\n")
		}
	}
	section("Copy these ignored files:", s.Files)
	section("Run:", s.Commands)
	section("Installing runs these scripts of the project:", s.Hooks)
	if s.Script != "" {
		section(scriptPath+" reads:", strings.Split(strings.TrimSuffix(s.Script, "\n"), "\n"))
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// Install carries out the set-up in dir, a copy or worktree of the project's folder. It is safe to repeat.
func (s Setup) Install(ctx context.Context, projectDir, dir string, run RunFunc) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return fmt.Errorf("set up the copy: %w", err)
	}
	defer root.Close()
	for _, file := range s.Files {
		// A file that the user has removed since confirming is no longer needed.
		if err := bring(root, projectDir, filepath.FromSlash(file)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("copy %s: %w", file, err)
		}
	}
	// What runs is the text that was confirmed, whatever an agent has made of the file since.
	if found, _ := root.ReadFile(scriptPath); s.Script != "" && string(found) != s.Script {
		if err := replace(root, filepath.FromSlash(scriptPath), []byte(s.Script), 0o755); err != nil {
			return fmt.Errorf("copy %s: %w", scriptPath, err)
		}
	}
	for _, command := range s.Commands {
		if err := run(ctx, dir, command); err != nil {
			return fmt.Errorf("the set-up command `%s` failed; mend the cause, or put the right steps in %s: %w", command, scriptPath, err)
		}
	}
	return nil
}

// bring copies a file's content, so that one which is a link in the project is none in the copy.
func bring(root *os.Root, projectDir, file string) error {
	source := filepath.Join(projectDir, file)
	info, err := os.Stat(source)
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	content, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	return replace(root, file, content, info.Mode().Perm())
}

// replace writes a new file, never through a link that is in its place.
func replace(root *os.Root, file string, content []byte, mode fs.FileMode) error {
	if err := errors.Join(root.MkdirAll(filepath.Dir(file), 0o777), root.RemoveAll(file)); err != nil {
		return err
	}
	return root.WriteFile(file, content, mode)
}
