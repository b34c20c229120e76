package task_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/task"
)

// FuzzTaskFile holds that a task.json which is accepted says the same once Baton has written it
// again, and says exactly what was changed after a change.
func FuzzTaskFile(f *testing.F) {
	f.Add([]byte(`{"title": "Search", "status": "review", "owner": {"id": [1]}, "description": ""}`))
	f.Add([]byte("\ufeff{\"Title\": 7, \"Status\": \"Completed\",\r\n\"work\": {\"type\": \"issue\", \"mode\": \"fastforward\", \"stage\": \"fix\"}}"))
	f.Add([]byte(`{"status": "in_progress", "steps": [{"id": 1, "title": "a", "status": "blocked", "verify": true, "acceptance": ["b"]},
		{"id": "2", "title": "c", "verification": "human", "verified": true, "Verified": true, "verifiedBy": "Human", "command": "d"}]}`))
	f.Fuzz(func(t *testing.T, file []byte) {
		const slug = "feat-01-02-search"
		content, err := task.Parse(file, slug)
		if err != nil {
			return
		}
		for range 2 {
			file = content.Render(file)
			again, err := task.Parse(file, slug)
			require.NoError(t, err, "%s", file)
			require.Empty(t, content.Compare(again), "%s", file)
			content.Title, content.Description = "Another", ""
			for i := range content.Steps {
				step := &content.Steps[i]
				step.Status, step.BlockedReason, step.Verified, step.Command, step.Acceptance = task.Pending, "", false, "", nil
			}
		}
	})
}
