package prompt

import (
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"baton/backend/artifact"
	"baton/backend/workflow"
)

const (
	maxFileName = 100

	// What the items of a map share becomes one file for them all if it is over the first size, and
	// its copies together would be over the second.
	smallInput  = 2 << 10
	smallCopies = 128 << 10
)

// folder gives attachments their places.
type folder struct {
	dir, sharedDir string
	attachments    []Attachment
}

func newFolder(brief *Brief) folder { return folder{dir: brief.InputDir, sharedDir: brief.SharedDir} }

// worthSharing reports whether an artifact that so many items are handed is one file for them all.
func worthSharing(a workflow.Artifact, sharers int) bool {
	size := artifact.Size(a)
	return sharers > 1 && size > smallInput && size > smallCopies/int64(sharers)
}

// attach returns the path at which an artifact will be. Its number, or the digest of a shared one,
// keeps it apart from the others, and from any name that a system reserves.
func (f *folder) attach(name string, a workflow.Artifact, shared bool) string {
	named := a
	named.Name = name
	safe := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, artifact.FileName(named))
	safe = strings.ToValidUTF8(safe[max(len(safe)-maxFileName, 0):], "") // the end holds the extension
	dir, prefix := f.dir, strconv.Itoa(len(f.attachments)+1)
	if shared {
		dir, prefix = f.sharedDir, digest(a)
	}
	path := filepath.Join(dir, prefix+"-"+strings.TrimRight(safe, "."))
	f.attachments = append(f.attachments, Attachment{path, a, shared})
	return path
}

// digest tells contents apart, since a later round of a loop hands a map others under the same name.
func digest(a workflow.Artifact) string {
	hash := sha256.New()
	_, _ = io.WriteString(hash, string(a.Kind))
	for _, file := range artifact.Files(a) {
		_, _ = fmt.Fprintf(hash, "%q %s %t\n", file.Path, file.Hash, file.Executable)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}
