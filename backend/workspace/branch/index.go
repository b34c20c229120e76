package branch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"baton/backend/workspace/git"
	"baton/backend/workspace/merge"
)

// feed gives a call records that each end in a NUL.
func feed(call git.Call, records []string) git.Call {
	call.Stdin = strings.NewReader(strings.Join(append(slices.Clone(records), ""), "\x00"))
	return call
}

// withIndexCopy lends use a call on a copy of a work tree's index.
func withIndexCopy(call git.Call, use func(git.Call) error) error {
	return merge.Repo{Git: call}.WithIndex(func(scratch git.Call) error {
		index := filepath.Join(call.GitDir, "index")
		info, err := os.Stat(index)
		if err == nil {
			var content []byte
			content, err = os.ReadFile(index)
			// By the index's own time, git knows which files were written too late for it to tell.
			err = errors.Join(err, os.WriteFile(scratch.Index, content, 0o600), os.Chtimes(scratch.Index, info.ModTime(), info.ModTime()))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("copy the index: %w", err)
		}
		scratch.Config = append(scratch.Config, "core.safecrlf=false")
		return use(scratch)
	})
}

// stage adds to an index the new files, and the changes to those wanted of the files that it tracks.
// It returns the tree. Unlike git add, it runs no git in a submodule.
func stage(ctx context.Context, index git.Call, added []string, wanted func(path string) bool) (string, error) {
	output, err := index.Output(ctx, "diff-files", "-z", "--no-renames", "--name-status")
	if err != nil {
		return "", err
	}
	var gone []string
	for record := range slices.Chunk(git.Fields(output), 2) {
		if path := record[1]; wanted(path) && record[0] == "D" {
			gone = append(gone, path)
		} else if wanted(path) {
			added = append(added, path)
		}
	}
	if len(gone) > 0 {
		err = feed(index, gone).Run(ctx, "update-index", "--force-remove", "-z", "--stdin")
	}
	if len(added) > 0 && err == nil {
		err = feed(index, added).Run(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	}
	if err != nil {
		return "", err
	}
	return index.Text(ctx, "write-tree")
}

// capture returns the tree of all that is in the worktree and not ignored, as git would commit it.
func (b *Branch) capture(ctx context.Context) (tree string, err error) {
	err = withIndexCopy(b.worktree(), func(index git.Call) error {
		for entered := map[string]bool{}; ; {
			output, err := index.Output(ctx, "ls-files", "-z", "--others", "--exclude-standard")
			if err != nil {
				return err
			}
			// Git enters a nested repository only if the index has a file there. Staging drops it again.
			var added, placeholders []string
			for _, path := range git.Fields(output) {
				if !strings.HasSuffix(path, "/") {
					added = append(added, path)
				} else if !entered[path] {
					entered[path], placeholders = true, append(placeholders, "100644 "+b.state.Tip+"\t"+path+".baton-placeholder")
				}
			}
			if len(placeholders) == 0 {
				tree, err = stage(ctx, index, added, func(string) bool { return true })
				return err
			}
			if err := feed(index, placeholders).Run(ctx, "update-index", "-z", "--index-info"); err != nil {
				return err
			}
		}
	})
	if err != nil {
		return "", fmt.Errorf("read the worktree: %w", err)
	}
	return tree, nil
}
