package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"baton/backend/workspace"
)

// batchFolders is the most folders that are read before git is asked about their new names.
const batchFolders = 2048

// walk finds the files that belong in a snapshot, without reading them.
type walk struct {
	project  *Project
	root     string
	own      []string // Baton's directories, as folder paths
	rules    *rules
	previous *index
	wanted   wanted
	enough   func() bool // ends the walk early

	folders map[string]*folder
	queue   []*folder
	ignored []place  // the outermost ones
	unseen  []string // what exists but is not captured; a folder ends in a slash
	repos   []string // folders that hold a .git
	tracked tracked
	files   int
	bytes   int64
}

// place is an entry of a folder.
type place struct {
	*folder
	i int
}

func (p place) name() string { return p.path + p.Names[p.i] }

// newWalk needs the store's lock, and the walk needs it until it is closed.
func (p *Project) newWalk(ctx context.Context) (*walk, error) {
	root, err := workspace.Resolve(p.dir)
	if err != nil {
		return nil, err
	}
	w := &walk{project: p, root: root, folders: map[string]*folder{}, enough: func() bool { return false }}
	for _, dir := range p.vault.own {
		dir, err := workspace.Resolve(dir)
		if err != nil {
			continue
		}
		if dir == root {
			return nil, fmt.Errorf("%s is one of Baton's own folders; choose another working directory", root)
		}
		if inside, err := filepath.Rel(root, dir); err == nil && filepath.IsLocal(inside) {
			w.own = append(w.own, filepath.ToSlash(inside)+"/")
		}
	}
	var loading sync.WaitGroup
	defer loading.Wait()
	loading.Go(func() { w.previous = loadIndex(w.indexPath()) })
	w.rules, err = p.loadRules(ctx, root)
	return w, err
}

func (w *walk) close() { w.rules.close() }

func (w *walk) indexPath() string { return w.project.store.path("indexes", fileName(w.root)) }

func (w *walk) run(ctx context.Context) error {
	w.enter("", digest(w.rules.outer), false)
	if err := w.drain(ctx); err != nil || w.enough() {
		return err
	}
	if err := w.findTracked(ctx); err != nil {
		return err
	}
	w.wanted.addPaths(w.tracked.Paths)
	for _, entry := range w.ignored {
		w.admitIgnored(entry)
	}
	err := w.drain(ctx)
	slices.Sort(w.unseen)
	return err
}

func (w *walk) enter(path string, rules uint64, shut bool) {
	if slices.Contains(w.own, path) {
		w.unseen = append(w.unseen, path)
		return
	}
	before := w.previous.Folders[path]
	if before == nil {
		before = &folder{}
	}
	w.queue = append(w.queue, &folder{path: path, Rules: rules, before: before, shut: shut})
}

func (w *walk) drain(ctx context.Context) error {
	for len(w.queue) > 0 && !w.enough() {
		batch := w.queue[:min(len(w.queue), batchFolders)]
		w.queue = w.queue[len(batch):]

		var next atomic.Int64
		var readers sync.WaitGroup
		for range min(runtime.GOMAXPROCS(0), len(batch)) {
			readers.Go(func() {
				for i := next.Add(1) - 1; i < int64(len(batch)) && ctx.Err() == nil; i = next.Add(1) - 1 {
					batch[i].failed = batch[i].read(w.root)
				}
			})
		}
		readers.Wait()
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := w.rules.judge(ctx, batch); err != nil {
			return err
		}
		for _, f := range batch {
			if err := w.admitFolder(f); err != nil {
				return err
			}
		}
	}
	return nil
}

// read lists the folder, and carries over which of its entries are ignored if the rules are the same.
func (f *folder) read(root string) error {
	dir, err := openFolder(filepath.Join(root, f.path))
	if err != nil {
		return err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	if err != nil {
		return err
	}
	slices.Sort(names)
	kept, stats := names[:0], make([]stat, 0, len(names))
	for _, name := range names {
		s, err := statIn(dir, name)
		if gone(err) || err == nil && s.mode&fs.ModeIrregular != 0 || strings.HasPrefix(name, stagePrefix) {
			continue
		}
		if err != nil {
			return err
		}
		if name == ".gitignore" {
			f.Rules = digest(strconv.FormatUint(f.Rules, 16), readText(filepath.Join(dir.Name(), name)))
		}
		kept, stats = append(kept, name), append(stats, s)
	}

	f.Names, f.stats = kept, stats
	f.Stamps, f.Flags = make([]uint64, len(kept)), make([]byte, len(kept))
	for i, name := range kept {
		if stats[i].mode.IsDir() {
			f.Flags[i] = isFolder
		}
		if was := f.before.find(name, i); was >= 0 && f.before.Rules == f.Rules && f.before.Flags[was]&isFolder == f.Flags[i] {
			f.Flags[i] = f.before.Flags[was] &^ isCaptured
		}
	}
	return nil
}

func (w *walk) admitFolder(f *folder) error {
	switch {
	case f.failed == nil:
	case f.path != "" && gone(f.failed):
		return nil
	case f.path != "" && !exhausted(f.failed):
		w.unseen = append(w.unseen, f.path)
		return nil
	default:
		return fmt.Errorf("list the working directory: %w", f.failed)
	}
	w.folders[f.path] = f
	for i, name := range f.Names {
		switch entry := (place{f, i}); {
		case strings.EqualFold(name, ".git"):
			w.repos = append(w.repos, f.path)
		case f.shut:
			w.admitIgnored(entry)
		case f.Flags[i]&isIgnored != 0:
			w.ignored = append(w.ignored, entry)
		default:
			w.admit(entry, false)
		}
	}
	return nil
}

func (w *walk) admitIgnored(entry place) {
	switch name, isDir := entry.name(), entry.Flags[entry.i]&isFolder != 0; {
	case w.wanted.has(name, isDir):
		w.admit(entry, true)
	case isDir:
		w.unseen = append(w.unseen, name+"/")
	default:
		w.unseen = append(w.unseen, name)
	}
}

func (w *walk) admit(entry place, ignored bool) {
	s := entry.stats[entry.i]
	if s.mode.IsDir() {
		w.enter(entry.name()+"/", entry.Rules, ignored)
		return
	}
	entry.Flags[entry.i] |= isCaptured
	entry.Stamps[entry.i] = s.stamp()
	w.files++
	if s.size <= MaxFileSize {
		w.bytes += s.size
	}
}

// gone reports whether err says that a path, or a folder above it, is no longer what it was.
func gone(err error) bool {
	return err != nil && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP))
}

// exhausted reports whether err is about this process rather than about a file.
func exhausted(err error) bool {
	return errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || errors.Is(err, syscall.ENOMEM)
}

// readText returns nothing for what is not a readable file.
func readText(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > MaxFileSize {
		return ""
	}
	text, _ := os.ReadFile(path)
	return string(text)
}
