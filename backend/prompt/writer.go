package prompt

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"baton/backend/artifact"
	"baton/backend/workflow"
)

// The most bytes that a prompt holds of one text, and of the request and the inputs together.
const (
	MaxInline      = 32 << 10
	MaxInlineTotal = 96 << 10
)

// writer writes a prompt, paragraph by paragraph.
type writer struct {
	folder
	text strings.Builder
	room int // for texts that are not the workflow's own
}

func newWriter(brief *Brief) *writer {
	w := &writer{folder: newFolder(brief), room: MaxInlineTotal}
	size := 768 + len(brief.Node.Role) + len(brief.Request)
	for i := range brief.Inputs {
		size += 64 + len(brief.Inputs[i].Artifact.Text)
	}
	w.text.Grow(min(size, MaxInlineTotal))
	return w
}

func (w *writer) say(parts ...string) {
	for _, part := range parts {
		w.text.WriteString(part)
	}
	w.text.WriteString("\n\n")
}

func (w *writer) heading(title string) { w.say("# ", title) }

func (w *writer) section(title, body string) {
	if body = strings.TrimSpace(body); body != "" {
		w.heading(title)
		w.say(body)
	}
}

// fence sets a text between rows of backticks that are longer than any within it.
func (w *writer) fence(language, text string) {
	longest := 2
	for rest := text; ; {
		at := strings.IndexByte(rest, '`')
		if at < 0 {
			break
		}
		after := strings.TrimLeft(rest[at:], "`")
		longest, rest = max(longest, len(rest)-at-len(after)), after
	}
	row := strings.Repeat("`", longest+1)
	w.say(row, language, "\n", strings.TrimSuffix(text, "\n"), "\n", row)
}

func (w *writer) quote(name, text string) {
	w.artifact(name, workflow.Artifact{Kind: workflow.KindText, Text: text}, MaxInline, 0)
}

// artifact shows a text of up to longest bytes, while there is room, and attaches anything else.
// sharers is how many items of maps are handed the same.
func (w *writer) artifact(name string, a workflow.Artifact, longest, sharers int) {
	shared := worthSharing(a, sharers)
	switch {
	case a.Kind.Textual() && shared:
		w.say("This is shared with the other items (", strconv.Itoa(len(a.Text)), " bytes). Read what your task needs of it in the file `",
			w.attach(name, a, shared), "`.")
	case a.Kind.Textual() && len(a.Text) <= min(longest, w.room):
		w.room -= len(a.Text)
		w.fence(string(a.Kind), a.Text)
	case a.Kind.Textual():
		w.say("This is too long to show here (", strconv.Itoa(len(a.Text)), " bytes). Read all of it in the file `", w.attach(name, a, shared), "`.")
	case a.Changes():
		w.say("These files in the working directory were changed.")
		w.artifact(name, workflow.Artifact{Name: a.Name, Kind: workflow.KindText, Text: listChanges(a.Files)}, MaxInline, sharers)
	case artifact.IsFolder(a):
		w.say("This is a copy of ", strconv.Itoa(len(a.Files)), " files, in the folder `", w.attach(name, a, shared), "`.")
	default:
		w.say("This is the file `", w.attach(name, a, shared), "`.")
	}
	switch text, found := artifact.TextOf(a); {
	case !found:
	case artifact.IsFolder(text):
		w.say("The text of each document among them is in the folder `", w.attach(name+"-text", text, shared), "`.")
	default:
		w.say("The document's text is in the file `", w.attach(name, text, shared), "`.")
	}
}

func listChanges(files []workflow.File) string {
	lines := make([]string, len(files))
	for i, file := range files {
		lines[i] = file.Change + " " + oneLine(file.Path)
	}
	return strings.Join(lines, "\n")
}

// longestInline returns the length above which inputs are attached. The longest go first, so that
// as many as possible stay in the prompt.
func longestInline(inputs []workflow.Input, room int) int {
	if len(inputs)*MaxInline <= room {
		return MaxInline
	}
	sizes := make([]int, len(inputs))
	for i := range inputs {
		sizes[i] = len(inputs[i].Artifact.Text)
	}
	slices.Sort(sizes)
	longest := 0
	for _, size := range sizes {
		if room -= size; size > MaxInline || room < 0 {
			break
		}
		longest = size
	}
	return longest
}

// oneLine keeps a name, which may come from an agent's output, from starting a line of its own.
func oneLine(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}
