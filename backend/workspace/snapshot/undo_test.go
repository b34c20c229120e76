//go:build unix

package snapshot_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUndo(t *testing.T) {
	t.Run("brings back bytes, executable bits and links, and can itself be undone", func(t *testing.T) {
		f := setup(t, "run.sh", "gone/deep/file", "-rf", "中文 名.md", "line\nbreak", `quo"te\`, ":(top)x", "*", "was-file", "was-folder/file")
		f.write(".gitattributes", "* text eol=crlf ident filter=lfs\n")
		f.write("mixed.txt", "a\r\nb\n$Id$\x00")
		f.chmod("run.sh", 0o755)
		f.link("mixed.txt", "link")
		before := f.state(".")
		span := f.span(func() {
			for _, name := range []string{"mixed.txt", "-rf", "中文 名.md", "line\nbreak", `quo"te\`, ":(top)x", "*", "new/deep/file"} {
				f.write(name, "changed\n")
			}
			f.chmod("run.sh", 0o644)
			f.link("/nowhere", "link")
			f.remove("gone")
			f.remove("was-file")
			f.remove("was-folder")
			f.add("was-file/file", "was-folder")
		})
		after := f.state(".")
		assert.Len(t, f.changes(span), 15)

		restore := f.undo(span)
		assert.Equal(t, before, f.state("."))
		f.undo(restore)
		assert.Equal(t, after, f.state("."))
	})
}
