package snapshot

import (
	"cmp"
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

	"github.com/gofrs/flock"

	"baton/backend/workspace"
)

const (
	// batchFolders is the most folders that are read before git is asked about their new names.
	batchFolders = 2048
	// minShare is the fewest entries of a folder that are worth a goroutine of their own.
	minShare = 1024
)

// walk finds the files that belong in a snapshot, without reading them.
type walk struct {
	project   *Project
	root      string
	own       unseenPaths // Baton's directories
	indexPath string
	turn      *flock.Flock
	rules     *rules
	previous  *index
	wanted    wanted
	enough    func() bool // ends the walk early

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
	w := &walk{
		project: p, root: root, own: p.vault.ownWithin(root), indexPath: p.indexPath(root),
		folders: map[string]*folder{}, enough: func() bool { return false },
	}
	if slices.Contains(w.own, "./") {
		return nil, fmt.Errorf("%s is one of Baton's own folders; choose another working directory", root)
	}
	// Walks of one folder take turns, or two first snapshots would each store every file.
	w.turn = flock.New(w.indexPath + ".lock")
	if _, err := w.turn.TryLockContext(ctx, lockPoll); err != nil {
		return nil, fmt.Errorf("wait for another snapshot: %w", err)
	}
	var loading sync.WaitGroup
	defer loading.Wait()
	loading.Go(func() { w.previous = loadIndex(w.indexPath) })
	w.rules = p.loadRules(ctx, root)
	return w, nil
}

func (w *walk) close() {
	w.rules.close()
	_ = w.turn.Close()
}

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

		inParallel(len(batch), func(i int) {
			if ctx.Err() == nil {
				batch[i].failed = batch[i].read(w.root)
			}
		})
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
	all, err := statAll(dir, names)
	if err != nil {
		return err
	}
	kept, stats := names[:0], all[:0]
	for i, name := range names {
		if all[i].mode&fs.ModeIrregular != 0 || strings.HasPrefix(name, StagePrefix) {
			continue
		}
		if name == ".gitignore" {
			f.Rules = digest(strconv.FormatUint(f.Rules, 16), readText(filepath.Join(dir.Name(), name)))
		}
		kept, stats = append(kept, name), append(stats, all[i])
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

// statAll gives a name that has gone the mode of something irregular.
func statAll(dir *os.File, names []string) ([]stat, error) {
	stats := make([]stat, len(names))
	failures := make([]error, len(names)/minShare+1)
	inParallel(len(failures), func(share int) {
		for i := share * minShare; i < min(len(names), (share+1)*minShare) && failures[share] == nil; i++ {
			if stats[i], failures[share] = statIn(dir, names[i]); gone(failures[share]) {
				stats[i].mode, failures[share] = fs.ModeIrregular, nil
			}
		}
	})
	return stats, cmp.Or(failures...)
}

// inParallel calls do with each number below n.
func inParallel(n int, do func(int)) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(i)
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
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

func readText(path string) string { return workspace.ReadStart(path, MaxFileSize) }
