package task

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"baton/backend/atomicfile"
)

const (
	tasksDir   = ".trellis/tasks"
	archiveDir = "archive"
	fileName   = "task.json"

	maxFileBytes = 1 << 20
)

// Folder names a task's folder within its project.
type Folder struct {
	Archive string // its month, if it is archived
	Slug    string
}

// Path is relative to the project, with forward slashes.
func (f Folder) Path() string {
	if f.Archive == "" {
		return path.Join(tasksDir, f.Slug)
	}
	return path.Join(tasksDir, archiveDir, f.Archive, f.Slug)
}

func (f Folder) file(project string) string { return filepath.Join(project, f.Path(), fileName) }

// IsFile reports whether a path within a project is a task's task.json, or is about to be. Baton
// writes those while agents work, so they are nobody's changes.
func IsFile(name string) bool {
	rest, ok := strings.CutPrefix(name, tasksDir+"/")
	depth := strings.Count(rest, "/")
	named := path.Base(rest) == fileName || atomicfile.Becomes(path.Base(rest), fileName)
	return ok && named && (depth == 1 || depth == 3 && strings.HasPrefix(rest, archiveDir+"/"))
}

// ProjectOf returns the project whose .trellis is dir or is in dir, or "" if there is none.
func ProjectOf(dir string) string {
	if filepath.Base(dir) == path.Dir(tasksDir) {
		return filepath.Dir(dir)
	}
	if info, err := os.Stat(filepath.Join(dir, path.Dir(tasksDir))); err != nil || !info.IsDir() {
		return ""
	}
	return dir
}

// Scan finds a project's tasks, each with a stamp that changes when its task.json does.
func Scan(project string) (map[Folder]string, error) {
	found := map[Folder]string{}
	scan := func(month string) error {
		slugs, err := subfolders(filepath.Join(project, Folder{Archive: month}.Path()))
		for _, slug := range slugs {
			folder := Folder{month, slug}
			if stamp, _ := folder.Stamp(project); stamp != "" {
				found[folder] = stamp
			}
		}
		return err
	}
	months, err := subfolders(filepath.Join(project, tasksDir, archiveDir))
	for _, month := range append(months, "") {
		err = errors.Join(err, scan(month))
	}
	return found, err
}

func subfolders(dir string) (names []string, err error) {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrPermission) {
		return nil, err
	} else if err != nil || !info.IsDir() {
		return nil, nil //nolint:nilerr // the project has no such folder
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// Stamp is empty if the folder has no task.json.
func (f Folder) Stamp(project string) (stamp string, modified time.Time) {
	info, err := os.Stat(f.file(project))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", time.Now()
	case err != nil:
		return "unreadable", time.Now()
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Mode()), info.ModTime()
}

func (f Folder) read(project string) ([]byte, error) {
	info, err := os.Stat(f.file(project))
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not an ordinary file")
	case info.Size() > maxFileBytes:
		return nil, errors.New("it is larger than 1 MiB")
	}
	return os.ReadFile(f.file(project))
}

func (f Folder) write(project string, data []byte) error {
	atomicfile.Tidy(f.file(project)) // or it would be committed with the task
	return atomicfile.Write(f.file(project), data, 0o644)
}

// Taken reports whether anything is where the folder would be.
func (f Folder) Taken(project string) bool {
	_, err := os.Lstat(filepath.Join(project, f.Path()))
	return err == nil
}

// create makes the folder with its task.json, whole or not at all.
func (f Folder) create(project string, data []byte) error {
	draft := Folder{Slug: "." + f.Slug}
	dir := filepath.Join(project, draft.Path())
	err := os.MkdirAll(dir, 0o755) //nolint:gosec // it is part of the project
	if err == nil {
		err = draft.write(project, data)
	}
	if err == nil {
		err = draft.Move(project, f)
	}
	if err != nil {
		_ = os.RemoveAll(dir)
	}
	return err
}

// Move renames the folder, and never over another.
func (f Folder) Move(project string, to Folder) error {
	if to.Taken(project) {
		return fmt.Errorf("%s is already there; move or rename it first", to.Path())
	}
	target := filepath.Join(project, to.Path())
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil { //nolint:gosec // it is part of the project
		return err
	}
	return robustio.Rename(filepath.Join(project, f.Path()), target)
}

// Remove deletes the task.json, and the folder if that leaves it empty. Documents stay.
func (f Folder) Remove(project string) error {
	if err := os.Remove(f.file(project)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_ = os.Remove(filepath.Join(project, f.Path()))
	return nil
}
