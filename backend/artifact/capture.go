package artifact

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/sync/errgroup"

	"baton/backend/workflow"
)

// captureWorkers is how many files are stored at once, so that their syncs overlap.
const captureWorkers = 8

// Capture stores files and folders as one artifact. One file gives an image, office or file
// artifact. Anything else gives code if all of it is text, and otherwise a directory.
//
// A folder given alone is the artifact's root. As in git, .git and empty folders are left out. A
// link within a folder stands for its target, which must lie in that folder too. Whatever cannot be
// stored, or passes MaxFiles or MaxBytes, is an error before anything is copied.
func (s *Store) Capture(name string, paths ...string) (workflow.Artifact, error) {
	found, err := gather(paths)
	if err != nil {
		return workflow.Artifact{}, err
	}
	files := make([]workflow.File, len(found.sources))
	types := make([]*mimetype.MIME, len(found.sources))
	err = s.durably(func() error {
		var group errgroup.Group
		group.SetLimit(captureWorkers)
		for i, source := range found.sources {
			group.Go(func() (err error) {
				files[i], types[i], err = s.captureFile(source)
				return err
			})
		}
		return group.Wait()
	})
	if err != nil {
		return workflow.Artifact{}, err
	}
	slices.SortFunc(files, func(a, b workflow.File) int { return strings.Compare(a.Path, b.Path) })

	kind := workflow.KindDirectory
	switch {
	case len(paths) == 1 && found.folders == 0:
		kind = kindOf(types[0])
	case len(files) > 0 && !slices.ContainsFunc(types, isBinary):
		kind = workflow.KindCode
	}
	return workflow.Artifact{Name: name, Kind: kind, Files: files}, nil
}

func (s *Store) captureFile(from source) (_ workflow.File, _ *mimetype.MIME, err error) {
	content, err := os.Open(from.path)
	if err != nil {
		return workflow.File{}, nil, unreadable(from.path, err)
	}
	defer func() { err = errors.Join(err, content.Close()) }()

	// The section ends at the size that was counted, even if the file is still growing.
	mime, err := mimetype.DetectReader(io.NewSectionReader(content, 0, from.size))
	if err != nil {
		return workflow.File{}, nil, unreadable(from.path, err)
	}
	hash, size, err := s.write(io.NewSectionReader(content, 0, from.size))
	if err != nil {
		return workflow.File{}, nil, fmt.Errorf("capture %s: %w", from.path, err)
	}
	return workflow.File{Path: from.name, Hash: hash, Size: size, Executable: from.executable}, mime, nil
}

// KindOf returns the kind of an artifact that holds these stored changes: code if they are all
// text, and otherwise what Capture would make of them.
func (s *Store) KindOf(changes []workflow.File) (workflow.Kind, error) {
	for _, file := range changes {
		if file.Hash == "" {
			continue
		}
		content, err := s.Open(file.Hash)
		if err != nil {
			return "", err
		}
		mime, err := mimetype.DetectReader(content)
		switch err := errors.Join(err, content.Close()); {
		case err != nil:
			return "", err
		case len(changes) == 1 && (isBinary(mime) || kindOf(mime) != workflow.KindFile):
			return kindOf(mime), nil
		case isBinary(mime):
			return workflow.KindDirectory, nil
		}
	}
	return workflow.KindCode, nil
}

var officeTypes = []string{
	"application/vnd.openxmlformats-officedocument.",
	"application/vnd.oasis.opendocument.",
	"application/msword",
	"application/vnd.ms-excel",
	"application/vnd.ms-powerpoint",
	"application/pdf",
	"text/rtf",
}

func kindOf(mime *mimetype.MIME) workflow.Kind {
	opensWith := func(prefix string) bool { return strings.HasPrefix(mime.String(), prefix) }
	switch {
	case opensWith("image/"):
		return workflow.KindImage
	case slices.ContainsFunc(officeTypes, opensWith):
		return workflow.KindOffice
	default:
		return workflow.KindFile
	}
}

func isBinary(mime *mimetype.MIME) bool {
	for ; mime != nil; mime = mime.Parent() {
		if mime.Is("text/plain") {
			return false
		}
	}
	return true
}
