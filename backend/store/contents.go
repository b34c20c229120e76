package store

import (
	"context"
	"strings"

	"github.com/sqlc-dev/pqtype"

	"baton/backend/artifact"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// shelve returns an artifact as the database holds it, with a long text moved to the content
// store, and records that the execution needs its contents.
func (e *Entry) shelve(ctx context.Context, a workflow.Artifact) (workflow.Artifact, error) {
	if len(a.Text) > artifact.InlineLimit {
		file, err := e.putText(a.Text)
		if err != nil {
			return a, err
		}
		a.Text, a.Files = "", []workflow.File{file}
	}
	for _, file := range a.Files {
		for _, hash := range []string{file.Hash, file.Was} {
			if hash == "" {
				continue
			}
			if err := e.q.NeedContent(ctx, db.NeedContentParams{Execution: e.journal.Execution.Seq, Hash: hash}); err != nil {
				return a, err
			}
		}
	}
	return a, nil
}

// putText stores a text once, although both the log and a projection refer to it.
func (e *Entry) putText(text string) (file workflow.File, err error) {
	if file, ok := e.shelved[text]; ok {
		return file, nil
	}
	contents := e.journal.store.Contents
	if e.shelved == nil {
		if e.release, err = contents.Hold(); err != nil {
			return file, err
		}
		e.shelved = map[string]workflow.File{}
	}
	if file.Hash, file.Size, err = contents.Put(strings.NewReader(text)); err == nil {
		e.shelved[text] = file
	}
	return file, err
}

func (s *Store) unshelve(a workflow.Artifact) (_ workflow.Artifact, err error) {
	if a.Kind.Textual() && len(a.Files) > 0 {
		a.Text, err = s.Contents.Text(a.Files[0].Hash)
		a.Files = nil
	}
	return a, err
}

// Content returns the artifact that the columns of a row describe, with the whole of its text.
func (s *Store) Content(name, kind, text string, files pqtype.NullRawMessage) (workflow.Artifact, error) {
	a := workflow.Artifact{Name: name, Kind: workflow.Kind(kind), Text: text}
	if err := Decode(files, &a.Files); err != nil {
		return a, err
	}
	return s.unshelve(a)
}
