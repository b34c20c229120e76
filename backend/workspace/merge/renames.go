package merge

import (
	"context"
	"slices"

	"baton/backend/workspace/git"
)

// followRenames restates what one side did to a file, which the other renamed, under the new name.
func (r Repo) followRenames(ctx context.Context, ours, theirs Changes, allows func(string) bool) error {
	ourRenames, err := r.renames(ctx, ours, theirs)
	if err != nil {
		return err
	}
	theirRenames, err := r.renames(ctx, theirs, ours)
	if err != nil {
		return err
	}
	follow := func(mover, other Changes, from, to string) {
		if _, taken := other[to]; !taken {
			was := other[from]
			mover[to], other[to] = Change{was.Before, mover[to].After}, was
			other[from] = Change{Before: was.Before}
		}
	}
	for from, to := range ourRenames {
		if allows == nil || allows(to) {
			follow(ours, theirs, from, to)
		}
	}
	for from, to := range theirRenames {
		follow(theirs, ours, from, to)
	}
	return nil
}

// renames gives the new names of the files that mover renamed and the other side changed or deleted.
func (r Repo) renames(ctx context.Context, mover, other Changes) (map[string]string, error) {
	deleted, added := Files{}, Files{}
	contested := false
	for path, change := range mover {
		_, both := other[path]
		switch {
		case change.Before.IsFile() && !change.After.Exists():
			deleted[path], contested = change.Before, contested || both
		case change.After.IsFile() && !change.Before.Exists():
			added[path] = change.After
		}
	}
	renames := map[string]string{}
	if !contested || len(added) == 0 {
		return renames, nil
	}
	before, err := r.Edit(ctx, "", deleted)
	if err != nil {
		return nil, err
	}
	after, err := r.Edit(ctx, "", added)
	if err != nil {
		return nil, err
	}
	output, err := r.Git.Output(ctx, "diff-tree", "-r", "-z", "-M", "--no-rename-empty", "--diff-filter=R", "--name-status", before, after)
	if err != nil {
		return nil, err
	}
	for record := range slices.Chunk(git.Fields(output), 3) {
		if _, both := other[record[1]]; both {
			renames[record[1]] = record[2]
		}
	}
	return renames, nil
}
