package dshworkflow

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"baton/backend/workflow"
)

// maxStem leaves room in an id for a number that tells it from another.
const maxStem = 56

// Names says what Baton calls the parts of a definition.
type Names struct {
	Nodes  map[string]string // by node id
	Fields map[string]string // by field name
	Edges  map[string]string // by edge id; as a workflow.EdgeNamer names them
}

// OriginalNode is the definition's id for a node of Baton's. A node that it lacks keeps its own.
func (n Names) OriginalNode(id string) string { return original(n.Nodes, id) }

// OriginalField is the definition's name for a run input.
func (n Names) OriginalField(name string) string { return original(n.Fields, name) }

// edgeIDs is Edges the other way round.
func (n Names) edgeIDs() map[string]string {
	ids := make(map[string]string, len(n.Edges))
	for id, name := range n.Edges {
		ids[name] = id
	}
	return ids
}

func original(names map[string]string, ours string) string {
	if names[ours] == ours {
		return ours
	}
	for theirs, name := range names {
		if name == ours {
			return theirs
		}
	}
	return ours
}

// allowedIDs maps ids to ones that Baton allows. Those that it allows already stay, unless they are reserved.
func allowedIDs(ids []string, fallback, reserved string) map[string]string {
	allowed, taken, clashes := make(map[string]string, len(ids)), map[string]bool{reserved: true}, map[string]int{}
	for _, id := range ids {
		if workflow.ValidID(id) && !taken[id] {
			allowed[id], taken[id] = id, true
		}
	}
	for _, id := range ids {
		if allowed[id] != "" {
			continue
		}
		stem := cmp.Or(Slug(id), fallback)
		name := stem
		for taken[name] {
			clashes[stem]++
			name = stem + "_" + strconv.Itoa(clashes[stem]+1)
		}
		allowed[id], taken[name] = name, true
	}
	return allowed
}

// Slug is a valid id made of a text's letters and digits, or "" if it has none.
func Slug(text string) string {
	if workflow.ValidID(text) {
		return text
	}
	words := strings.FieldsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	slug := []rune(strings.Join(words, "_"))
	return string(slug[:min(len(slug), maxStem)])
}

// oneLine makes a text fit to be a name.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(c rune) bool { return unicode.IsControl(c) || c == '\u2028' || c == '\u2029' }), " ")
}

func keyword(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
