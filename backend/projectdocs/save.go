package projectdocs

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"baton/backend/atomicfile"
	"baton/backend/jsonobject"
)

// ErrChanged refuses to replace a doc.json that is no longer the one which the caller read.
var ErrChanged = errors.New(ListPath + " has changed since it was read, so it is left as it is. Look at it again, then repeat your change")

// writing makes the look at the version and the write one step, within this process.
var writing sync.Mutex

// Save writes a list to doc.json, and keeps every other field in its place.
func Save(dir string, list List) error {
	if len(list.Files) == 0 {
		return errors.New("name at least one file, or delete " + ListPath)
	}
	if err := list.checkLimits(); err != nil {
		return err
	}
	return change(dir, list.Version, func(p project, file listFile, fault *Remark) error {
		if fault != nil && fault.Code != noFiles().Code {
			return errors.New(fault.Message) // whatever else it holds would be lost
		}
		paths := make([]string, len(list.Files))
		for i, d := range p.spend(list, Budgets{}).Documents {
			if paths[i] = d.Path; d.Faulty() {
				return fmt.Errorf("the entry %q %s. Correct it or remove it", d.Path, d.Verdict())
			}
		}
		data, err := encode(file.members, paths, list.Budgets)
		if err == nil && file.version == "" {
			err = p.root.MkdirAll(trellisDir, 0o755)
		}
		if err != nil {
			return err
		}
		return atomicfile.Write(filepath.Join(p.root.Name(), file.name), data, file.mode)
	})
}

// Delete removes doc.json, but none of the files that it lists.
func Delete(dir, version string) error {
	return change(dir, version, func(p project, _ listFile, _ *Remark) error { return p.root.Remove(ListPath) })
}

func change(dir, version string, apply func(project, listFile, *Remark) error) error {
	p, err := open(dir)
	if err != nil {
		return err
	}
	defer p.close()
	writing.Lock()
	defer writing.Unlock()
	file, fault := p.readList()
	if file.version != version {
		return ErrChanged
	}
	return apply(p, file, fault)
}

func encode(members jsonobject.Object, paths []string, wanted Budgets) ([]byte, error) {
	var budgets jsonobject.Object
	_ = json.Unmarshal(members.Get("budgets"), &budgets) // anything but an object is replaced
	for _, key := range wanted.keys() {
		var value jsontext.Value
		if *key.value != 0 {
			value = jsontext.Value(strconv.Itoa(*key.value))
		}
		budgets = with(budgets, key.name, value)
	}
	files, err := json.Marshal(paths)
	var named []byte
	if err == nil && len(budgets) > 0 {
		named, err = json.Marshal(budgets)
	}
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(with(with(members, "files", files), "budgets", named), jsontext.WithIndent("  "))
	return append(data, '\n'), err
}

// with gives a member a value, or removes it if the value is nil. Its other spellings go.
func with(o jsonobject.Object, name string, value jsontext.Value) jsonobject.Object {
	o.Set(name, value)
	return slices.DeleteFunc(o, func(m jsonobject.Member) bool {
		return m.Value == nil || m.Name != name && strings.EqualFold(m.Name, name)
	})
}
