package projectdocs

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// How far a folder is searched.
const (
	maxFound   = 40
	maxFolders = 24
	maxLevels  = 4
)

// fallBack names the files under spec/, for a project with no list.
func (p project) fallBack(set Set) Set {
	found, remarks := p.search(SpecDir, maxLevels)
	set.Source, set.Documents, set.Remarks = Spec, append(set.Documents, found...), append(set.Remarks, remarks...)
	if len(found)+len(remarks) == 0 {
		set.Source = None
	}
	return set
}

// Candidates lists the files that a person is likely to list: those under spec/, then those at the
// top of the project and under docs/.
func Candidates(dir string) ([]string, error) {
	p, err := open(dir)
	if err != nil {
		return nil, err
	}
	defer p.close()
	spec, _ := p.search(SpecDir, maxLevels)
	top, _ := p.search(".", 1)
	docs, _ := p.search("docs", maxLevels)
	paths := []string{}
	for _, d := range slices.Concat(spec, top, docs) {
		if !d.Faulty() {
			paths = append(paths, d.Path)
		}
	}
	return paths, nil
}

// search finds the Markdown files under a folder: nested index.md files first, then the shallower, then by name.
func (p project) search(top string, levels int) (found []Document, remarks []Remark) {
	depth := func(name string) int { return strings.Count(strings.TrimPrefix(name, top+"/"), "/") }
	folders, partial := []string{top}, false
	for i := 0; i < len(folders); i++ {
		entries, err := p.entries(folders[i])
		if err != nil && !absent(err) {
			remarks = append(remarks, *unreadable(folders[i], err))
		}
		for _, entry := range entries {
			name := path.Join(folders[i], entry.Name())
			switch {
			case strings.HasPrefix(entry.Name(), "."):
			case !entry.IsDir() && isMarkdown(name):
				var d Document
				if _, info := p.find(name, &d); info != nil {
					d.Status, d.Size = Named, info.Size()
				}
				found = append(found, d)
			case !entry.IsDir() && entry.Type() != fs.ModeSymlink:
			case len(folders) == maxFolders || depth(name)+1 == levels:
				partial = true
			default:
				folders = append(folders, name)
			}
		}
	}
	rank := func(d Document) int {
		if depth(d.Path) > 0 && strings.EqualFold(path.Base(d.Path), "index.md") {
			return depth(d.Path) - maxLevels
		}
		return depth(d.Path)
	}
	slices.SortFunc(found, func(a, b Document) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a.Path, b.Path)) })
	if partial || len(found) > maxFound {
		remarks = append(remarks, Remark{"partial", fmt.Sprintf(
			"%s holds more than is named here, which is at most %d files from %d folders and %d levels. List those that matter in %s.",
			top, maxFound, maxFolders, maxLevels, ListPath)})
	}
	return found[:min(len(found), maxFound)], remarks
}

func (p project) entries(folder string) ([]fs.DirEntry, error) {
	name, info, err := p.locate(folder)
	if err != nil || !info.IsDir() {
		return nil, err
	}
	return fs.ReadDir(p.root.FS(), filepath.ToSlash(name))
}
