package snapshot

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"baton/backend/workspace/git"
)

const (
	// untidyMark is in a store from when an owner is forgotten until its space has been freed.
	untidyMark = "untidy"
	// removedSuffix ends the name of a store that is being removed.
	removedSuffix = ".removed"
	// maxPackFiles allows some twenty packs. A snapshot in which much has changed adds one.
	maxPackFiles = 60
)

// Inherit makes heir an owner of every snapshot that parent has now.
func (v *Vault) Inherit(heir, parent string) error {
	return v.eachStore(func(s store) error {
		if ids, err := s.keptBy(fileName(parent)); len(ids) == 0 {
			return err
		}
		release, err := s.share(context.Background())
		if err != nil {
			return err
		}
		defer release()
		ids, err := s.keptBy(fileName(parent)) // it may have been forgotten meanwhile
		if len(ids) == 0 {
			return err
		}
		return s.own(heir, ids...)
	})
}

// Forget drops the owners, and frees the space of the snapshots that no one else keeps. It waits
// for whatever is using their projects' stores.
func (v *Vault) Forget(ctx context.Context, owners ...string) error {
	return v.eachStore(func(s store) error {
		var files []string
		for _, owner := range owners {
			if file := s.path("owners", fileName(owner)); exists(file) {
				files = append(files, file)
			}
		}
		lock := s.lock()
		defer lock.Close()
		if len(files) > 0 {
			if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
				return err
			}
		} else if alone, _ := lock.TryLock(); !alone {
			return nil
		}
		for _, file := range files {
			if err := unlessMissing(os.Rename(file, s.path(untidyMark))); err != nil {
				return err
			}
		}
		return v.tidy(ctx, s)
	})
}

func (v *Vault) eachStore(do func(store) error) error {
	names, err := list(v.dir)
	for _, name := range names {
		if name = strings.TrimSuffix(name, removedSuffix); strings.HasSuffix(name, storeSuffix) {
			err = errors.Join(err, do(store(filepath.Join(v.dir, name))))
		}
	}
	return err
}

// tidyIfDue removes what an interrupted snapshot left, and joins small packs before their number
// slows git. It does nothing while the store is in use. If it fails, a later Take tries again.
func (p *Project) tidyIfDue(ctx context.Context) {
	packFiles, _ := list(p.store.path("objects/pack"))
	crowded := len(packFiles) > maxPackFiles
	if !crowded && len(p.store.leftovers()) == 0 {
		return
	}
	lock := p.store.lock()
	defer lock.Close()
	if alone, _ := lock.TryLock(); alone && p.vault.tidy(ctx, p.store) == nil && crowded {
		_ = p.git.Run(ctx, "repack", "--geometric=2", "-d", "-q", "--window=0")
	}
}

// leftovers returns the files that exist only while a snapshot is being written.
func (s store) leftovers() []string {
	var found []string
	for dir, patterns := range map[string][]string{
		".":            {"fast_import_crash_*"},
		"scratch":      {"*"},
		"objects":      {"tmp_*"},
		"objects/pack": {"tmp_*", ".tmp-*", "*.keep"},
	} {
		names, _ := list(s.path(dir))
		for _, name := range names {
			if slices.ContainsFunc(patterns, func(pattern string) bool { ok, _ := filepath.Match(pattern, name); return ok }) {
				found = append(found, s.path(dir, name))
			}
		}
	}
	return found
}

// tidy removes all that no owner needs. The caller holds the store's lock alone.
func (v *Vault) tidy(ctx context.Context, s store) error {
	owners, err := list(s.path("owners"))
	if err != nil {
		return err
	}
	if len(owners) == 0 {
		return s.remove()
	}
	for _, path := range s.leftovers() {
		// A git whose input broke off still stores what it had been given, and leaves this report.
		if strings.HasPrefix(filepath.Base(path), "fast_import_crash_") {
			err = errors.Join(err, os.Rename(path, s.path(untidyMark)))
		}
		err = errors.Join(err, os.RemoveAll(path))
	}
	if err != nil || !exists(s.path(untidyMark)) {
		return err
	}
	program, err := git.Find(v.env())
	if err == nil {
		err = s.collect(ctx, s.call(program), owners)
	}
	if err != nil {
		return fmt.Errorf("free the space of old snapshots: %w", err)
	}
	return os.Remove(s.path(untidyMark))
}

// remove renames the store first, so that a crash cannot leave half of it in use.
func (s store) remove() error {
	removed := string(s) + removedSuffix
	return errors.Join(os.RemoveAll(removed), unlessMissing(os.Rename(string(s), removed)), os.RemoveAll(removed))
}

// collect drops every object that the owners' snapshots do not hold.
func (s store) collect(ctx context.Context, call git.Call, owners []string) error {
	kept := map[ID]bool{}
	for _, owner := range owners {
		ids, err := s.keptBy(owner)
		if err != nil {
			return err
		}
		for _, id := range ids {
			kept[id] = true
		}
	}
	indexes, err := list(s.path("indexes"))
	for _, name := range indexes {
		if path := s.path("indexes", name); !kept[indexedSnapshot(path)] {
			err = errors.Join(err, os.Remove(path))
		}
	}
	if err != nil {
		return err
	}

	// Git has these refs only for now: every other call would be slower for each of them.
	var refs strings.Builder
	for _, id := range slices.Sorted(maps.Keys(kept)) {
		fmt.Fprintf(&refs, "%s refs/kept/%[1]s\n", id)
	}
	defer os.Remove(s.path("packed-refs"))
	if err := os.WriteFile(s.path("packed-refs"), []byte(refs.String()), 0o600); err != nil {
		return err
	}
	// Pruning needs no room on the disk, and makes some for the new pack.
	if err := call.Run(ctx, "prune", "--expire=now"); err != nil {
		return err
	}
	return call.Run(ctx, "repack", "-a", "-d", "-q", "--window=0")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
