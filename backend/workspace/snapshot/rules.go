package snapshot

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"baton/backend/workspace"
	"baton/backend/workspace/git"
)

var errMoved = errors.New("folders keep being replaced by links while the snapshot is taken")

// rules has git say which names are ignored. The .gitignore files are those of the folder being
// walked, and the rules from outside it are the project's, also when that folder is a copy.
type rules struct {
	repository git.Repository // zero if the folder is in none
	outer      string         // the rules from outside, as if written at the top of the folder
	call       git.Call
	scratch    string
	file       string // holds outer, once git has needed it
}

func (p *Project) loadRules(ctx context.Context, root string) *rules {
	r := &rules{call: p.git, scratch: p.store.path("scratch")}
	r.call.WorkTree = root
	program := p.git.Program
	user := git.Call{Program: program, GitDir: p.git.GitDir}
	repository, inOne := program.Owning(ctx, p.origin)
	if inOne {
		r.repository, user = repository, repository.Call(program)
	}

	top := cmp.Or(repository.Root, p.origin)
	global, _ := user.ConfigPath(ctx, "core.excludesfile")
	var steps []string
	if below, _ := filepath.Rel(top, p.origin); below != "." {
		steps = strings.Split(filepath.ToSlash(below), "/")
	}
	// The last rule that matches decides, so the weakest source comes first.
	outer := patterns(readText(workspace.From(top, cmp.Or(global, program.UsersFile("ignore")))))
	if inOne {
		outer = append(outer, patterns(repository.Shared("info/exclude"))...)
	}
	for _, step := range steps {
		outer = descend(append(outer, patterns(readText(filepath.Join(top, ".gitignore")))...), step)
		top = filepath.Join(top, step)
	}
	r.outer = strings.Join(outer, "\n")
	return r
}

func patterns(text string) []string {
	lines := strings.Split(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), "\n")
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" || line[0] == '#' })
}

// descend rewrites a folder's patterns so that they say the same from within its subfolder.
func descend(patterns []string, subfolder string) []string {
	var below []string
	for _, line := range patterns {
		pattern := strings.TrimPrefix(line, "!")
		sign := line[:len(line)-len(pattern)]
		if !strings.Contains(strings.TrimRight(pattern, "/ "), "/") { // it matches a name at any depth
			below = append(below, line)
			continue
		}
		pattern = strings.TrimPrefix(pattern, "/")
		first, rest, _ := strings.Cut(pattern, "/")
		for strings.TrimRight(first, " ") == "**" {
			below = append(below, sign+"/"+pattern)
			first, rest, _ = strings.Cut(rest, "/")
		}
		if ok, _ := path.Match(strings.ReplaceAll(first, "[!", "[^"), subfolder); ok && strings.TrimSpace(rest) != "" {
			below = append(below, sign+"/"+rest)
		}
	}
	return below
}

// judge finds out which of the folders' new entries are ignored.
func (r *rules) judge(ctx context.Context, folders []*folder) error {
	var question bytes.Buffer
	var asked []place
	for _, f := range folders {
		for i, flags := range f.Flags {
			if flags&isJudged == 0 && !f.shut && f.Names[i] != ".git" {
				f.Flags[i] |= isJudged
				asked = append(asked, place{f, i})
				question.WriteString("./" + f.path + f.Names[i] + "\x00") // a leading colon would be magic
			}
		}
	}
	if len(asked) == 0 {
		return nil
	}
	if err := r.writeOuter(); err != nil {
		return err
	}
	call := r.call
	call.Stdin = &question
	call.Config = []string{
		"core.excludesFile=" + r.file,
		fmt.Sprint("core.ignoreCase=", runtime.GOOS == "darwin" || runtime.GOOS == "windows"), // as git init sets it
	}
	call.Env = []string{"GIT_FLUSH=0"}
	output, err := call.Output(ctx, "check-ignore", "--no-index", "--stdin", "-z")
	if git.Exited(err, git.Fatal) && strings.Contains(err.Error(), "beyond a symbolic link") {
		return errMoved
	}
	if err != nil && !git.Exited(err, 1) {
		return err
	}
	ignored := git.Fields(output) // in the order of the question
	for _, entry := range asked {
		if len(ignored) > 0 && ignored[0] == "./"+entry.name() {
			entry.Flags[entry.i] |= isIgnored
			ignored = ignored[1:]
		}
	}
	return nil
}

func (r *rules) writeOuter() error {
	if r.file != "" {
		return nil
	}
	file, err := os.CreateTemp(r.scratch, "rules")
	if err != nil {
		return err
	}
	r.file = file.Name()
	_, err = file.WriteString(r.outer)
	return cmp.Or(err, file.Close())
}

func (r *rules) close() {
	if r.file != "" {
		_ = os.Remove(r.file)
	}
}
