// Package snapshot records the state of a working directory, compares two records and brings one back.
//
// A snapshot whose ID was returned survives a crash, and stays until all its owners are forgotten.
// Nothing is written to the user's .git, or needed from its objects. A restore first keeps what it
// replaces, and leaves alone whatever it cannot keep.
//
// Each project has a bare git repository in the Vault, and a snapshot is a commit there without a
// parent. Its tree holds the files byte for byte. A file that is not stored is a gitlink whose id is
// made of its size and time. Its message lists what existed but was not looked at, such as ignored
// folders, which is how "ignored" is told from "absent". The package walks the folder itself, since
// git's index can neither enter nested repositories nor leave out large files.
package snapshot

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"baton/backend/workspace"
	"baton/backend/workspace/git"
)

// ErrNoGit is Project's error when git is missing, broken or too old.
var ErrNoGit = git.ErrNotFound

// ID names a snapshot. Git takes it as a commit or a tree.
type ID = string

// Vault holds the snapshots of all projects. Any number of goroutines and processes may share one.
type Vault struct {
	dir string
	own []string
	env func() []string
}

// NewVault returns the Vault in dir. It does no I/O. The own directories are never captured as part
// of a project, though a project may lie inside one. Git is found and run in env.
func NewVault(dir string, own []string, env func() []string) *Vault {
	return &Vault{dir: dir, own: append(slices.Clone(own), dir), env: env}
}

// ownWithin returns those of Baton's directories that lie in dir.
func (v *Vault) ownWithin(dir string) unseenPaths {
	var within unseenPaths
	dir, _ = workspace.Resolve(dir)
	for _, own := range v.own {
		own, _ = workspace.Resolve(own)
		if inside, ok := workspace.Within(dir, own); own != "" && ok {
			within = append(within, filepath.ToSlash(inside)+"/")
		}
	}
	slices.Sort(within)
	return within
}

// Project is a folder together with the store of its snapshots. It remembers what it has compared, so
// it is meant to last for one piece of work.
type Project struct {
	vault  *Vault
	store  store
	git    git.Call // on the store
	origin string   // the folder whose repository gives the ignore rules
	dir    string
	diffs  *sync.Map // what git has said of two trees, which never changes
}

// Project returns the project in dir.
func (v *Vault) Project(dir string) (*Project, error) {
	dir, err := workspace.Resolve(dir)
	if err != nil {
		return nil, err
	}
	program, err := git.Find(v.env())
	if err != nil {
		return nil, err
	}
	s := store(filepath.Join(v.dir, fileName(dir)+storeSuffix))
	return &Project{vault: v, store: s, git: s.call(program), origin: dir, dir: dir, diffs: &sync.Map{}}, nil
}

// At returns the project as found in a copy of it: the store and the ignore rules are the same.
func (p *Project) At(dir string) *Project {
	elsewhere := *p
	elsewhere.dir = dir
	return &elsewhere
}

// Dir returns the folder that Take reads and Write changes.
func (p *Project) Dir() string { return p.dir }

// Git lends use a call on the project's store. Objects that it makes last until it returns, and
// beyond that if it passes their tree to Keep.
func (p *Project) Git(ctx context.Context, use func(git.Call) error) error {
	release, err := p.store.share(ctx)
	if err != nil {
		return err
	}
	defer release()
	return use(p.git)
}

// Keep makes a snapshot of a tree in the store.
func (p *Project) Keep(ctx context.Context, owner, tree string) (id ID, err error) {
	err = p.Git(ctx, func(store git.Call) error {
		kept, err := commit(ctx, store, tree, nil, func(*edit) error { return nil })
		if err != nil {
			return err
		}
		id = kept.ID
		return p.store.own(owner, id)
	})
	return id, err
}

// Size returns the bytes that all snapshots take.
func (v *Vault) Size() (int64, error) {
	var size int64
	err := filepath.WalkDir(v.dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var info fs.FileInfo
			if info, err = entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return unlessMissing(err)
	})
	return size, err
}

// fileName turns any text into a name that every file system takes.
func fileName(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:12])
}

// list returns the names in a folder, which need not exist.
func list(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, unlessMissing(err)
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
