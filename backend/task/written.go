package task

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Written is the path of a file that lists each task.json which Baton has written since it last stored
// the task. After a crash between the two, it tells Baton's own writing from somebody's edit.
// The empty path lists nothing.
type Written string

func entryFor(data []byte) []byte { return fmt.Appendf(nil, "%x\n", sha256.Sum256(data)) }

func (w Written) add(data []byte) error {
	if w == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(string(w)), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(string(w), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(entryFor(data))
	return errors.Join(err, file.Close())
}

func (w Written) has(data []byte) bool {
	list, _ := os.ReadFile(string(w))
	return bytes.Contains(list, entryFor(data))
}

// Clear is for when the task has been stored.
func (w Written) Clear() { _ = os.Remove(string(w)) }
