package runner

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/rogpeppe/go-internal/robustio"

	"baton/backend/prompt"
)

// inputDir holds the inputs that are passed as files. It lasts as long as the execution, as a later
// attempt may continue a conversation that names them.
func (a *attempt) inputDir() string {
	return filepath.Join(a.driver.Home(a.execution.ID), "inputs", strconv.Itoa(a.Number))
}

// sharedDir holds those that the items of a map have in common.
func (a *attempt) sharedDir() string {
	return filepath.Join(a.driver.Home(a.execution.ID), "inputs", "shared")
}

func (a *attempt) exportInputs() error {
	for _, attachment := range a.attachments {
		_, err, _ := a.driver.exporting.Do(attachment.Path, func() (any, error) { return nil, a.driver.export(attachment) })
		if err != nil {
			return err
		}
	}
	return nil
}

// export puts an attachment at its path, unless it is there. It arrives whole or not at all, even in a crash.
func (d *driver) export(attachment prompt.Attachment) error {
	if _, err := os.Lstat(attachment.Path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	partial := attachment.Path + ".partial"
	err := os.RemoveAll(partial)
	if err == nil {
		err = d.Store.Contents.Export(attachment.Artifact, partial)
	}
	if err == nil && attachment.Shared {
		err = filepath.WalkDir(partial, protect)
	}
	if err != nil {
		return err
	}
	return robustio.Rename(partial, attachment.Path)
}

// protect keeps one item from changing by accident what the others have yet to read.
func protect(path string, entry fs.DirEntry, err error) error {
	if err != nil || !entry.Type().IsRegular() {
		return err
	}
	info, err := entry.Info()
	if err != nil {
		return err
	}
	return os.Chmod(path, info.Mode()&^0o222)
}
