// Package projectdocs owns the documents that every agent in a project is given: the files that
// .trellis/doc.json lists or, without it, the names of those under .trellis/spec. It reads nothing
// outside the project, and reports whatever it leaves out.
package projectdocs

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// Where a project keeps them.
const (
	ListPath = trellisDir + "/doc.json"
	SpecDir  = trellisDir + "/spec"

	trellisDir = ".trellis"
)

// Budgets are in units of 1,024 bytes. Zero inherits.
type Budgets struct {
	FileKB  int `json:"file_kb"  yaml:"file_kb,omitempty"`
	TotalKB int `json:"total_kb" yaml:"total_kb,omitempty"`
}

// The budgets that hold when nothing names one, and the most that can be named.
const (
	DefaultFileKB, DefaultTotalKB = 8, 32
	MaxFileKB, MaxTotalKB         = 128, 512
)

// Inherited returns what holds, under these settings, where doc.json names no budget.
func Inherited(settings Budgets) Budgets { return settings.or(Budgets{DefaultFileKB, DefaultTotalKB}) }

func (b Budgets) or(other Budgets) Budgets {
	return Budgets{cmp.Or(b.FileKB, other.FileKB), cmp.Or(b.TotalKB, other.TotalKB)}
}

// Source says where a Set comes from.
type Source string

// The sources. A broken doc.json gives no documents, and no fallback.
const (
	None   Source = "none"
	Listed Source = "list"
	Spec   Source = "spec"
	Broken Source = "broken"
)

// Set is what a project's agents are given.
type Set struct {
	Source    Source     `json:"source"`
	Documents []Document `json:"documents"`
	Budgets   Budgets    `json:"budgets"` // in force
	Used      int        `json:"used"`    // bytes
	Remarks   []Remark   `json:"remarks"` // of a broken set, the first says why
}

// Shortfalls lists the documents of which an agent gets less than was asked for.
func (s Set) Shortfalls() []Document {
	return slices.DeleteFunc(slices.Clone(s.Documents), func(d Document) bool {
		return d.Status == Full || d.Status == Named || d.Status == Duplicate
	})
}

// Remark is something amiss that concerns no single document.
type Remark struct {
	Code    string `json:"code"`
	Message string `json:"message"` // the cause, then the remedy
}

// Present reports whether a project may have documents. It costs one system call.
func Present(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, trellisDir))
	return !absent(err)
}

func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

// Load reads a project's documents as they are now, and the list that names them. It fails only if
// the folder cannot be opened: what is wrong inside it is part of the Set.
func Load(dir string, settings Budgets) (Set, List, error) {
	p, err := open(dir)
	if err != nil {
		return Set{}, List{}, err
	}
	defer p.close()
	set := Set{Documents: []Document{}, Budgets: Inherited(settings), Remarks: []Remark{}}
	file, fault := p.readList()
	list := List{Files: []string{}, Version: file.version}
	if fault == nil && file.version == "" {
		return p.fallBack(set), list, nil
	}
	var remarks []Remark
	if fault == nil {
		remarks, fault = file.decode(&list)
	}
	if fault != nil {
		set.Source, set.Remarks = Broken, []Remark{*fault}
		return set, list, nil
	}
	set = p.spend(list, settings)
	set.Remarks = append(set.Remarks, remarks...)
	return set, list, nil
}

// Preview returns what a list would give if it were saved.
func Preview(dir string, list List, settings Budgets) (Set, error) {
	if err := list.checkLimits(); err != nil {
		return Set{}, err
	}
	p, err := open(dir)
	if err != nil {
		return Set{}, err
	}
	defer p.close()
	return p.spend(list, settings), nil
}
