package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// File times move in steps, so two writes within one step can leave the same stamp.
const (
	fineStep   = 20 * time.Millisecond    // a kernel's clock tick, with room to spare
	coarseStep = 2*time.Second + fineStep // on file systems that keep whole seconds
)

// stamp is what the file system says about a file.
type stamp struct {
	size     int64
	mode     fs.FileMode
	inode    uint64
	modified int64 // nanoseconds since 1970
	changed  int64 // the same, but a program cannot set it back, on systems that keep it
}

func stampOf(info fs.FileInfo) stamp {
	inode, changed := identity(info)
	return stamp{info.Size(), info.Mode(), inode, info.ModTime().UnixNano(), changed}
}

// Stamp returns a value that differs once the file at path, relative to dir, has been written
// again, even with the same content. It is empty if the file is missing.
func Stamp(dir, path string) string {
	info, err := os.Stat(filepath.Join(dir, path))
	if err != nil {
		return ""
	}
	current := stampOf(info)
	var clock settling
	clock.note(current)
	_ = clock.wait(context.Background())
	return fmt.Sprint(current)
}

// settling waits until the file system's clock has moved past the stamps that it has noted, so that
// the next write to any of those files must get a different one.
type settling struct {
	until time.Time
}

func (s *settling) note(file stamp) {
	written, step := time.Unix(0, file.changed), fineStep
	if written.Nanosecond() == 0 {
		step = coarseStep
	}
	// A time far in the future is not one that the next write could repeat.
	if until := written.Add(step); until.After(s.until) && time.Until(written) < step {
		s.until = until
	}
}

func (s *settling) wait(ctx context.Context) error {
	select {
	case <-time.After(time.Until(s.until)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
