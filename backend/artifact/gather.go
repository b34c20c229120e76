package artifact

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"unicode/utf8"
)

// The most that one captured artifact may hold.
const (
	MaxFiles = 10_000 // and as many folders
	MaxBytes = 1 << 30
)

// source is a file that is about to be captured.
type source struct {
	path       string // on disk
	name       string // in the artifact
	size       int64
	executable bool
}

// gathering lists what a capture would copy, without reading any of it.
type gathering struct {
	sources []source
	folders int
	bytes   int64
}

func gather(paths []string) (*gathering, error) {
	if len(paths) == 0 || slices.Contains(paths, "") {
		return nil, errors.New("name a file or a folder to take")
	}
	found := &gathering{}
	named := map[string]string{}
	for _, given := range paths {
		absolute, err := filepath.Abs(given)
		if err != nil {
			return nil, unreadable(given, err)
		}
		name := filepath.Base(absolute)
		if other, taken := named[name]; taken {
			return nil, fmt.Errorf("%s and %s have the same name; rename one, or give a folder that holds both", other, given)
		}
		named[name] = given

		target, err := filepath.EvalSymlinks(absolute)
		if err != nil {
			return nil, unreadable(given, err)
		}
		if info, err := os.Stat(target); err == nil && info.IsDir() && len(paths) == 1 {
			name = ""
		}
		if err := found.add(target, name, nil); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// add takes the file, folder or link at a path. trail is the folders that led to it, outermost
// first and with their links resolved.
func (g *gathering) add(at, name string, trail []string) error {
	info, err := os.Lstat(at)
	switch {
	case err != nil:
		return unreadable(at, err)
	case !utf8.ValidString(name):
		return fmt.Errorf("the name of %q is not UTF-8; rename it", at)
	case info.Mode()&fs.ModeSymlink != 0:
		return g.addLink(at, name, trail)
	case info.IsDir():
		return g.addFolder(at, name, trail)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is a socket, pipe or device, which cannot be stored; remove it, or name the files you need", at)
	}
	g.sources = append(g.sources, source{path: at, name: name, size: info.Size(), executable: info.Mode()&0o111 != 0})
	g.bytes += info.Size()
	return g.withinLimits(at)
}

func (g *gathering) addFolder(at, name string, trail []string) error {
	g.folders++
	if err := g.withinLimits(at); err != nil {
		return err
	}
	entries, err := os.ReadDir(at)
	if err != nil {
		return unreadable(at, err)
	}
	trail = append(trail, at)
	for _, entry := range entries {
		if entry.Name() == ".git" {
			continue
		}
		if err := g.add(filepath.Join(at, entry.Name()), path.Join(name, entry.Name()), trail); err != nil {
			return err
		}
	}
	return nil
}

func (g *gathering) addLink(at, name string, trail []string) error {
	refuse := func(why string) error {
		return fmt.Errorf("the link %s %s; remove it, or name the files you need", at, why)
	}
	target, err := filepath.EvalSymlinks(at)
	if err != nil {
		return refuse("leads nowhere")
	}
	if relative, err := filepath.Rel(trail[0], target); err != nil || !filepath.IsLocal(relative) {
		return refuse("leads outside " + trail[0])
	}
	if slices.Contains(trail, target) {
		return refuse("leads back to a folder that holds it")
	}
	return g.add(target, name, trail)
}

func (g *gathering) withinLimits(at string) error {
	switch {
	case len(g.sources) > MaxFiles || g.folders > MaxFiles:
		return fmt.Errorf("an artifact holds at most %d files, and %s goes past that; choose fewer", MaxFiles, at)
	case g.bytes > MaxBytes:
		return fmt.Errorf("an artifact holds at most %d GiB, and %s goes past that; choose less", MaxBytes>>30, at)
	}
	return nil
}

func unreadable(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("cannot read %s: %w", path, err)
}
