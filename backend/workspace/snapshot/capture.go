package snapshot

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"
)

// Git stores a hundred objects or more as a pack, and each file comes with the folders above it.
const mayMakeAPack = 10

var errTooLarge = errors.New("too large to store")

// capture stores what a walk found to differ from the previous snapshot.
type capture struct {
	*walk
	began    time.Time
	progress func(done, total int)
	next     index
	content  bytes.Buffer
}

func (c *capture) record(ctx context.Context, owner string) (saved, error) {
	c.next = index{
		Snapshot: c.previous.Snapshot, Folders: c.folders, Tracked: c.tracked, Marks: c.previous.Marks,
		Unseen: digest(c.unseen...), Recent: map[string][]byte{},
	}
	removed, changed := c.removed(), c.changed()
	differs := len(removed)+len(changed) > 0 || c.next.Unseen != c.previous.Unseen
	if differs {
		store := c.project.git
		if len(changed) < mayMakeAPack {
			store.Config = []string{"pack.compression=0"} // git will unpack it, and compress each object then
		}
		var err error
		c.next.Snapshot, err = commit(ctx, store, c.previous.Snapshot.Tree, c.unseen, func(e *edit) error {
			for _, path := range removed {
				e.remove(path)
			}
			return c.storeAll(e, changed)
		})
		if err != nil {
			return saved{}, err
		}
	}
	if err := c.project.store.own(owner, c.next.Snapshot.ID); err != nil {
		return saved{}, err
	}
	// One recent file is quicker to check again than the index is to write.
	if differs || c.rules.file != "" || c.tracked.Basis != c.previous.Tracked.Basis || len(c.previous.Recent) > 1 {
		_ = c.next.save(c.indexPath, c.project.store.path("scratch")) // the old one is only slower
	}
	return c.next.Snapshot, nil
}

func (c *capture) removed() []string {
	var paths []string
	for path, was := range c.previous.Folders {
		now := c.folders[path]
		if now == nil {
			now = &folder{}
		}
		for i, name := range was.Names {
			if _, still := now.captured(name, i); was.Flags[i]&isCaptured != 0 && !still {
				paths = append(paths, path+name)
			}
		}
	}
	return paths
}

func (c *capture) changed() []place {
	var places []place
	for _, f := range c.folders {
		for i, name := range f.Names {
			if f.Flags[i]&isCaptured == 0 {
				continue
			}
			if stamp, ok := f.before.captured(name, i); !ok || stamp != f.Stamps[i] {
				places = append(places, place{f, i})
			}
		}
	}
	for path, sum := range c.previous.Recent {
		if file, ok := c.sameStamp(path); ok {
			if c.load(file) != nil || !slices.Equal(sum, c.checksum()) {
				places = append(places, file)
			}
		}
	}
	return places
}

// sameStamp finds a file that this snapshot and the previous one hold under the same stamp.
func (c *capture) sameStamp(file string) (place, bool) {
	dir, name := path.Split(file)
	f := c.folders[dir]
	if f == nil {
		return place{}, false
	}
	now, captured := f.captured(name, 0)
	before, _ := f.before.captured(name, 0)
	return place{f, f.find(name, 0)}, captured && now == before
}

func (c *capture) storeAll(e *edit, files []place) error {
	if len(files) >= mayMakeAPack {
		e.distinguish()
	}
	var reported time.Time
	for done, file := range files {
		if c.progress != nil && time.Since(reported) >= progressEvery {
			c.progress(done, len(files))
			reported = time.Now()
		}
		if err := c.store(e, file); err != nil {
			return err
		}
	}
	if c.progress != nil && len(files) > 0 {
		c.progress(len(files), len(files))
	}
	return nil
}

func (c *capture) store(e *edit, file place) error {
	s := file.stats[file.i]
	switch err := c.load(file); {
	case err == nil:
		return e.store(file.name(), entryOf(s.mode), c.content.Bytes())
	case exhausted(err):
		return err
	case gone(err):
		file.Flags[file.i] &^= isCaptured
		e.remove(file.name())
	default:
		e.set(file.name(), omitted(s))
		if s.size <= MaxFileSize {
			c.next.Recent[file.name()] = nil // whatever kept it from being read may pass
		}
	}
	return nil
}

// load reads a file, or the target of a link, into content.
func (c *capture) load(file place) error {
	s, path := file.stats[file.i], filepath.Join(c.root, file.name())
	c.content.Reset()
	if s.mode&fs.ModeSymlink != 0 {
		target, err := os.Readlink(path)
		if err != nil {
			return err
		}
		c.content.WriteString(filepath.ToSlash(target))
	} else if err := readFile(&c.content, path, s.size); err != nil {
		return err
	}
	if s.recent(c.began) {
		c.next.Recent[file.name()] = c.checksum()
	}
	return nil
}

func (c *capture) checksum() []byte {
	sum := sha256.Sum256(c.content.Bytes())
	return sum[:]
}

func readFile(content *bytes.Buffer, path string, size int64) error {
	if size > MaxFileSize {
		return errTooLarge
	}
	file, err := os.OpenFile(path, readFlags, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	_ = file.SetReadDeadline(time.Now()) // it takes only on a FIFO that has replaced the file
	content.Grow(int(size) + bytes.MinRead)
	if _, err := content.ReadFrom(io.LimitReader(file, MaxFileSize+1)); err != nil {
		return err
	}
	if content.Len() > MaxFileSize {
		return errTooLarge
	}
	return nil
}
