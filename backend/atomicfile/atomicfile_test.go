package atomicfile_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/atomicfile"
)

func TestReplacesAFileThatIsBeingRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "task.json")
	require.NoError(t, atomicfile.Write(path, []byte("old"), 0o600))
	reader, err := os.Open(path)
	require.NoError(t, err)
	time.AfterFunc(100*time.Millisecond, func() { _ = reader.Close() })

	require.NoError(t, atomicfile.Write(path, []byte("new"), 0o600))

	content, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "new", string(content))
}
