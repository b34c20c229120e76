package artifact

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"strings"

	"baton/backend/workflow"
)

// maxObservedBytes is the size above which Observe goes by a file's size alone.
const maxObservedBytes = 64 << 20

// Observe returns a changed file as it now is under root. If its content is not the one that was
// known, it is stored.
func (s *Store) Observe(root *os.Root, known workflow.File) (workflow.File, error) {
	now := workflow.File{Path: known.Path, Change: known.Change, Was: known.Was, WasSize: known.WasSize}
	info, err := root.Lstat(known.Path)
	if err != nil || !info.Mode().IsRegular() && info.Mode()&os.ModeSymlink == 0 {
		now.Change = Removed
		return now, nil //nolint:nilerr // what cannot be reached is not there
	}
	if now.Change == Removed {
		now.Change = Modified
	}
	if now.Link = !info.Mode().IsRegular(); now.Link {
		target, err := root.Readlink(known.Path)
		if err != nil {
			return now, err
		}
		return s.update(now, known.Hash, strings.NewReader(target))
	}
	now.Size, now.Executable = info.Size(), info.Mode()&0o100 != 0
	if unstored := known.Hash == "" && known.Size > 0; now.Size == known.Size && unstored || now.Size != known.Size && now.Size > maxObservedBytes {
		return now, nil
	}
	content, err := root.Open(known.Path)
	if err != nil {
		return now, nil //nolint:nilerr // an unreadable file is listed without its content
	}
	now, err = s.update(now, known.Hash, content)
	return now, errors.Join(err, content.Close())
}

func (s *Store) update(file workflow.File, known string, content io.ReadSeeker) (_ workflow.File, err error) {
	digest := sha256.New()
	if file.Size, err = io.Copy(digest, content); err != nil {
		return file, err
	}
	if file.Hash = hex.EncodeToString(digest.Sum(nil)); file.Hash == known {
		return file, nil
	}
	if _, err = content.Seek(0, io.SeekStart); err == nil {
		file.Hash, file.Size, err = s.Put(content)
	}
	return file, err
}
