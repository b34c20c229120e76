package projectdocs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// leastRoom is the fewest bytes of the total for which a document is still begun.
const leastRoom = 512

// Status says how much of a document an agent gets, or why it gets none.
type Status string

// The statuses. Those from Unreadable on keep a list from being saved.
const (
	Full       Status = "full"
	Truncated  Status = "truncated"
	OverBudget Status = "over-budget"
	Named      Status = "named" // found under spec/, so only its path is given

	Unreadable  Status = "unreadable"
	Empty       Status = "empty"
	NotMarkdown Status = "not-markdown"
	Outside     Status = "outside"
	Missing     Status = "missing"
	Duplicate   Status = "duplicate"
)

// Document is one entry of a Set.
type Document struct {
	Path   string `json:"path"`
	Status Status `json:"status"`
	Size   int64  `json:"size"` // on disk
	Text   string `json:"text"` // as much as an agent gets
}

// Faulty reports whether the entry itself is wrong, whatever the budgets.
func (d Document) Faulty() bool {
	return !slices.Contains([]Status{Full, Truncated, OverBudget, Named}, d.Status)
}

// Verdict says in words what became of a document. It follows the document's path.
func (d Document) Verdict() string {
	return map[Status]string{
		Full:        "is given in full",
		Truncated:   fmt.Sprintf("is cut by the budget after %d of its %d bytes", len(d.Text), d.Size),
		OverBudget:  "is left out, as the total budget is spent",
		Named:       "is given by its path",
		Unreadable:  "cannot be read as UTF-8 or UTF-16 text",
		Empty:       "is an empty path",
		NotMarkdown: "is not a file whose name ends in .md",
		Outside:     "is absolute, goes through .. or leads outside the project",
		Missing:     "does not exist",
		Duplicate:   "is listed twice",
	}[d.Status]
}

// spend gives each listed file, in order, the smaller of the file budget and what is left of the total.
func (p project) spend(list List, settings Budgets) Set {
	set := Set{Source: Listed, Documents: make([]Document, len(list.Files)), Budgets: list.Budgets.or(Inherited(settings)), Remarks: []Remark{}}
	var seen []fs.FileInfo
	for i, entry := range list.Files {
		d := &set.Documents[i]
		name, info := p.find(entry, d)
		left := set.Budgets.TotalKB<<10 - set.Used
		switch {
		case info == nil:
			continue
		case slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }):
			d.Status = Duplicate
		case left < leastRoom:
			d.Status = OverBudget
		default:
			d.Text, d.Status = p.excerpt(name, info, min(set.Budgets.FileKB<<10, left))
		}
		d.Size, seen = info.Size(), append(seen, info)
		set.Used += len(d.Text)
	}
	return set
}

// find sets a document's path and, if the entry names no Markdown file of the project, its status.
func (p project) find(entry string, d *Document) (string, fs.FileInfo) {
	d.Path = strings.ReplaceAll(strings.TrimSpace(entry), `\`, "/")
	hasDrive := strings.Index(d.Path, ":/") == 1 // on any system, since teammates share the list
	switch {
	case d.Path == "":
		d.Status = Empty
	case hasDrive || !filepath.IsLocal(d.Path) || slices.Contains(strings.Split(d.Path, "/"), ".."):
		d.Status = Outside
	case !isMarkdown(d.Path):
		d.Status = NotMarkdown
	}
	if d.Status != "" {
		return "", nil
	}
	d.Path = path.Clean(d.Path)
	name, info, err := p.locate(d.Path)
	switch {
	case errors.Is(err, errOutside):
		d.Status = Outside
	case absent(err):
		d.Status = Missing
	case err != nil:
		d.Status = Unreadable
	case !info.Mode().IsRegular() || !isMarkdown(name): // a link named rules.md must not send .env to a model
		d.Status = NotMarkdown
	default:
		return name, info
	}
	return "", nil
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

func (p project) excerpt(name string, info fs.FileInfo, room int) (string, Status) {
	data, err := p.read(name, info, 2*(room+utf8.UTFMax)) // enough, even if every line end shrinks
	text, status := strings.ReplaceAll(string(data), "\r\n", "\n"), Full
	if len(text) > room {
		text, status = cut(text, room), Truncated
	}
	if err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return "", Unreadable
	}
	return text, status
}

// cut shortens a text to whole characters, and to whole lines if that keeps at least half.
func cut(text string, room int) string {
	for room > 0 && !utf8.RuneStart(text[room]) {
		room--
	}
	if end := strings.LastIndexByte(text[:room], '\n') + 1; 2*end >= room {
		room = end
	}
	return text[:room]
}
