package snapshot

import (
	"context"
	"fmt"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"baton/backend/workspace/git"
)

// wanted is what a snapshot captures even if it is ignored.
type wanted struct {
	paths    map[string]bool // true for a wanted path, and false for one that only leads to some
	patterns []string
}

func (w *wanted) addPaths(paths []string) {
	if w.paths == nil {
		w.paths = map[string]bool{}
	}
	for _, name := range paths {
		w.paths[name] = true
		for above := range parents(name) {
			if _, known := w.paths[above]; !known {
				w.paths[above] = false
			}
		}
	}
}

// addPatterns takes each as a path too, since a file's name may hold a bracket or a star.
func (w *wanted) addPatterns(patterns []string) {
	for _, pattern := range patterns {
		pattern = path.Clean(filepath.ToSlash(pattern))
		w.addPaths([]string{pattern})
		if strings.ContainsAny(pattern, "*?[{") {
			w.patterns = append(w.patterns, pattern)
		}
	}
}

// has reports whether a file is wanted, or a folder may hold one that is.
func (w *wanted) has(name string, isDir bool) bool {
	if _, known := w.paths[name]; known {
		return true
	}
	for above := range parents(name) {
		if w.paths[above] {
			return true
		}
	}
	return slices.ContainsFunc(w.patterns, func(pattern string) bool {
		if !isDir {
			return doublestar.MatchUnvalidated(pattern, name)
		}
		// A pattern that names no folder, such as **/*.js, must not open node_modules.
		base, _ := doublestar.SplitPattern(pattern)
		return strings.HasPrefix(name, base+"/")
	})
}

// parents yields the folders above a path, outermost first.
func parents(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(name) {
			if name[i] == '/' && !yield(name[:i]) {
				return
			}
		}
	}
}

// tracked is the ignored files that a repository tracks all the same.
type tracked struct {
	Basis uint64 // a digest of what Paths was worked out from
	Paths []string
}

func (w *walk) findTracked(ctx context.Context) error {
	if len(w.ignored) == 0 {
		return nil
	}
	type source struct {
		git.Repository
		folder string
	}
	var sources []source
	if w.rules.repository.GitDir != "" {
		sources = append(sources, source{w.rules.repository, ""})
	}
	for _, folder := range w.repos {
		if repo, ok := git.At(filepath.Join(w.root, folder)); ok && repo != w.rules.repository {
			sources = append(sources, source{repo, folder})
		}
	}
	ignored := map[string]bool{}
	var basis []string
	for _, entry := range w.ignored {
		ignored[entry.name()] = true
		basis = append(basis, entry.name())
	}
	for _, s := range sources {
		basis = append(basis, s.folder, fmt.Sprint(indexStamp(s.Repository)))
	}
	if w.tracked.Basis = digest(basis...); w.tracked.Basis == w.previous.Tracked.Basis {
		w.tracked = w.previous.Tracked
		return nil
	}
	for _, s := range sources {
		// A repository that git cannot read tracks nothing; its folder is still worth a snapshot.
		output, err := s.Call(w.project.git.Program).Output(ctx, "ls-files", "-z")
		if err != nil && !git.Exited(err, git.Fatal) {
			return err
		}
		for _, name := range git.Fields(output) {
			name = s.folder + name
			hidden := ignored[name]
			for above := range parents(name) {
				hidden = hidden || ignored[above]
			}
			if hidden {
				w.tracked.Paths = append(w.tracked.Paths, name)
			}
		}
	}
	return nil
}

// indexStamp changes when a repository starts or stops tracking a file.
func indexStamp(repo git.Repository) uint64 {
	s, _ := statPath(filepath.Join(repo.GitDir, "index"))
	return s.stamp()
}
