package prompt

import (
	"bytes"
	"encoding/json"

	"baton/backend/workflow"
)

// CheckInput returns the JSON file that a check reads through BATON_INPUT. Each input is there
// whole: JSON as its value, text as a string, a node's changes as their paths, and anything else
// file-backed as its attachment's path.
func CheckInput(brief Brief) ([]byte, []Attachment) {
	files := newFolder(&brief)
	inputs := make(map[string]any, len(brief.Inputs))
	for _, input := range brief.Inputs {
		switch a := input.Artifact; {
		case a.Changes():
			inputs[input.Name] = a.Value()
		case !a.Kind.Textual():
			inputs[input.Name] = files.attach(input.Name, a, worthSharing(a, input.Sharers))
		case a.Kind == workflow.KindJSON && json.Valid([]byte(a.Text)):
			inputs[input.Name] = json.RawMessage(a.Text) // decoding it would round long numbers
		default:
			inputs[input.Name] = a.Text
		}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(map[string]any{"request": brief.Request, "inputs": inputs}) // strings and valid JSON cannot fail
	return text.Bytes(), files.attachments
}
