package dshworkflow

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"baton/backend/workflow"
)

// The folders of a data directory.
const (
	Workflows  = "workflows"
	Versions   = "workflow-versions"
	Templates  = "templates"
	Presets    = "presets"
	Executions = "executions"
)

// DirectoryName is what the data directory is called inside DSH's home.
const DirectoryName = "workflow-plugin"

// Limits on a data directory. Any other file may have workflow.MaxFileSize.
const (
	MaxExecutionSize = 64 << 20 // also of each content that it refers to
	MaxFiles         = 200_000
)

// Directory is a data directory, which is only ever read.
type Directory struct {
	Path  string
	Files map[string][]string // by folder; relative to Path, with forward slashes, in the order of their names
	// Unreadable says why a folder could not be listed.
	Unreadable map[string]error
}

// ErrNoDirectory is the error for a folder in which dsh-workflow has saved nothing.
var ErrNoDirectory = errors.New("it holds nothing that dsh-workflow saved")

// OpenDirectory lists a data directory, or the one inside DSH's home.
func OpenDirectory(path string) (*Directory, error) {
	if info, err := os.Stat(filepath.Join(path, DirectoryName)); err == nil && info.IsDir() {
		path = filepath.Join(path, DirectoryName)
	}
	d := &Directory{Path: path, Files: map[string][]string{}, Unreadable: map[string]error{}}
	for _, folder := range []string{Workflows, Versions, Templates, Presets, Executions} {
		if info, err := os.Stat(filepath.Join(path, folder)); err != nil || !info.IsDir() {
			continue
		}
		entries, err := os.ReadDir(filepath.Join(path, folder))
		if err != nil {
			d.Unreadable[folder] = err
		}
		for _, entry := range entries {
			if name := entry.Name(); strings.EqualFold(filepath.Ext(name), ".json") && !strings.HasPrefix(name, "._") { // macOS's companions
				d.Files[folder] = append(d.Files[folder], folder+"/"+name)
			}
		}
	}
	switch count := d.Count(); {
	case count > MaxFiles:
		return nil, fmt.Errorf("%s has more than %d files, which is over the limit; move old ones out of %s", path, MaxFiles, Versions)
	case count+len(d.Unreadable) == 0:
		return nil, ErrNoDirectory
	}
	return d, nil
}

// Count is the number of files to import.
func (d *Directory) Count() (count int) {
	for _, files := range d.Files {
		count += len(files)
	}
	return count
}

// Read returns one of the Files.
func (d *Directory) Read(name string) ([]byte, error) {
	limit := int64(workflow.MaxFileSize)
	if strings.HasPrefix(name, Executions+"/") || strings.HasPrefix(name, "artifacts/") {
		limit = MaxExecutionSize
	}
	data, err := readRegular(filepath.Join(d.Path, name), limit)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("the file cannot be read: %w", failure.Err)
	}
	return data, err
}

func readRegular(path string, limit int64) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("this is not a regular file")
	case info.Size() > limit:
		return nil, fmt.Errorf("the file has more than %d MiB, which is over the limit", limit>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// Decode reads one of the Files into a Version, a Template, a Preset or an ExecutionState.
func (d *Directory) Decode(name string, into any) error {
	file, err := d.Read(name)
	if err != nil {
		return err
	}
	return decode(file, into)
}

// Content finds a long artifact's text by its ids. The path in its StorageRef is of the machine
// that wrote it, and is never followed.
func (d *Directory) Content(execution string, a Artifact) (string, bool) {
	owners := []string{execution}
	if a.StorageRef != nil { // a rework's copy refers to the folder of the execution that made it
		if parts := strings.Split(strings.ReplaceAll(a.StorageRef.Path, `\`, "/"), "/"); len(parts) >= 3 {
			owners = append(owners, parts[len(parts)-3])
		}
	}
	for _, owner := range owners {
		for _, extension := range []string{"md", "json", "txt"} {
			if workflow.ValidID(owner) && workflow.ValidID(a.ID) {
				if data, err := d.Read("artifacts/" + owner + "/" + a.ID + "/content." + extension); err == nil {
					return strings.ToValidUTF8(string(data), "\uFFFD"), true
				}
			}
		}
	}
	return "", false
}

// VersionsOf groups the files of Versions by the workflow id that begins their names.
func (d *Directory) VersionsOf() map[string][]string {
	groups := map[string][]string{}
	for _, file := range d.Files[Versions] {
		name := strings.TrimPrefix(file, Versions+"/")
		id := name[:max(strings.LastIndex(name, "__v"), 0)]
		groups[id] = append(groups[id], file)
	}
	return groups
}
