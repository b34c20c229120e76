package workflow

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"
)

var contractKeys = []string{"files", "sections", "schema", "verdict", "defects", "track_defects", "changes"}

func (r *reader) readContract(contract field) Contract {
	var c Contract
	for f := range r.fields(contract, "a contract", contractKeys) {
		switch f.key {
		case "files":
			for _, item := range items(f) {
				c.Files = append(c.Files, r.innerPath(item))
			}
		case "sections":
			c.Sections = r.texts(f, "the text of a heading")
		case "schema":
			c.Schema = r.readSchema(f)
		case "verdict":
			c.Verdict = r.innerPath(f)
		case "defects":
			c.Defects = r.innerPath(f)
		case "track_defects":
			c.TrackDefects = r.flag(f, false)
		case "changes":
			c.Changes = r.flag(f, false)
		}
	}
	return c
}

func (r *reader) readSchema(f field) *Schema {
	if f.value.Kind != yaml.MappingNode {
		r.refuse(f, "a JSON Schema written in place, such as {type: object}")
	} else if schema, err := remember(r.schemas, string(appendJSON(nil, f.value)), NewSchema); err != nil {
		r.report(badSchema.at(f.line, err))
	} else {
		return schema
	}
	// The output is still meant to be JSON, so conditions that read its fields are not at fault too.
	anything, _ := NewSchema("{}")
	return anything
}

// innerPath reads a path that stays inside the working directory on every system.
func (r *reader) innerPath(f field) string {
	written := r.filled(f, "a path inside the working directory")
	clean, inside := cleanPath(strings.ReplaceAll(written, `\`, "/"))
	if written != "" && !inside {
		r.report(badPath.at(f.line, written, f.key))
	}
	return clean
}

func cleanPath(written string) (clean string, inside bool) {
	clean = path.Clean(written)
	first, _, _ := strings.Cut(clean, "/")
	elsewhere := first == "~" || len(first) >= 2 && first[1] == ':'
	return clean, clean != "." && !elsewhere && fs.ValidPath(clean) && !strings.ContainsFunc(clean, unicode.IsControl)
}

func (r *reader) readAccess(f field) Access {
	const wanted = "write, read, or a list of the path globs that may be written"
	if f.value.Kind != yaml.SequenceNode || len(f.value.Content) == 0 {
		word := keyword(f.value)
		if word != "read" && word != "write" {
			r.refuse(f, wanted)
		}
		return Access{ReadOnly: word == "read"}
	}
	var access Access
	for _, item := range items(f) {
		glob := r.innerPath(item)
		if strings.HasSuffix(item.value.Value, "/") {
			glob += "/**"
		}
		if !doublestar.ValidatePattern(glob) {
			r.refuse(item, "a glob whose brackets are closed, such as docs/**/*.md")
		}
		access.Globs = append(access.Globs, glob)
	}
	return access
}

// Allows reports whether a path, relative and with forward slashes, may be written. The last glob
// that matches decides, and a list that opens with an exclusion starts from everything.
func (a Access) Allows(file string) bool {
	for _, glob := range slices.Backward(a.Globs) {
		if glob, excluded := strings.CutPrefix(glob, "!"); doublestar.MatchUnvalidated(glob, file) {
			return !excluded
		}
	}
	return !a.ReadOnly && (a.Globs == nil || strings.HasPrefix(a.Globs[0], "!"))
}

// completeAgent settles an agent's format, and refuses a contract that it could never meet.
func (r *reader) completeAgent(n *Node, line int) {
	c := n.Contract
	if c.Schema != nil {
		if n.Format != "" && n.Format != KindJSON {
			r.report(conflict.at(line, "`contract.schema`", "`format: "+string(n.Format)+"`"))
		}
		n.Format = KindJSON
	}
	n.Format = cmp.Or(n.Format, KindMarkdown)
	if len(c.Sections) > 0 && n.Format == KindJSON {
		r.report(conflict.at(line, "`contract.sections`", "an output in JSON, which has no headings"))
	}
	if c.TrackDefects && c.Defects == "" {
		r.report(missingKey.at(line, "contract.defects", "the file whose defects `track_defects` follows"))
	}
	if c.Changes && n.Access.ReadOnly {
		r.report(conflict.at(line, "`contract.changes`", "`access: read`"))
	}
	if n.Commands != nil && n.Review == nil {
		r.report(missingKey.at(line, "review", "`commands` are approved by accepting it, so set it to true"))
	}
	access := Access{ReadOnly: n.Access.ReadOnly}
	for _, glob := range n.Access.Globs {
		access.Globs = append(access.Globs, standIn(glob))
	}
	for _, file := range append([]string{c.Verdict, c.Defects}, c.Files...) {
		if file != "" && !access.Allows(standIn(file)) {
			r.report(conflict.at(line, "A contract that asks for "+strconv.Quote(file), "an `access` that forbids writing it"))
		}
	}
}
