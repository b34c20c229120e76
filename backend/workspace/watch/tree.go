package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"baton/backend/workspace"
	"baton/backend/workspace/snapshot"
)

const (
	// clockLag is how far a file's time may be behind the moment of its writing.
	clockLag = 10 * time.Millisecond
	// earlyChecks is how many files are examined for a write that came before their folder's watch.
	earlyChecks = 1000
)

// tree is the folders being watched. All its paths are absolute.
type tree struct {
	system *fsnotify.Watcher
	root   string
	skip   []string
	began  time.Time
	warn   func(error)

	watched map[string]*folder
	queue   []*folder
	spent   int // watches
	checked int
	changed map[string]bool // true if the file is new
}

type folder struct {
	path     string
	rules    []rule
	fresh    bool // it appeared while watching, so all that is in it is new
	cost     int
	children map[string]bool // every subfolder that it has had
}

func newTree(system *fsnotify.Watcher, dir string, skip []string, began time.Time, warn func(error)) (*tree, error) {
	root, err := workspace.Resolve(dir)
	if err != nil {
		return nil, err
	}
	t := &tree{
		system: system, root: root, began: began.Add(-clockLag), warn: warn,
		watched: map[string]*folder{}, queue: []*folder{{path: root}}, changed: map[string]bool{},
	}
	for _, dir := range skip {
		if resolved, err := workspace.Resolve(dir); err == nil {
			dir = resolved
		}
		t.skip = append(t.skip, dir)
	}
	return t, nil
}

func leftOut(name string) bool {
	return name == ".git" || name == "node_modules" || strings.HasPrefix(name, snapshot.StagePrefix)
}

func (t *tree) enqueue(parent *folder, path string, fresh bool) {
	parent.children[path] = true
	if !slices.Contains(t.skip, path) && !ignored(parent.rules, path) {
		t.queue = append(t.queue, &folder{path: path, rules: parent.rules, fresh: fresh})
	}
}

// watchNext watches a folder before it lists it, so that no file can slip between the two.
func (t *tree) watchNext() {
	f := t.queue[0]
	if t.queue = t.queue[1:]; t.watched[f.path] != nil {
		return
	}
	err := errTooManyFolders
	if t.spent < MaxWatches {
		err = t.system.Add(f.path)
	}
	if err != nil {
		if exhausted(err) || errors.Is(err, errTooManyFolders) {
			t.queue = nil
			t.warn(err)
		} else if f.path == t.root {
			t.warn(err)
		}
		return
	}
	entries, _ := os.ReadDir(f.path)
	f.cost, f.children = 1, map[string]bool{}
	if runtime.GOOS == "darwin" {
		f.cost += len(entries)
	}
	t.watched[f.path], t.spent = f, t.spent+f.cost
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".gitignore" && e.Type().IsRegular() }) {
		f.rules = slices.Concat(f.rules, readRules(f.path))
	}
	for _, entry := range entries {
		switch {
		case leftOut(entry.Name()):
		case entry.IsDir():
			t.enqueue(f, filepath.Join(f.path, entry.Name()), f.fresh)
		case f.fresh || t.writtenEarly(entry):
			t.changed[filepath.Join(f.path, entry.Name())] = f.fresh
		}
	}
}

func (t *tree) writtenEarly(file fs.DirEntry) bool {
	if t.checked++; t.checked > earlyChecks {
		return false
	}
	info, err := file.Info()
	return err == nil && info.ModTime().After(t.began) && !info.ModTime().After(time.Now())
}

// unwatch drops a folder that has gone, with those within it: their watches would follow a move.
func (t *tree) unwatch(path string) {
	f := t.watched[path]
	if f == nil {
		return
	}
	delete(t.watched, path)
	t.spent -= f.cost
	_ = t.system.Remove(path)
	for child := range f.children {
		t.unwatch(child)
	}
}

func (t *tree) absorb(events map[string]fsnotify.Op) {
	var lost []string
	for path, op := range events {
		parent := t.watched[filepath.Dir(path)]
		if parent == nil || leftOut(filepath.Base(path)) {
			continue
		}
		wasFolder := parent.children[path]
		if wasFolder && op.Has(fsnotify.Remove|fsnotify.Rename) {
			lost = append(lost, path)
		}
		info, err := os.Lstat(path)
		if err == nil && info.IsDir() {
			t.enqueue(parent, path, true)
		} else if _, known := t.changed[path]; !known && (err == nil || !wasFolder) {
			t.changed[path] = op.Has(fsnotify.Create)
		}
	}
	for _, path := range lost {
		t.unwatch(path)
	}
}

// takeChanged leaves out files that came and went, such as an editor's temporary ones.
func (t *tree) takeChanged() []string {
	var paths []string
	for path, isNew := range t.changed {
		if _, err := os.Lstat(path); err == nil || !isNew {
			relative, _ := filepath.Rel(t.root, path)
			paths = append(paths, filepath.ToSlash(relative))
		}
	}
	clear(t.changed)
	slices.Sort(paths)
	return paths
}
