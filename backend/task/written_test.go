package task_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/task"
)

func TestAFileWrittenJustBeforeACrashIsNobodysEdit(t *testing.T) {
	project, folder := t.TempDir(), task.Folder{Slug: "feat-01-02-greet"}
	stored := task.Adopt("id", project, folder)
	require.NoError(t, stored.Overwrite())
	stored.Written = task.Written(filepath.Join(t.TempDir(), "written"))
	require.True(t, task.IsFile(folder.Path()+"/.tmp-task.json123"), "a snapshot that catches it is no node's change")
	halfWritten := filepath.Join(project, folder.Path(), ".tmp-task.json123")
	require.NoError(t, os.WriteFile(halfWritten, nil, 0o600))

	crashed := stored
	crashed.Status = task.Completed
	require.NoError(t, crashed.WriteFile())
	require.NoFileExists(t, halfWritten)

	recovered := stored
	recovered.ReadFile()
	require.Nil(t, recovered.Edited)
	require.Equal(t, task.Planning, recovered.Status)

	stored.Written.Clear()
	stored.ReadFile()
	require.NotNil(t, stored.Edited)
}
