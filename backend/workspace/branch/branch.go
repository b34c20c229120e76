// Package branch runs an execution on a git branch of its own, in a worktree under Baton's data directory.
//
// Only Merge touches the user's branch, index or files, and what they had not committed stays
// uncommitted. No call runs a hook, filter or driver. The state is on disk, so that any call can be
// repeated by a new process after a crash. Calls on one branch must take turns.
package branch

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"baton/backend/atomicfile"
	"baton/backend/workspace/git"
	"baton/backend/workspace/snapshot"
)

// Branch is an execution's branch and its worktree.
type Branch struct {
	program *git.Program
	project *snapshot.Project
	home    string
	state   state
}

type state struct {
	Owner, Name string
	Into        string   // the branch that it started from; empty if HEAD was detached
	Root        string   // of the user's work tree
	Subfolder   string   // where the project is in it
	UsersGitDir string   // of that work tree
	GitDir      string   // the worktree's, remembered since an agent can rewrite the .git file
	Filters     []string // required by the repository before any agent ran

	Tip       string // the commit that Create or the latest Commit left the branch at
	Seen      string // the tree of the worktree at that time; empty until Create is done
	Private   bool   // Seen holds something that must stay out of every commit
	Moving    bool   // the refs may not have reached Tip yet
	Filling   bool   // nor the files Seen
	Unchecked bool   // CatchUp has been called since MarkChecked

	Removed  bool
	Prepared bool
	Kept     snapshot.ID
}

// Name returns the branch's name.
func (b *Branch) Name() string { return b.state.Name }

// Into returns the branch that this one started from. It is empty if HEAD was detached.
func (b *Branch) Into() string { return b.state.Into }

// Tip returns the commit that Create or the latest Commit left the branch at.
func (b *Branch) Tip() string { return b.state.Tip }

// Kept returns the snapshot of Dir that Remove took.
func (b *Branch) Kept() snapshot.ID { return b.state.Kept }

// Removed reports whether Remove has got as far as deleting the worktree.
func (b *Branch) Removed() bool { return b.state.Removed }

// Dir returns the project's folder within the worktree.
func (b *Branch) Dir() string { return filepath.Join(b.root(), b.state.Subfolder) }

// root keeps the name of the user's folder, which some tools take for that of the project.
func (b *Branch) root() string { return filepath.Join(b.home, "at", filepath.Base(b.state.Root)) }

func (b *Branch) user() git.Call {
	return git.Call{Program: b.program, GitDir: b.state.UsersGitDir, WorkTree: b.state.Root}
}

func (b *Branch) worktree() git.Call {
	return git.Call{Program: b.program, GitDir: b.state.GitDir, WorkTree: b.root()}
}

func (b *Branch) ref() string { return heads + b.state.Name }

// seenRef keeps Seen from git gc.
func (b *Branch) seenRef() string {
	return fmt.Sprintf("refs/baton/%.8x", sha256.Sum256([]byte(b.home)))
}

func (b *Branch) statePath() string { return filepath.Join(b.home, "branch.json") }

func (b *Branch) load() error {
	saved, err := os.ReadFile(b.statePath())
	if err == nil {
		b.state = state{}
		err = json.Unmarshal(saved, &b.state)
	}
	if err != nil {
		return fmt.Errorf("read the state of the branch: %w", err)
	}
	return nil
}

func (b *Branch) save() error {
	saved, err := json.Marshal(b.state)
	if err == nil {
		err = atomicfile.Write(b.statePath(), saved, 0o600)
	}
	if err != nil {
		return fmt.Errorf("save the state of the branch: %w", err)
	}
	return nil
}

// Open returns the branch that Create made in home. If there is none, the error is fs.ErrNotExist.
func Open(program *git.Program, project *snapshot.Project, home string) (*Branch, error) {
	b := &Branch{program: program, project: project, home: filepath.Clean(home)}
	if err := b.load(); err != nil {
		return nil, err
	}
	return b, nil
}

// remember records that the worktree held the tree seen when the branch was at tip.
func (b *Branch) remember(ctx context.Context, tip, seen string) error {
	committed, err := b.user().Text(ctx, "rev-parse", tip+"^{tree}")
	if err == nil && seen != committed {
		err = b.user().Run(ctx, "update-ref", b.seenRef(), seen)
	}
	if err != nil {
		return err
	}
	b.state.Tip, b.state.Seen, b.state.Private = tip, seen, seen != committed
	return b.save()
}

// intact reports whether the worktree is there, and no link has taken its place.
func (b *Branch) intact() bool {
	for _, dir := range []string{filepath.Dir(b.root()), b.root()} {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
			return false
		}
	}
	return b.state.Seen != "" && !b.state.Removed
}

// Submodules lists the submodules under Dir, relative to it. No commit holds what is inside them.
func (b *Branch) Submodules(ctx context.Context) (paths []string, err error) {
	call := b.worktree()
	call.Dir = b.Dir()
	output, err := call.Output(ctx, "ls-files", "--stage", "-z")
	for _, record := range git.Fields(output) {
		if about, path, _ := strings.Cut(record, "\t"); strings.HasPrefix(about, "160000") {
			paths = append(paths, path)
		}
	}
	return paths, err
}
