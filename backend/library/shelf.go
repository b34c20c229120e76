package library

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"baton/backend/atomicfile"
	"baton/backend/workflow"
)

const extension = ".yaml"

//go:embed templates presets tracks stages
var builtins embed.FS

// shelf holds the entries of one kind: a folder of built-in ones, and the same folder of the user's.
type shelf struct {
	noun      string
	configDir string
	unlisted  string // another folder of built-in ones, which are not for running by themselves
	inspect   func(id string, text []byte) (Entry, []workflow.Problem)
}

func (s shelf) folder() string        { return s.noun + "s" }
func (s shelf) file(id string) string { return s.folder() + "/" + id + extension }
func (s shelf) path(id string) string { return filepath.Join(s.configDir, s.file(id)) }

func (s shelf) builtin(id string) bool {
	_, err := s.readBuiltin(id)
	return err == nil
}

func (s shelf) readBuiltin(id string) ([]byte, error) {
	text, err := builtins.ReadFile(s.file(id))
	if err != nil && s.unlisted != "" {
		return builtins.ReadFile(s.unlisted + "/" + id + extension)
	}
	return text, err
}

func (s shelf) ids() ([]string, error) {
	var ids []string
	for _, root := range []fs.FS{builtins, os.DirFS(s.configDir)} {
		files, err := fs.ReadDir(root, s.folder())
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("list the %s in %s: %w", s.folder(), s.configDir, err)
		}
		first := len(ids)
		for _, file := range files {
			id, ok := strings.CutSuffix(file.Name(), extension)
			if ok && !file.IsDir() && workflow.ValidID(id) && !slices.Contains(ids[:first], id) {
				ids = append(ids, id)
			}
		}
		slices.Sort(ids[first:])
	}
	return ids, nil
}

// list shows a faulty file with its fault, so that it hides neither itself nor the others.
func (s shelf) list() ([]Entry, error) {
	ids, err := s.ids()
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(ids))
	for i, id := range ids {
		entry := Entry{ID: id, Name: id}
		text, err := s.read(id)
		if err == nil {
			entry, err = s.check(id, text)
		}
		if entry.Builtin = s.builtin(id); err != nil {
			entry.Description = err.Error()
		}
		entries[i] = entry
	}
	return entries, nil
}

// check lets pass a reference that leads out of the library, as that is resolved where the entry is used.
func (s shelf) check(id string, text []byte) (Entry, error) {
	entry, problems := s.inspect(id, text)
	for _, problem := range problems {
		if problem.Code != workflow.CodeUnresolved {
			return entry, refuse("The %s %s has a problem on line %d. %s", s.noun, id, problem.Line, problem.Message)
		}
	}
	return entry, nil
}

func (s shelf) read(id string) ([]byte, error) {
	if !workflow.ValidID(id) {
		return nil, s.unknown(id)
	}
	if text, err := s.readBuiltin(id); err == nil {
		return text, nil
	}
	file, err := os.Open(s.path(id))
	if err != nil {
		return nil, s.explain("read", id, err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, workflow.MaxFileSize+1)) // enough for its reader to refuse it
	return text, s.explain("read", id, err)
}

func (s shelf) save(id string, text []byte) (Entry, error) {
	if err := s.changeable(id); err != nil {
		return Entry{}, err
	}
	entry, err := s.check(id, text)
	if err != nil {
		return Entry{}, err
	}
	if err = os.MkdirAll(filepath.Dir(s.path(id)), 0o700); err == nil {
		err = atomicfile.Write(s.path(id), text, 0o600)
	}
	if err != nil {
		return Entry{}, fmt.Errorf("save the %s %s: %w", s.noun, id, err)
	}
	return entry, nil
}

func (s shelf) delete(id string) error {
	if err := s.changeable(id); err != nil {
		return err
	}
	return s.explain("delete", id, os.Remove(s.path(id)))
}

func (s shelf) changeable(id string) error {
	// IsLocal knows the names that Windows keeps for devices.
	if !workflow.ValidID(id) || !filepath.IsLocal(id) {
		return refuse("%q cannot be a %s's id. %s", id, s.noun, workflow.IDRule)
	}
	if s.builtin(id) {
		return refuse("The %s %s is built in, so it cannot be replaced or deleted. Save your own under another id.", s.noun, id)
	}
	return nil
}

func (s shelf) explain(step, id string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return s.unknown(id)
	}
	return fmt.Errorf("%s the %s %s: %w", step, s.noun, id, err)
}

func (s shelf) unknown(id string) error {
	ids, err := s.ids()
	if err != nil {
		return err
	}
	if closest := workflow.Suggest(id, ids); closest != "" {
		return refuse("There is no %s %q (did you mean %q?).", s.noun, id, closest)
	}
	return refuse("There is no %s %q. The %s are %s.", s.noun, id, s.folder(), strings.Join(ids, ", "))
}
