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

	"baton/backend/process"
	"baton/backend/workspace/git"
)

var errMoved = errors.New("folders keep being replaced by links while the snapshot is taken")

// rules has git say which names are ignored. The .gitignore files are those of the folder being
// walked, and the rules from outside it are the project's, also when that folder is a copy.
type rules struct {
	repository repository
	outer      string // the rules from outside, as if written at the top of the folder
	call       git.Call
	scratch    string
	file       string // holds outer, once git has needed it
}

func (p *Project) loadRules(ctx context.Context, root string) *rules {
	r := &rules{repository: repositoryAround(p.origin), call: p.git, scratch: p.store.path("scratch")}
	r.call.WorkTree = root
	user := r.repository.call(p.git.Program)
	if r.repository.dir != r.repository.top && ignoresFolder(ctx, user) {
		r.repository = repository{} // such as a repository of dotfiles in the home folder
	}
	if r.repository.gitDir == "" {
		user = git.Call{Program: p.git.Program, GitDir: p.git.GitDir}
	}

	top := cmp.Or(r.repository.top, p.origin)
	global, _ := user.Text(ctx, "config", "--path", "--get", "core.excludesFile")
	if global == "" {
		env := p.vault.env()
		home := cmp.Or(process.Getenv(env, "HOME"), process.Getenv(env, "USERPROFILE"))
		global = filepath.Join(cmp.Or(process.Getenv(env, "XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
	}
	var steps []string
	if below, _ := filepath.Rel(top, p.origin); below != "." {
		steps = strings.Split(filepath.ToSlash(below), "/")
	}
	// The last rule that matches decides, so the weakest source comes first.
	outer := patterns(readText(locate(top, global)))
	if r.repository.gitDir != "" {
		outer = append(outer, patterns(r.repository.excludes())...)
	}
	for _, step := range steps {
		outer = descend(append(outer, patterns(readText(filepath.Join(top, ".gitignore")))...), step)
		top = filepath.Join(top, step)
	}
	r.outer = strings.Join(outer, "\n")
	return r
}

// ignoresFolder reports whether a repository ignores the folder of the call, and tracks nothing in it.
func ignoresFolder(ctx context.Context, call git.Call) bool {
	return call.Run(ctx, "check-ignore", "-q", "--no-index", "--", call.Dir) == nil &&
		call.Run(ctx, "check-ignore", "-q", "--", call.Dir) == nil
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
			if flags&isJudged == 0 && !f.shut {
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
