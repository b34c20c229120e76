package snapshot

import (
	"hash/fnv"
	"io"
	"io/fs"
	"time"
)

// File times move in steps, so two writes within one step can leave the same stamp.
const (
	fineStep   = 20 * time.Millisecond    // a kernel's clock tick, with room to spare
	coarseStep = 2*time.Second + fineStep // on file systems that keep whole seconds
)

// stat is what the file system says about an entry of a folder.
type stat struct {
	mode     fs.FileMode
	size     int64
	inode    uint64
	modified int64 // nanoseconds since 1970
	changed  int64 // the same, but a program cannot set it back, on systems that keep it
}

func (s stat) stamp() uint64 {
	var sum uint64
	for _, part := range [...]uint64{uint64(s.mode), uint64(s.size), s.inode, uint64(s.modified), uint64(s.changed)} {
		sum = (sum ^ part) * 0x9e3779b97f4a7c15
		sum ^= sum >> 32
	}
	return sum
}

// recent reports whether a write after the given moment could leave the stamp as it is.
func (s stat) recent(moment time.Time) bool {
	written, step := time.Unix(0, s.changed), fineStep
	if written.Nanosecond() == 0 {
		step = coarseStep
	}
	return written.Add(step).After(moment)
}

func digest(texts ...string) uint64 {
	sum := fnv.New64a()
	for _, text := range texts {
		_, _ = io.WriteString(sum, text+"\x00")
	}
	return sum.Sum64()
}
