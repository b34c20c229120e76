package artifact

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	anchored "github.com/rogpeppe/go-internal/diff"
	"golang.org/x/sync/errgroup"

	"baton/backend/document"
	"baton/backend/workflow"
)

// MaxDiffBytes is how much content, both sides counted, one Diff reads to make its patches.
const MaxDiffBytes = 32 << 20

// The values of FileDiff.Status.
const (
	Added    = workflow.Added
	Removed  = workflow.Removed
	Modified = workflow.Modified
)

// Diff is what differs between two artifacts.
type Diff struct {
	Files []FileDiff `json:"files"` // sorted by path, and never nil
}

// FileDiff is how one file differs. A document is compared by its text.
type FileDiff struct {
	Path     string `json:"path"`
	Status   string `json:"status"`
	Patch    string `json:"patch"` // unified; empty if the text itself is the same or was not compared
	Binary   bool   `json:"binary"`
	TooLarge bool   `json:"too_large"` // it was not stored, or comparing it would have passed MaxDiffBytes
}

// Between lists the changes that turn one artifact into another, without reading any content. Two
// that are each one text or one file are compared with each other whatever they are called;
// otherwise files are paired by path.
func Between(from, to workflow.Artifact) []workflow.File {
	before, after := byPath(from), byPath(to)
	if !IsFolder(from) && !IsFolder(to) && !from.Changes() && !to.Changes() {
		only := Files(from)[0]
		before, after = map[string]workflow.File{FileName(to): only}, map[string]workflow.File{FileName(to): Files(to)[0]}
	}
	paths := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(paths)

	changes := []workflow.File{}
	for _, path := range slices.Compact(paths) {
		was, existed := state(before[path], after[path])
		now, exists := state(after[path], before[path])
		change := Modified
		switch {
		case existed == exists && was.Hash == now.Hash && was.Size == now.Size && was.Executable == now.Executable:
			continue
		case !existed:
			change = Added
		case !exists:
			change = Removed
		}
		now.Path, now.Change, now.Was, now.WasSize = path, change, was.Hash, was.Size
		changes = append(changes, now)
	}
	return changes
}

func byPath(a workflow.Artifact) map[string]workflow.File {
	files := a.Files
	if a.Kind.Textual() {
		files = Files(a)
	}
	found := make(map[string]workflow.File, len(files))
	for _, file := range files {
		found[file.Path] = file
	}
	return found
}

// state returns a file as one artifact has it, and whether it exists there. Where an artifact of
// changes does not list it, it is as it was before the change that the other lists.
func state(listed, other workflow.File) (workflow.File, bool) {
	switch {
	case listed.Change == Removed:
		return workflow.File{}, false
	case listed.Path != "":
		return listed, true
	case other.Change == Modified || other.Change == Removed:
		return workflow.File{Hash: other.Was, Size: other.WasSize}, true
	}
	return workflow.File{}, false
}

// Diff compares two artifacts of any kinds, as Between pairs them.
func (s *Store) Diff(from, to workflow.Artifact) (Diff, error) {
	texts := map[string]string{}
	for _, a := range []workflow.Artifact{from, to} {
		if a.Kind.Textual() {
			texts[Files(a)[0].Hash] = a.Text
		}
	}
	return s.patches(Between(from, to), texts)
}

// Changes is the diff of an artifact that holds what a node changed.
func (s *Store) Changes(a workflow.Artifact) (Diff, error) { return s.patches(a.Files, nil) }

// patches finds contents in texts, by their hashes, or else in the store.
func (s *Store) patches(changes []workflow.File, texts map[string]string) (Diff, error) {
	diff := Diff{Files: make([]FileDiff, len(changes))}
	left := int64(MaxDiffBytes)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range changes {
		unstored := file.Hash == "" && file.Change != Removed || file.Was == "" && file.Change != Added
		compared := &diff.Files[i]
		if *compared = (FileDiff{Path: file.Path, Status: file.Change, TooLarge: unstored || file.WasSize+file.Size > left}); compared.TooLarge {
			continue
		}
		left -= file.WasSize + file.Size
		group.Go(func() (err error) {
			if compared.Patch, compared.Binary, err = s.patch(file, texts); err != nil {
				return fmt.Errorf("compare %s: %w", file.Path, err)
			}
			return nil
		})
	}
	return diff, group.Wait()
}

func (s *Store) patch(file workflow.File, texts map[string]string) (patch string, binary bool, err error) {
	labels, sides := []string{"a/" + file.Path, "b/" + file.Path}, make([][]byte, 2)
	for i, hash := range []string{file.Was, file.Hash} {
		text, isText := texts[hash]
		if hash == "" {
			labels[i] = "/dev/null"
		} else if !isText {
			if text, isText, err = s.comparable(file.Path, hash); !isText {
				return "", err == nil, err
			}
		}
		sides[i] = []byte(text)
	}
	// An anchored diff stays both quick and tight however many lines differ. Its first line only
	// repeats the names.
	_, patch, _ = strings.Cut(string(anchored.Diff(labels[0], sides[0], labels[1], sides[1])), "\n")
	return patch, false, nil
}

// comparable returns the text by which a file is compared, and reports false if it has none.
func (s *Store) comparable(path, hash string) (string, bool, error) {
	if document.Named(path) {
		text, err := s.documentText(hash)
		if _, unreadable := errors.AsType[*document.UnreadableError](err); !unreadable {
			return text, err == nil, err
		}
	}
	content, err := s.Text(hash)
	text, isText := Decode([]byte(content))
	return text, isText && err == nil, err
}
