package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"baton/backend/workspace"
	"baton/backend/workspace/git"
)

// CheckOut makes the folder, which must not exist, with a snapshot's stored files and nothing else. It
// works in scratch, an empty folder on the same volume, so the result appears whole or not at all. The
// next Take has no file to read, and if the result is exact it is known to give the same snapshot.
//
// Unless it is empty, spare is a folder that an earlier CheckOut made, and that is now used up. Of all
// that is in it, only files that nothing has touched since then are kept, if the snapshot has them too.
func (p *Project) CheckOut(ctx context.Context, id ID, scratch, spare string) (exact bool, err error) {
	err = p.Git(ctx, func(store git.Call) error {
		headers, err := readHeaders(ctx, store, id)
		if err != nil {
			return err
		}
		c := checkout{root: filepath.Join(scratch, "files")}
		if c.files, err = listFiles(ctx, store, id); err != nil {
			return err
		}
		if err := os.Mkdir(c.root, 0o777); err != nil {
			return err
		}
		if spare != "" {
			c.takeOver(spare, p.indexPath(spare))
		}
		project := loadIndex(p.indexPath(p.origin))
		c.outline(project)
		exact = project.Snapshot.ID == id && len(headers[0].unseen) == 0 && c.plain()
		if err := c.fill(ctx, store); err != nil {
			return err
		}
		if err := robustio.Rename(c.root, p.dir); err != nil {
			return err
		}
		slices.Sort(c.marks)
		next := index{Snapshot: saved{id, headers[0].tree}, Folders: c.folders, Unseen: digest(headers[0].unseen...), Marks: c.marks}
		_ = next.save(p.indexPath(p.dir), p.store.path("scratch")) // without it, the next Take is only slower
		return nil
	})
	return exact, err
}

// checkout brings a folder that no one else can see to a snapshot.
type checkout struct {
	root       string
	files      map[string]*Entry
	folders    map[string]*folder
	folderMode fs.FileMode // that of a new one
	earlier    []uint64    // the spare's marks
	marks      []uint64
}

// mark stands for a file that holds an entry's content, for as long as nothing touches it.
func mark(entry *Entry, stamp uint64) uint64 { return digest(entry.Object, entry.Mode()) ^ stamp }

// takeOver puts the spare in the place of the empty root, if it can be moved there.
func (c *checkout) takeOver(spare, indexPath string) {
	fresh, errFresh := os.Lstat(c.root)
	used, errUsed := os.Lstat(spare)
	if errFresh != nil || errUsed != nil || fresh.Mode() != used.Mode() || os.Rename(spare, c.root+"-used") != nil {
		return
	}
	c.root, c.folderMode, c.earlier = c.root+"-used", fs.ModeDir|fresh.Mode().Perm(), loadIndex(indexPath).Marks
	_ = os.Remove(indexPath)
}

// outline lists what each folder is to hold, and which of that the project's index knows to be ignored.
func (c *checkout) outline(project *index) {
	c.folders = map[string]*folder{"": {}}
	var add func(file string)
	add = func(file string) {
		dir, name := path.Split(file)
		if c.folders[dir] == nil {
			c.folders[dir] = &folder{path: dir}
			add(dir[:len(dir)-1])
		}
		c.folders[dir].Names = append(c.folders[dir].Names, name)
	}
	for file := range c.files {
		add(file)
	}
	for _, f := range c.folders {
		slices.Sort(f.Names)
		judged := cmp.Or(project.Folders[f.path], &folder{})
		f.Rules, f.Stamps, f.Flags = judged.Rules, make([]uint64, len(f.Names)), make([]byte, len(f.Names))
		for i, name := range f.Names {
			if f.Flags[i] = isCaptured; c.files[f.path+name] == nil {
				f.Flags[i] = isFolder
			}
			if was := judged.find(name, i); was >= 0 && judged.Flags[was]&isFolder == f.Flags[i]&isFolder {
				f.Flags[i] |= judged.Flags[was] & (isJudged | isIgnored)
			}
		}
	}
}

// plain reports whether every file is stored, no link, and known not to be ignored.
func (c *checkout) plain() bool {
	for _, entry := range c.files {
		if entry.Omitted || entry.Link {
			return false
		}
	}
	for _, f := range c.folders {
		if slices.ContainsFunc(f.Flags, func(flags byte) bool { return flags&(isJudged|isIgnored) != isJudged }) {
			return false
		}
	}
	return true
}

func (c *checkout) fill(ctx context.Context, store git.Call) error {
	var missing []place
	for _, dir := range slices.Sorted(maps.Keys(c.folders)) { // each before those in it
		f := c.folders[dir]
		if err := cmp.Or(ctx.Err(), c.sweep(f)); err != nil {
			return err
		}
		for i := range f.Names {
			if entry := c.files[place{f, i}.name()]; entry != nil && !entry.Omitted && f.Stamps[i] == 0 {
				missing = append(missing, place{f, i})
			}
		}
	}
	shares := slices.Collect(slices.Chunk(missing, max(minShare, len(missing)/runtime.GOMAXPROCS(0)+1)))
	failures := make([]error, len(shares))
	// With a time in the past, no later write can leave a file's stamp as it is.
	written := time.Now().Add(-coarseStep)
	inParallel(len(shares), func(n int) {
		objects := make([]string, len(shares[n]))
		for i, file := range shares[n] {
			objects[i] = c.files[file.name()].Object
		}
		buffer := make([]byte, 64<<10)
		failures[n] = readObjects(ctx, store, objects, func(i int, content io.Reader) error {
			return about("write", shares[n][i].name(), c.write(shares[n][i], content, buffer, written))
		})
	})
	for _, file := range missing {
		c.marks = append(c.marks, mark(c.files[file.name()], file.Stamps[file.i]))
	}
	return cmp.Or(failures...)
}

// sweep makes a folder, or rids it of all but its own subfolders and the files that can stay.
func (c *checkout) sweep(f *folder) error {
	at := filepath.Join(c.root, f.path)
	dir, err := openFolder(at)
	if errors.Is(err, fs.ErrNotExist) {
		return os.Mkdir(at, 0o777)
	} else if err != nil {
		return err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	if err != nil {
		return err
	}
	stats, err := statAll(dir, names)
	if err != nil {
		return err
	}
	for i, name := range names {
		if entry := c.files[f.path+name]; entry != nil {
			stamp := stats[i].stamp()
			if found, untouched := slices.BinarySearch(c.earlier, mark(entry, stamp)); untouched {
				f.Stamps[f.find(name, 0)], c.marks = stamp, append(c.marks, c.earlier[found])
				continue
			}
		} else if c.folders[f.path+name+"/"] != nil && stats[i].mode == c.folderMode {
			continue
		}
		if err := workspace.RemoveTree(filepath.Join(at, name)); err != nil {
			return fmt.Errorf("clear an earlier copy: %w", err)
		}
	}
	return nil
}

func (c *checkout) write(file place, content io.Reader, buffer []byte, written time.Time) error {
	entry, at := c.files[file.name()], filepath.Join(c.root, file.name())
	if entry.Link {
		target, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		return os.Symlink(filepath.FromSlash(string(target)), at) // left without a stamp, so it is always made anew
	}
	made, err := os.OpenFile(at, os.O_WRONLY|os.O_CREATE|os.O_EXCL, entry.permissions())
	if err != nil {
		return err
	}
	_, err = io.CopyBuffer(struct{ io.Writer }{made}, content, buffer) // a file would bring a new buffer each time
	if err := cmp.Or(err, made.Close(), os.Chtimes(at, written, written)); err != nil {
		return err
	}
	s, err := statPath(at)
	file.Stamps[file.i] = s.stamp()
	return err
}
