package transcript

import (
	"context"
	"os"
	"time"
)

const (
	// The writer may be another process, and a watch can be refused, so the file's size is what tells.
	lookEvery = 5 * time.Millisecond

	maxLag = 4 * pageSize
)

// Follow returns the page that starts at offset as soon as there is one, or an empty page when ctx
// ends. A reader that a flood has left far behind gets the last page, whose Start shows the gap.
func Follow(ctx context.Context, path string, offset int64) (Page, error) {
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	for seen := offset; ; {
		if info, err := os.Stat(path); err == nil && info.Size() > seen {
			if seen = info.Size(); seen-offset > maxLag {
				return Tail(path)
			}
			if page, err := After(path, offset); err != nil || page.End > offset {
				return page, err
			}
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return After(path, offset)
		}
	}
}
