package branch

import (
	"context"
	"crypto/sha1" //nolint:gosec // it is how git names content
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"baton/backend/workspace/git"
)

// Tree is the files of a commit: their object ids, by path.
type Tree map[string]string

// HeadTree lists the committed files under dir, relative to it.
func HeadTree(ctx context.Context, program *git.Program, dir string) (Tree, error) {
	head, err := Head(ctx, program, dir)
	if err != nil || head == "" {
		return Tree{}, err
	}
	listing, err := git.Call{Program: program, Dir: dir}.Output(ctx, "ls-tree", "-r", "-z", head)
	tree := Tree{}
	for _, entry := range git.Fields(listing) {
		about, path, _ := strings.Cut(entry, "\t")
		tree[path] = about[strings.LastIndexByte(about, ' ')+1:]
	}
	return tree, err
}

// Has reports whether there is a file at path.
func (t Tree) Has(path string) bool { return t[path] != "" }

// Holds reports whether the file at path has this content, with or without git's change of line ends.
func (t Tree) Holds(path, content string) bool {
	is := func(content string) bool {
		digest := sha1.New() //nolint:gosec // it is how git names content
		if len(t[path]) == hex.EncodedLen(sha256.Size) {
			digest = sha256.New()
		}
		_, _ = fmt.Fprintf(digest, "blob %d\x00%s", len(content), content) // a hash takes any write
		return hex.EncodeToString(digest.Sum(nil)) == t[path]
	}
	return is(content) || is(strings.ReplaceAll(content, "\r\n", "\n"))
}
