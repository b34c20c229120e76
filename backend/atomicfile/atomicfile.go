// Package atomicfile replaces a file so that a crash leaves either its old content or its new one.
package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/moby/sys/atomicwriter"
	"github.com/rogpeppe/go-internal/robustio"
)

const (
	patience = 2 * time.Second
	pause    = 20 * time.Millisecond
)

// Write replaces the file at path. Windows refuses that while another Baton, an indexer or a virus
// scanner is reading it, so Write waits a little for them.
func Write(path string, data []byte, mode fs.FileMode) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(pause) {
		if err := atomicwriter.WriteFile(path, data, mode); !robustio.IsEphemeralError(err) || time.Now().After(deadline) {
			return err
		}
	}
}

// Tidy removes what a crash in Write has left beside path. Nobody may be writing path.
func Tidy(path string) {
	dir, name := filepath.Split(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if Becomes(entry.Name(), name) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// Becomes reports whether a file's name is one under which Write prepares the file named final.
func Becomes(name, final string) bool {
	number, ok := strings.CutPrefix(name, ".tmp-"+final)
	return ok && strings.Trim(number, "0123456789") == ""
}
