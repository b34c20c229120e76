package service

import (
	"context"
	"io/fs"
	"path/filepath"

	"baton/backend/store"
)

// Storage is what Baton keeps on disk, in bytes.
type Storage struct {
	Executions int   `json:"executions"`
	Expendable int   `json:"expendable"` // those of them that the retention settings no longer keep
	Database   int64 `json:"database"`
	Contents   int64 `json:"contents"`
	Snapshots  int64 `json:"snapshots"`
	Work       int64 `json:"work"` // transcripts, copies and worktrees
}

// Storage says what Baton keeps on disk.
func (s *Service) Storage(ctx context.Context) (Storage, error) {
	count, err := s.store.Queries().CountExecutions(ctx)
	if err != nil {
		return Storage{}, err
	}
	expendable, err := s.expendable(ctx)
	if err != nil {
		return Storage{}, err
	}
	defer s.doing("Measuring what is on disk")()
	size := func(names ...string) (total int64) {
		for _, name := range names {
			_ = filepath.WalkDir(filepath.Join(s.options.Dirs.Data, name), func(_ string, entry fs.DirEntry, err error) error {
				if err == nil && entry.Type().IsRegular() {
					if info, err := entry.Info(); err == nil {
						total += info.Size()
					}
				}
				return ctx.Err() // a file that goes meanwhile takes no space
			})
		}
		return total
	}
	return Storage{
		Executions: int(count), Expendable: len(expendable), Database: size(store.FileName, store.FileName+"-wal", store.BackupsDir),
		Contents: size("contents"), Snapshots: size(snapshotsDir), Work: size("executions", "branches"),
	}, ctx.Err()
}
