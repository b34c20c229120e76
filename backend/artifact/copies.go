package artifact

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"baton/backend/workflow"
)

// sniffBytes is how much of a file tells its type.
const sniffBytes = 4 << 10

// Copies are the files of one artifact version as other programs are given them. None is
// executable, and one that a person has saved over is never replaced.
type Copies struct {
	store    *Store
	artifact workflow.Artifact
	dir      string
}

// Copies returns the copies of an artifact under dir. Each is made when it is first asked for.
func (s *Store) Copies(a workflow.Artifact, dir string) Copies { return Copies{s, a, dir} }

// A file has two places: under its own name, and under the name that PassiveName gives a script.
func (c Copies) own() string    { return filepath.Join(c.dir, "copy") }
func (c Copies) asText() string { return filepath.Join(c.dir, "text") }

// Place returns the copy of the file at this path, or of the whole artifact for "".
func (c Copies) Place(path string) (string, error) {
	for _, file := range Files(c.artifact) {
		if path == "" || file.Path == path {
			if err := c.make(c.own(), file); err != nil {
				return "", err
			}
		}
	}
	if path == "" && !IsFolder(c.artifact) {
		path = Files(c.artifact)[0].Path
	}
	return filepath.Join(c.own(), path), os.MkdirAll(c.own(), 0o750)
}

// Passive is Place for a copy that is safe to open. Where there is none, as for a program or a
// folder, it reports false and returns the ordinary one.
func (c Copies) Passive(path string) (string, bool, error) {
	place, err := c.Place(path)
	if err != nil || path == "" && IsFolder(c.artifact) {
		return place, false, err
	}
	file := Files(c.artifact)[0]
	if only, found := Only(c.artifact, path); found {
		file = only.Files[0]
	}
	content, err := c.store.opener(c.artifact)(file.Hash)
	if err != nil {
		return "", false, err
	}
	head, err := io.ReadAll(io.LimitReader(content, sniffBytes))
	if err := errors.Join(err, content.Close()); err != nil {
		return "", false, err
	}
	name, passive := PassiveName(file.Path, head)
	if name == file.Path {
		return place, passive, nil
	}
	file.Path = name
	return filepath.Join(c.asText(), name), passive, c.make(c.asText(), file)
}

func (c Copies) make(dir string, file workflow.File) error {
	file.Executable = false
	err := export(dir, []workflow.File{file}, c.store.opener(c.artifact))
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err == nil && c.artifact.Changes() { // these are edited in the project, and an edit here would go nowhere
		err = os.Chmod(filepath.Join(dir, file.Path), 0o444)
	}
	return err
}

// Saved returns the copies that no longer hold what they were made with, by the file's path.
func (c Copies) Saved() map[string]string {
	saved := map[string]string{}
	if _, err := os.Stat(c.dir); err != nil {
		return saved
	}
	for _, file := range Files(c.artifact) {
		for _, place := range []string{filepath.Join(c.own(), file.Path), filepath.Join(c.asText(), file.Path+".txt")} {
			if hash, err := HashFile(place); err == nil && hash != file.Hash {
				saved[file.Path] = place
			}
		}
	}
	return saved
}

// Assemble exports the artifact to path, with what has been saved in the place of what it held.
func (c Copies) Assemble(path string) error {
	if err := c.store.Export(c.artifact, path); err != nil {
		return err
	}
	for name, place := range c.Saved() {
		target := path
		if IsFolder(c.artifact) {
			target = filepath.Join(path, name)
		}
		content, err := os.ReadFile(place)
		if err == nil {
			err = os.WriteFile(target, content, 0o600) // the file exists, and keeps its mode
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// HashFile returns the hash under which the content of a regular file would be stored.
func HashFile(path string) (string, error) {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return "", errors.Join(err, fs.ErrInvalid)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	return hex.EncodeToString(digest.Sum(nil)), errors.Join(err, file.Close())
}
