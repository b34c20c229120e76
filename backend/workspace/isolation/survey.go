package isolation

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"baton/backend/workspace/git"
	"baton/backend/workspace/snapshot"
)

// searchDepth is how many folders deep Propose looks.
const searchDepth = 4

var settingsFile = regexp.MustCompile(`^(\.env(\..+|rc)?|.+\.env|\.dev\.vars|\.npmrc)$`)

// findings are about paths relative to the project.
type findings struct {
	dir      string
	above    []string            // the folders around the project in its repository, outermost first
	folders  []string            // the project's own that are not ignored, outermost first
	settings map[string][]string // by folder
	ignored  map[string]bool
}

func (f findings) has(name string) bool {
	_, err := os.Stat(filepath.Join(f.dir, name))
	return err == nil
}

// survey goes down a level at a time, so that it never enters an ignored folder.
func survey(ctx context.Context, project *snapshot.Project) (findings, error) {
	f := findings{dir: project.Dir(), settings: map[string][]string{}, ignored: map[string]bool{}}
	err := project.Git(ctx, func(rules git.Call) error {
		rules.WorkTree, rules.Own = f.dir, false
		if repo, ok := rules.Program.Owning(ctx, f.dir); ok {
			rules = repo.Call(rules.Program)
			for up := "."; filepath.Join(f.dir, up) != repo.Root; {
				up = path.Join(up, "..")
				f.above = slices.Insert(f.above, 0, up)
			}
		}
		var questions []string
		for _, dir := range f.above {
			for _, i := range installers {
				if name := path.Join(dir, i.installed); f.has(name) {
					questions = append(questions, name)
				}
			}
		}
		level := []string{"."}
		for depth := 0; depth <= searchDepth && len(level) > 0; depth++ {
			f.folders = append(f.folders, level...)
			var below []string
			for _, dir := range level {
				folders, others := f.list(dir)
				below, questions = append(below, folders...), append(questions, others...)
			}
			if err := f.judge(ctx, rules, slices.Concat(questions, below)); err != nil {
				return err
			}
			level, questions = slices.DeleteFunc(below, func(dir string) bool { return f.ignored[dir] }), nil
		}
		return nil
	})
	return f, err
}

// list returns the subfolders that are worth a look, and what else may matter if it is ignored.
func (f findings) list(dir string) (folders, others []string) {
	entries, _ := os.ReadDir(filepath.Join(f.dir, dir))
	for _, entry := range entries {
		name, installed := path.Join(dir, entry.Name()), false
		for _, i := range installers {
			if top, _, _ := strings.Cut(i.installed, "/"); top == entry.Name() && f.has(path.Join(dir, i.installed)) {
				// Git cannot be asked about a path beyond a link.
				if installed = true; entry.IsDir() || top == i.installed {
					others = append(others, path.Join(dir, i.installed))
				}
			}
		}
		switch {
		case installed || entry.Name() == ".git":
		case entry.IsDir():
			folders = append(folders, name)
		case settingsFile.MatchString(entry.Name()):
			f.settings[dir], others = append(f.settings[dir], name), append(others, name)
		}
	}
	return folders, others
}

func (f findings) judge(ctx context.Context, rules git.Call, names []string) error {
	if len(names) == 0 {
		return nil
	}
	rules.Stdin = strings.NewReader("./" + strings.Join(names, "\x00./"))
	ignored, err := rules.Output(ctx, "check-ignore", "--no-index", "--stdin", "-z")
	if err != nil && !git.Exited(err, 1) {
		return err
	}
	for _, name := range git.Fields(ignored) {
		f.ignored[path.Clean(name)] = true
	}
	return nil
}
