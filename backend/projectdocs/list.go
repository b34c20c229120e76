package projectdocs

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"baton/backend/jsonobject"
	"baton/backend/workflow"
)

const (
	maxListBytes = 256 << 10
	maxListed    = 200
)

// List is what doc.json says.
type List struct {
	Files   []string `json:"files"`
	Budgets Budgets  `json:"budgets"`
	Version string   `json:"version"` // of the file that it was read from; empty if there is none
}

// budgetKey ties a key of doc.json's budgets to its value.
type budgetKey struct {
	name  string
	value *int
	most  int
}

func (b *Budgets) keys() []budgetKey {
	return []budgetKey{{"fileKB", &b.FileKB, MaxFileKB}, {"totalKB", &b.TotalKB, MaxTotalKB}}
}

func (l *List) checkLimits() error {
	for _, key := range l.Budgets.keys() {
		if *key.value < 0 || *key.value > key.most {
			return fmt.Errorf("the budget %s must be from 1 to %d, or left out", key.name, key.most)
		}
	}
	if len(l.Files) > maxListed {
		return errors.New(tooMany().Message)
	}
	return nil
}

// listFile is doc.json as it is on disk.
type listFile struct {
	name    string // where links to it end
	mode    fs.FileMode
	version string
	members jsonobject.Object
}

func (p project) readList() (listFile, *Remark) {
	file := listFile{name: ListPath, mode: 0o644}
	if _, _, err := p.locate(trellisDir); errors.Is(err, errOutside) {
		return file, unreadable(trellisDir, err)
	}
	name, info, err := p.locate(ListPath)
	if _, dangling := p.root.Readlink(ListPath); absent(err) && dangling != nil {
		return file, nil
	}
	var data []byte
	if err == nil {
		data, err = p.read(name, info, maxListBytes+1)
	}
	if err == nil && len(data) > maxListBytes {
		err = fmt.Errorf("it is over %d KB", maxListBytes>>10)
	}
	if err = cmp.Or(err, workflow.CheckDepth(data)); err != nil {
		return file, unreadable(ListPath, err)
	}
	file.name, file.mode, file.version = name, info.Mode().Perm(), fmt.Sprintf("%x", sha256.Sum256(data))
	err = json.Unmarshal(data, &file.members)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line := 1 + bytes.Count(data[:min(int(syntax.ByteOffset), len(data))], []byte("\n"))
		return file, &Remark{"syntax", fmt.Sprintf("%s is not valid JSON at line %d: %v. Mend it in a text editor.", ListPath, line, syntax.Err)}
	}
	if err != nil {
		return file, noFiles()
	}
	return file, nil
}

func unreadable(name string, err error) *Remark {
	return &Remark{"unreadable", fmt.Sprintf("%s cannot be read: %v.", name, cause(err))}
}

func noFiles() *Remark {
	return &Remark{"no_files", ListPath + ` lists no files. Write it as {"files": ["docs/rules.md"]}, or delete it to use ` + SpecDir + "."}
}

func tooMany() *Remark {
	return &Remark{"too_many", fmt.Sprintf("%s may list at most %d files. List an index of the rest instead.", ListPath, maxListed)}
}

// decode fills in as much of a list as the file gives.
func (f listFile) decode(list *List) (remarks []Remark, fault *Remark) {
	var budgets jsonobject.Object
	if value := f.members.Get("budgets"); value != nil && value.Kind() != 'n' && json.Unmarshal(value, &budgets) != nil {
		remarks = append(remarks, ignored("budgets"))
	}
	remarks = slices.Concat(remarks, misspelt(f.members, "files", "budgets"), misspelt(budgets, "fileKB", "totalKB"))
	for _, key := range list.Budgets.keys() {
		value := budgets.Get(key.name)
		if value == nil || value.Kind() == 'n' {
			continue
		}
		var number float64
		if json.Unmarshal(value, &number) != nil || number <= 0 {
			remarks = append(remarks, ignored(key.name))
			continue
		}
		if *key.value = int(min(max(number, 1), float64(key.most))); float64(*key.value) != number {
			remarks = append(remarks, Remark{"clamped", fmt.Sprintf(
				"%s in %s counts as %d: it must be a whole number from 1 to %d.", key.name, ListPath, *key.value, key.most)})
		}
	}
	var files []string
	switch err := json.Unmarshal(f.members.Get("files"), &files); {
	case err != nil || len(files) == 0:
		return remarks, noFiles()
	case len(files) > maxListed:
		return remarks, tooMany()
	}
	list.Files = files
	return remarks, nil
}

func ignored(key string) Remark {
	return Remark{"ignored", fmt.Sprintf(`%s in %s has no effect. Budgets are numbers above 0, as in "budgets": {"fileKB": 8, "totalKB": 32}.`, key, ListPath)}
}

// misspelt remarks on keys that are nearly one of those wanted, which is itself absent.
func misspelt(o jsonobject.Object, wanted ...string) (remarks []Remark) {
	for _, m := range o {
		if meant := workflow.Suggest(m.Name, wanted); meant != "" && o.Get(meant) == nil {
			remarks = append(remarks, Remark{"misspelt", fmt.Sprintf("%q in %s has no effect. Did you mean %q?", m.Name, ListPath, meant)})
		}
	}
	return remarks
}
