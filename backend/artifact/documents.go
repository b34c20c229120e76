package artifact

import (
	"errors"
	"io"
	"strings"

	"baton/backend/document"
	"baton/backend/workflow"
)

// maxDocuments is the most whose text is handed over with one artifact, as each costs a process.
const maxDocuments = 50

// kindReading is the kind of what TextOf returns. It is never stored.
const kindReading workflow.Kind = "reading"

// TextOf returns an artifact that exports as the text of the documents in a: one file for each,
// with .txt after its name. It reports false if there is none, or too many.
func TextOf(a workflow.Artifact) (workflow.Artifact, bool) {
	reading := workflow.Artifact{Name: a.Name, Kind: kindReading}
	for _, file := range a.Files {
		if file.Hash != "" && !file.Link && document.Named(file.Path) {
			reading.Files = append(reading.Files, workflow.File{Path: file.Path + ".txt", Hash: file.Hash})
		}
	}
	return reading, len(reading.Files) > 0 && len(reading.Files) <= maxDocuments
}

func (s *Store) documentText(hash string) (string, error) {
	content, err := s.Open(hash)
	if err != nil {
		return "", err
	}
	defer func() { _ = content.Close() }()
	return document.Text(content)
}

// openReading gives a document's text or, so that a damaged one fails no attempt, why it has none.
func (s *Store) openReading(hash string) (io.ReadCloser, error) {
	text, err := s.documentText(hash)
	if unreadable, ok := errors.AsType[*document.UnreadableError](err); ok {
		text, err = unreadable.Error()+"\n", nil
	}
	return io.NopCloser(strings.NewReader(text)), err
}
