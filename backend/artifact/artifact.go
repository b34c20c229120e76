package artifact

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"baton/backend/workflow"
)

// Size returns how many bytes an artifact holds.
func Size(a workflow.Artifact) int64 {
	size := int64(len(a.Text))
	for _, file := range a.Files {
		size += file.Size
	}
	return size
}

// IsFolder reports whether an artifact is exported as a folder rather than as one file.
func IsFolder(a workflow.Artifact) bool {
	if a.Kind.Textual() {
		return false
	}
	return a.Kind == workflow.KindCode || a.Kind == workflow.KindDirectory || len(a.Files) != 1 || a.Files[0].Hash == ""
}

// FileName returns the name that an artifact goes by on disk.
func FileName(a workflow.Artifact) string {
	switch {
	case a.Kind == workflow.KindText:
		return a.Name + ".txt"
	case a.Kind == workflow.KindMarkdown:
		return a.Name + ".md"
	case a.Kind == workflow.KindJSON:
		return a.Name + ".json"
	case IsFolder(a):
		return a.Name
	default:
		return path.Base(a.Files[0].Path)
	}
}

// Decode returns the text of a file saved as UTF-8, or as UTF-16 with a byte-order mark. It
// reports false for anything else.
func Decode(data []byte) (string, bool) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return "", false
	}
	return string(text), true
}

// PlainLines ends every line of a text with LF, however it was saved.
func PlainLines(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

// Only returns one file of an artifact as an artifact of its own. It reports false if the artifact
// holds no content at that path.
func Only(a workflow.Artifact, path string) (workflow.Artifact, bool) {
	at := slices.IndexFunc(a.Files, func(file workflow.File) bool { return file.Path == path && file.Hash != "" })
	if at < 0 {
		return workflow.Artifact{}, false
	}
	return workflow.Artifact{Name: a.Name, Kind: workflow.KindFile, Files: a.Files[at : at+1]}, true
}

// Files returns the files that an artifact is on disk. A text is one, and those without content are none.
func Files(a workflow.Artifact) []workflow.File {
	if a.Kind.Textual() {
		sum := sha256.Sum256([]byte(a.Text))
		return []workflow.File{{Path: FileName(a), Hash: hex.EncodeToString(sum[:]), Size: Size(a)}}
	}
	return slices.DeleteFunc(slices.Clone(a.Files), func(file workflow.File) bool { return file.Hash == "" })
}
