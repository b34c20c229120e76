package snapshot

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"io"
	"os"
	"slices"

	"github.com/rogpeppe/go-internal/robustio"

	"baton/backend/workspace"
)

// index is what a Take saw, which spares the next one from reading unchanged files and from asking
// git about known names. Any index is right, however old, as long as its snapshot exists.
type index struct {
	Snapshot saved
	Folders  map[string]*folder // by "" or a relative path that ends in a slash
	Unseen   uint64             // a digest of the snapshot's unseen paths
	Tracked  tracked

	// Recent has a checksum for each file that was read so soon after it was written that another
	// write could have left the same stamp.
	Recent map[string][]byte

	// Marks has, sorted, the mark of each file as CheckOut left it, if that made the folder.
	Marks []uint64
}

// folder has an element in each slice for each of its entries, in the order of their names.
type folder struct {
	Rules  uint64 // a digest of the ignore rules that apply in it
	Names  []string
	Stamps []uint64
	Flags  []byte

	path   string
	stats  []stat
	before *folder // in the previous index; never nil while walking
	shut   bool    // it is ignored, and is entered only for what is wanted regardless
	failed error
}

const (
	isFolder   byte = 1 << iota
	isIgnored       // by the rules, whether or not it is captured regardless
	isCaptured      // the snapshot's tree has it
	isJudged        // isIgnored is known
)

// find returns the place of name, or -1. It is quickest when that is hint.
func (f *folder) find(name string, hint int) int {
	if hint < len(f.Names) && f.Names[hint] == name {
		return hint
	}
	if i, ok := slices.BinarySearch(f.Names, name); ok {
		return i
	}
	return -1
}

// captured returns the stamp under which name is in the snapshot.
func (f *folder) captured(name string, hint int) (stamp uint64, ok bool) {
	if i := f.find(name, hint); i >= 0 && f.Flags[i]&isCaptured != 0 {
		return f.Stamps[i], true
	}
	return 0, false
}

func (p *Project) indexPath(dir string) string {
	root, _ := workspace.Resolve(dir)
	return p.store.path("indexes", fileName(root))
}

// loadIndex returns an empty index in place of one that is missing or damaged.
func loadIndex(path string) *index {
	file, err := os.Open(path)
	if err != nil {
		return &index{}
	}
	defer file.Close()
	var loaded index
	if _, err := file.Seek(idLength, io.SeekStart); err != nil || gob.NewDecoder(bufio.NewReader(file)).Decode(&loaded) != nil {
		return &index{}
	}
	return &loaded
}

// indexedSnapshot returns the snapshot of the index at path, without loading it.
func indexedSnapshot(path string) ID {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	id, _ := io.ReadAll(io.LimitReader(file, idLength))
	return ID(id)
}

func (x *index) save(path, scratch string) error {
	file, err := os.CreateTemp(scratch, "index")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(x.Snapshot.ID)
	if err := cmp.Or(err, gob.NewEncoder(file).Encode(x), file.Close()); err != nil {
		return err
	}
	return robustio.Rename(file.Name(), path)
}
