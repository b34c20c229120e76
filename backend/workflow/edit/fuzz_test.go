package edit_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/workflow"
	"baton/backend/workflow/edit"
)

// FuzzEdit holds that no edit gives the same bytes, and that whatever an edit gives can be read,
// edited again and undone.
func FuzzEdit(f *testing.F) {
	for _, file := range []string{handWritten, spreadJSON, flowYAML, anchored, variants["CRLF"](handWritten), strings.ToUpper(handWritten)} {
		f.Add([]byte(file), []byte(`[{"op":"set","node":"start","key":"review.timeout","value":"1h"},{"op":"rename_node","node":"start","to":"s"}]`))
		f.Add([]byte(file), []byte(`[{"op":"add_node","node":"n","value":{"type":"agent"},"at":{"x":1,"y":2}},{"op":"add_edge","from":"n","to":"end"},
			{"op":"bend","edge":"n->end","points":[{"x":3}]},{"op":"insert_node","node":"start","edge":"n->end"},{"op":"remove_edge","edge":"n->start"}]`))
		f.Add([]byte(file), []byte(`[{"op":"paste","text":"nodes: {a: {type: map}}"},{"op":"update","node":"a","value":{"over":"[1]"}},
			{"op":"move","node":"a","at":{}},{"op":"unset","node":"a","key":"over"},{"op":"remove_node","node":"end"}]`))
	}
	f.Fuzz(func(t *testing.T, file, written []byte) {
		same, err := edit.Apply(file, nil, presets)
		if err != nil {
			return
		}
		require.Equal(t, string(file), string(same.File))
		var ops []edit.Op
		_ = json.Unmarshal(written, &ops) // as many as can be read
		result, err := edit.Apply(file, ops, presets)
		if err != nil {
			return
		}
		_, err = workflow.Values(result.File)
		if _, before := workflow.Values(file); before == nil {
			require.NoError(t, err, "%s", result.File)
			_, err = edit.Apply(result.File, nil, presets)
			require.NoError(t, err, "%s", result.File)
		}
		require.Equal(t, string(file), string(edit.Between(file, result.File).Reversed().On(result.File)))
	})
}
