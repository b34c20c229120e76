package edit_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/workflow"
	"baton/backend/workflow/edit"
)

func TestCarry(t *testing.T) {
	for name, c := range map[string]struct{ file, before, after, want string }{
		"what neither sketch has stays":            {`{access: read, role: a}`, `{role: a}`, `{role: b}`, `{access: read, role: b}`},
		"what the sketches agree on is the file's": {`{routing: agent}`, `{routing: human}`, `{routing: human, role: b}`, `{routing: agent, role: b}`},
		"a changed value wins over the file's":     {`{retries: 2}`, `{retries: 0}`, `{retries: 5}`, `{retries: 5}`},
		"a new term joins the contract":            {`{contract: {files: [a]}}`, `{}`, `{contract: {sections: [A]}}`, `{contract: {files: [a], sections: [A]}}`},
		"the last known term leaves the others":    {`{contract: {files: [a], sections: [A]}}`, `{contract: {sections: [A]}}`, `{}`, `{contract: {files: [a]}}`},
	} {
		t.Run(name, func(t *testing.T) {
			file := func(node string) []byte { return []byte("nodes:\n  it: " + node + "\n") }
			carried, err := edit.Carry(file(c.file), file(c.before), file(c.after))
			require.NoError(t, err)
			got, _ := workflow.Values(carried)
			want, _ := workflow.Values(file(c.want))
			require.JSONEq(t, string(want), string(got))
		})
	}
}
