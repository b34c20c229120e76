package workspace

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWalkRefusesATreeWithTooManyEntries(t *testing.T) {
	root := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(root, "a", "b", "c"), 0o700))
	assert.NoError(t, (&walker{root: root, room: 3}).walk(t.Context(), ""))
	assert.ErrorIs(t, (&walker{root: root, room: 2}).walk(t.Context(), ""), ErrTooLarge)
}
