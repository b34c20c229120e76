package artifact

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	anchored "github.com/rogpeppe/go-internal/diff"
	"golang.org/x/sync/errgroup"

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

// FileDiff is how one file differs.
type FileDiff struct {
	Path     string `json:"path"`
	Status   string `json:"status"`
	Patch    string `json:"patch"` // unified; empty if the text itself is the same or was not compared
	Binary   bool   `json:"binary"`
	TooLarge bool   `json:"too_large"` // it was not stored, or comparing it would have passed MaxDiffBytes
}

// side is one version of a file. The zero value stands for a file that is absent.
type side struct {
	workflow.File
	text   string
	stored bool // its content is in the store rather than in text
}

// Diff compares two artifacts of any kinds. Two that are each one text or one file are compared
// with each other whatever they are called; otherwise files are paired by path.
func (s *Store) Diff(from, to workflow.Artifact) (Diff, error) {
	before, after := sides(from), sides(to)
	if !IsFolder(from) && !IsFolder(to) {
		before = map[string]side{FileName(to): before[FileName(from)]}
	}
	paths := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(paths)

	diff := Diff{Files: []FileDiff{}}
	left := int64(MaxDiffBytes)
	for _, path := range slices.Compact(paths) {
		was, now := before[path], after[path]
		if was.Hash == now.Hash && was.Executable == now.Executable {
			continue
		}
		file := FileDiff{Path: path, Status: status(was, now), TooLarge: was.Size+now.Size > left}
		if !file.TooLarge {
			left -= was.Size + now.Size
			var err error
			if file.Patch, file.Binary, err = s.patch(was, now); err != nil {
				return Diff{}, fmt.Errorf("compare %s: %w", path, err)
			}
		}
		diff.Files = append(diff.Files, file)
	}
	return diff, nil
}

// Changes is the diff of an artifact that holds what a node changed.
func (s *Store) Changes(a workflow.Artifact) (Diff, error) {
	diff := Diff{Files: make([]FileDiff, len(a.Files))}
	left := int64(MaxDiffBytes)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range a.Files {
		unstored := file.Hash == "" && file.Change != Removed || file.Was == "" && file.Change != Added
		compared := &diff.Files[i]
		if *compared = (FileDiff{Path: file.Path, Status: file.Change, TooLarge: unstored || file.WasSize+file.Size > left}); compared.TooLarge {
			continue
		}
		left -= file.WasSize + file.Size
		was := side{File: workflow.File{Path: file.Path, Hash: file.Was}, stored: file.Was != ""}
		group.Go(func() (err error) {
			compared.Patch, compared.Binary, err = s.patch(was, side{File: file, stored: file.Hash != ""})
			return err
		})
	}
	return diff, group.Wait()
}

func sides(a workflow.Artifact) map[string]side {
	if a.Kind.Textual() {
		sum := sha256.Sum256([]byte(a.Text))
		file := workflow.File{Path: FileName(a), Hash: hex.EncodeToString(sum[:]), Size: Size(a)}
		return map[string]side{file.Path: {File: file, text: a.Text}}
	}
	byPath := make(map[string]side, len(a.Files))
	for _, file := range a.Files {
		if file.Hash == "" {
			continue
		}
		if !IsFolder(a) {
			file.Path = FileName(a)
		}
		byPath[file.Path] = side{File: file, stored: true}
	}
	return byPath
}

func status(was, now side) string {
	switch {
	case was.Hash == "":
		return Added
	case now.Hash == "":
		return Removed
	default:
		return Modified
	}
}

func (s *Store) patch(was, now side) (patch string, binary bool, err error) {
	for _, version := range []*side{&was, &now} {
		if !version.stored {
			continue
		}
		content, err := s.Text(version.Hash)
		if err != nil {
			return "", false, err
		}
		var isText bool
		if version.text, isText = Decode([]byte(content)); !isText {
			return "", true, nil
		}
	}
	// An anchored diff stays both quick and tight however many lines differ. Its first line only
	// repeats the names.
	_, patch, _ = strings.Cut(string(anchored.Diff(was.label("a/"), []byte(was.text), now.label("b/"), []byte(now.text))), "\n")
	return patch, false, nil
}

func (v side) label(prefix string) string {
	if v.Hash == "" {
		return "/dev/null"
	}
	return prefix + v.Path
}
