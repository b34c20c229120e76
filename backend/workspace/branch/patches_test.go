//go:build unix

package branch

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPatchesAreTheBranchsOwnWork(t *testing.T) {
	r := setup(t, files{"a-b.txt": "one\n", "gone.txt": "old\n", "link": "text\n", "mine.txt": "mine\n"})
	r.write(r.dir, files{"mine.txt": "uncommitted\n"})
	dir := r.create(true)
	r.write(dir, files{"a-b.txt": "two\n", "a/说 明.md": "diff --git a/x b/x\n", "empty": "", "logo.bin": "\x00\x01"})
	r.sh(dir, "rm gone.txt link; ln -s a-b.txt link")
	r.commit()
	r.sh(r.dir, "echo later > later.txt; git add later.txt; git commit -qm Later")

	patches, err := r.branch().Patches(t.Context())
	require.NoError(t, err)
	shown := map[string]string{}
	for _, patch := range patches {
		if shown[patch.Path] = patch.Unified; !patch.Text {
			shown[patch.Path] = "binary"
		}
	}
	assert.Equal(t, map[string]string{
		"a-b.txt":  "--- \"a-b.txt\"\n+++ \"a-b.txt\"\n@@ -1 +1 @@\n-one\n+two\n",
		"a/说 明.md": "--- \"a/说 明.md\"\n+++ \"a/说 明.md\"\n@@ -0,0 +1 @@\n+diff --git a/x b/x\n",
		"empty":    "",
		"gone.txt": "--- \"gone.txt\"\n+++ \"gone.txt\"\n@@ -1 +0,0 @@\n-old\n",
		"link":     "--- \"link\"\n+++ \"link\"\n@@ -1 +0,0 @@\n-text\n@@ -0,0 +1 @@\n+a-b.txt\n\\ No newline at end of file\n",
		"logo.bin": "binary",
	}, shown)
}
