package isolation

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"

	"baton/backend/workspace"
	"baton/backend/workspace/git"
)

// maxHops bounds a chain of links, as the kernel does.
const maxHops = 40

// cutLinks leaves no link in the copy through which a write could reach the user's files. Only an
// installer makes hard links: to its cache, with which the user's dependencies share them too.
func (c *Copy) cutLinks(installed bool) error {
	var links []string
	err := filepath.WalkDir(c.mirror(), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case os.IsPermission(err):
			return nil
		case err != nil:
			return err
		case entry.Type()&fs.ModeSymlink != 0:
			links = append(links, path)
		case installed && entry.Type().IsRegular():
			if info, err := entry.Info(); err == nil && hardLinked(path, info) {
				return unshare(path, info)
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("separate the copy from the project: %w", err)
	}
	return c.turnInward(links)
}

// unshare replaces a file with a copy of itself.
func unshare(path string, info fs.FileInfo) error {
	shared, err := os.Open(path)
	if err != nil {
		return err
	}
	own, err := os.CreateTemp(filepath.Dir(path), ".baton-")
	if err != nil {
		return errors.Join(err, shared.Close())
	}
	defer os.Remove(own.Name())
	if err := duplicate(own, shared, info); err != nil {
		return err
	}
	return robustio.Rename(own.Name(), path)
}

// usersFolders returns the places that nothing in the copy may lead to.
func (c *Copy) usersFolders() []string {
	folders := []string{c.project.Dir()}
	if repo, ok := git.Around(c.project.Dir()); ok {
		folders = append(folders, destination(repo.GitDir, maxHops), destination(repo.CommonDir, maxHops))
	}
	return folders
}

// turnInward points each link that leads into one of the user's folders, or to a folder above one,
// at the same place in the mirror.
func (c *Copy) turnInward(links []string) error {
	// Once the absolute links are turned, a link that merely leads through one needs no change.
	var absolute, relative []string
	for _, link := range links {
		if target, _ := os.Readlink(link); filepath.IsAbs(target) {
			absolute = append(absolute, link)
		} else {
			relative = append(relative, link)
		}
	}
	mirror, usersFolders := destination(c.mirror(), maxHops), c.usersFolders()
	for _, link := range slices.Concat(absolute, relative) {
		end := destination(link, maxHops)
		if _, inside := workspace.Within(mirror, end); inside || !slices.ContainsFunc(usersFolders, func(folder string) bool { return workspace.Nested(folder, end) }) {
			continue
		}
		target, err := filepath.Rel(filepath.Dir(link), c.mirrored(end))
		if err == nil {
			err = os.Remove(link)
		}
		if err == nil {
			err = os.Symlink(target, link)
		}
		if err != nil {
			return fmt.Errorf("point the link %s at the copy: %w", link, err)
		}
	}
	return nil
}

// destination returns where a write to path would land. Unlike filepath.EvalSymlinks it also follows
// a link to something that does not exist yet.
func destination(path string, hops int) string {
	volume := filepath.VolumeName(path)
	at := volume + string(filepath.Separator)
	parts := strings.Split(filepath.ToSlash(path[len(volume):]), "/")
	for i, part := range parts {
		next := filepath.Join(at, part)
		target, err := os.Readlink(next)
		if err != nil || hops == 0 {
			at = next
			continue
		}
		// Not filepath.Join, which would drop a ".." before the link ahead of it is followed.
		if !filepath.IsAbs(target) {
			target = at + "/" + target
		}
		return destination(strings.Join(append([]string{target}, parts[i+1:]...), "/"), hops-1)
	}
	return at
}
