package service

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/robustio"

	"baton/backend/artifact"
	"baton/backend/workflow"
)

// maxDownloadBytes bounds what crosses to a page in one answer.
const maxDownloadBytes = 128 << 20

// FileRef names a version of an artifact or, with Path, one of its files.
type FileRef struct {
	Execution string `json:"execution"`
	ArtifactRef
	Path string `json:"path,omitempty"`
}

// Download is a version as one file.
type Download struct {
	Name string
	Data []byte
}

// part returns the version that ref is in, and what ref names of it.
func (s *Service) part(ctx context.Context, ref FileRef) (whole, part workflow.Artifact, err error) {
	if _, whole, err = s.artifact(ctx, ref.Execution, ref.ArtifactRef); err != nil || ref.Path == "" {
		return whole, whole, err
	}
	part, found := artifact.Only(whole, ref.Path)
	if !found {
		err = refuse("Baton holds no content for %s in this version: it was removed, or too large to keep.", ref.Path)
	}
	return whole, part, err
}

// FileName returns the name to suggest when saving.
func (s *Service) FileName(ctx context.Context, ref FileRef) (string, error) {
	_, part, err := s.part(ctx, ref)
	return artifact.FileName(part), err
}

// SaveAs is Export to a place that a person chose: one file replaces the file that is there.
func (s *Service) SaveAs(ctx context.Context, ref FileRef, path string) error {
	_, part, err := s.part(ctx, ref)
	if err != nil {
		return err
	}
	if artifact.IsFolder(part) {
		return refusal(s.store.Contents.Export(part, path))
	}
	return refusal(staged(filepath.Dir(path), artifact.FileName(part), func(stage string) error {
		if err := s.store.Contents.Export(part, stage); err != nil {
			return err
		}
		return robustio.Rename(stage, path)
	}))
}

// staged lends a path with this name, in a folder under dir that is gone afterwards.
func staged(dir, name string, use func(path string) error) error {
	stage, err := os.MkdirTemp(dir, ".baton-")
	if err != nil {
		return err
	}
	return errors.Join(use(filepath.Join(stage, name)), os.RemoveAll(stage))
}

// Download returns a file as it is, and a folder as a zip archive.
func (s *Service) Download(ctx context.Context, ref FileRef) (Download, error) {
	_, part, err := s.part(ctx, ref)
	if err != nil {
		return Download{}, err
	}
	if artifact.Size(part) > maxDownloadBytes {
		return Download{}, refuse("A download holds at most %d MB. Use `baton artifacts export` for this one.", maxDownloadBytes>>20)
	}
	name := artifact.FileName(part)
	if artifact.IsFolder(part) {
		name += ".zip"
	}
	var data bytes.Buffer
	err = s.store.Contents.Pack(part, &data)
	return Download{name, data.Bytes()}, err
}

// copies go with their execution when it is deleted.
func (s *Service) copies(ref FileRef, whole workflow.Artifact) artifact.Copies {
	version := fmt.Sprintf("%.6x-%d", sha256.Sum256([]byte(ref.Node+"\x00"+whole.Name)), whole.Version)
	return s.store.Contents.Copies(whole, filepath.Join(s.runner.Home(ref.Execution), "opened", version))
}

// Locate returns a path at which another program finds a version or one of its files. That is a
// copy, except for a changed file that the working directory still has as it was recorded.
func (s *Service) Locate(ctx context.Context, ref FileRef) (string, error) {
	whole, part, err := s.part(ctx, ref)
	if err != nil {
		return "", err
	}
	if path, _, found := s.inProject(ctx, ref, part); found {
		return path, nil
	}
	return s.copies(ref, whole).Place(ref.Path)
}

// LocatePassive is Locate for a file that opening cannot run. If it reports false, the path is not
// safe to open.
func (s *Service) LocatePassive(ctx context.Context, ref FileRef) (string, bool, error) {
	whole, part, err := s.part(ctx, ref)
	if err != nil {
		return "", false, err
	}
	copied, passive, err := s.copies(ref, whole).Passive(ref.Path)
	path, mode, found := s.inProject(ctx, ref, part)
	if found && (!passive || mode&0o111 == 0 && filepath.Base(path) == filepath.Base(copied)) {
		return path, passive, err
	}
	return copied, passive, err
}

func (s *Service) inProject(ctx context.Context, ref FileRef, part workflow.Artifact) (string, os.FileMode, bool) {
	execution, err := findExecution(ctx, s.store.Queries(), ref.Execution)
	if err != nil || !part.Changes() || artifact.IsFolder(part) {
		return "", 0, false
	}
	path := filepath.Join(execution.Dir, part.Files[0].Path)
	info, err := os.Lstat(path)
	if err != nil {
		return "", 0, false
	}
	hash, _ := artifact.HashFile(path) // what cannot be read is not the same
	return path, info.Mode(), hash == part.Files[0].Hash
}

// ExecutionFolder returns the folder that an execution works in.
func (s *Service) ExecutionFolder(ctx context.Context, id string) (string, error) {
	execution, err := findExecution(ctx, s.store.Queries(), id)
	if err != nil {
		return "", err
	}
	return existingFolder(execution.Dir)
}

// CopyFolder returns the copy of the project in which a node works, and its conflicts are settled.
func (s *Service) CopyFolder(ctx context.Context, id, node string) (string, error) {
	execution, err := findExecution(ctx, s.store.Queries(), id)
	if err != nil {
		return "", err
	}
	project, err := s.snapshotsOf(ctx, execution)
	if err != nil {
		return "", err
	}
	return existingFolder(s.runner.CopyOf(project, execution.ID, node).Dir())
}

func existingFolder(dir string) (string, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", refuse("The folder %s is no longer there.", dir)
	}
	return dir, nil
}

// SavedCopies lists the files of a version that a person has opened and saved with changes.
func (s *Service) SavedCopies(ctx context.Context, ref FileRef) ([]string, error) {
	whole, _, err := s.part(ctx, ref)
	if err != nil || whole.Changes() {
		return []string{}, err
	}
	return orEmpty(slices.Sorted(maps.Keys(s.copies(ref, whole).Saved()))), nil
}

// AcceptCopies decides a review with an edit: the version with its SavedCopies.
func (s *Service) AcceptCopies(ctx context.Context, review string, ref FileRef) (id string, err error) {
	whole, _, err := s.part(ctx, ref)
	if err != nil {
		return "", err
	}
	copies := s.copies(ref, whole)
	if len(copies.Saved()) == 0 {
		return "", refuse("The opened copy is the same as this version. Save it in its program first.")
	}
	err = staged(s.runner.Home(ref.Execution), artifact.FileName(whole), func(stage string) error {
		if err := copies.Assemble(stage); err != nil {
			return err
		}
		id, err = s.Decide(ctx, Decision{Review: review, Action: workflow.Edit, Artifact: whole.Name, File: stage})
		return err
	})
	return id, err
}
