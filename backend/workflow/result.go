package workflow

import (
	"encoding/json"
	"strconv"
	"strings"
)

// OutputName is the name of the artifact that is a node's output.
const OutputName = "output"

// FilesName is the name of the artifact that holds what a node changed in the working directory.
const FilesName = "files"

// DefectsName is the name of the artifact that holds every defect which a node has tracked.
const DefectsName = "defects"

// Kind is the kind of an artifact.
type Kind string

// The first three kinds are held as text, the others as files.
const (
	KindText      Kind = "text"
	KindMarkdown  Kind = "markdown"
	KindJSON      Kind = "json"
	KindCode      Kind = "code"
	KindImage     Kind = "image"
	KindFile      Kind = "file"
	KindDirectory Kind = "directory"
	KindOffice    Kind = "office"
)

// Textual reports whether artifacts of this kind hold Text rather than Files.
func (k Kind) Textual() bool { return k == KindText || k == KindMarkdown || k == KindJSON }

// Artifact is one version of a named output.
type Artifact struct {
	Name    string `json:"name"`
	Kind    Kind   `json:"kind"`
	Version int    `json:"version,omitempty"` // given by the engine, from 1
	Text    string `json:"text,omitempty"`
	Files   []File `json:"files,omitempty"` // sorted by path
}

// File is one file of an artifact. Its bytes are in the content store, under Hash.
type File struct {
	Path       string `json:"path"` // relative, with forward slashes
	Hash       string `json:"hash"`
	Size       int64  `json:"size"`
	Executable bool   `json:"executable,omitempty"`

	// A file that a node changed also says how. It has no Hash if it was removed, or was too large
	// to store, and the Hash of a link is that of its target's path.
	Change  string `json:"change,omitempty"` // added, modified or removed
	Link    bool   `json:"link,omitempty"`
	Was     string `json:"was,omitempty"` // the Hash before the node first changed it
	WasSize int64  `json:"was_size,omitempty"`
}

// Value is the artifact as an expression sees it: decoded JSON, text, or a list of file paths.
func (a Artifact) Value() any {
	if !a.Kind.Textual() {
		paths := make([]any, len(a.Files))
		for i, file := range a.Files {
			paths[i] = file.Path
		}
		return paths
	}
	if a.Kind != KindJSON {
		return a.Text
	}
	var decoded any
	decoder := json.NewDecoder(strings.NewReader(a.Text))
	if decoder.UseNumber(); decoder.Decode(&decoded) != nil || decoder.More() {
		return a.Text
	}
	return exact(decoded)
}

// exact gives a decoded value numbers that an expression can work with. A float would round a long id.
func exact(value any) any {
	switch v := value.(type) {
	case []any:
		for i := range v {
			v[i] = exact(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = exact(v[key])
		}
	case json.Number:
		if whole, err := strconv.Atoi(v.String()); err == nil {
			return whole
		}
		if fraction, err := v.Float64(); err == nil && strings.ContainsAny(v.String(), ".eE") {
			return fraction
		}
	}
	return value
}

// Result is what one visit of a node gave.
type Result struct {
	Artifacts []Artifact `json:"artifacts,omitempty"`
	Route     string     `json:"route,omitempty"`
	Exit      *Exit      `json:"exit,omitempty"`
	Verdict   string     `json:"verdict,omitempty"`
	Defects   []Defect   `json:"defects,omitempty"`
}

// Artifact returns the artifact of this name.
func (r *Result) Artifact(name string) (Artifact, bool) {
	for _, artifact := range r.Artifacts {
		if artifact.Name == name {
			return artifact, true
		}
	}
	return Artifact{}, false
}

// Output returns the node's output, which is empty text if it gave none.
func (r *Result) Output() Artifact {
	if output, ok := r.Artifact(OutputName); ok {
		return output
	}
	return Artifact{Name: OutputName, Kind: KindText}
}

// Exit is how a check's command ended.
type Exit struct {
	Code     int    `json:"code"`
	TimedOut bool   `json:"timed_out,omitempty"`
	Command  string `json:"command,omitempty"` // filled in by the engine
}

// Passed reports whether the check passed.
func (e Exit) Passed() bool { return e.Code == 0 && !e.TimedOut }

// The verdicts that a contract's verdict file can give.
const (
	VerdictAccepted      = "accepted"
	VerdictConditional   = "conditional"
	VerdictRejected      = "rejected"
	VerdictNotApplicable = "not_applicable"
)

// Defect is a row of a contract's defect table.
type Defect struct {
	ID       string `json:"id"`
	Severity string `json:"severity"` // P0 to P3
	Open     bool   `json:"open"`
}

// Blocks reports whether the defect is open, and more than a P3.
func (d Defect) Blocks() bool { return d.Open && d.Severity != "P3" }

// Input is an artifact as it arrives at a node.
type Input struct {
	Name        string   `json:"name"` // unique among the node's inputs
	From        string   `json:"from"` // the path of the node that made it
	Artifact    Artifact `json:"artifact"`
	Exit        *Exit    `json:"exit,omitempty"`        // set when a check made it
	Instruction string   `json:"instruction,omitempty"` // of the edge that carried it
	Sharers     int      `json:"-"`                     // how many items of maps are handed it; 0 outside one
}

// Tokens is a count from an agent's own meter. The four figures do not overlap.
type Tokens struct {
	Input      int64 `json:"input"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
	Output     int64 `json:"output"`
}

// Plus returns the sum of two counts.
func (t Tokens) Plus(other Tokens) Tokens {
	return Tokens{t.Input + other.Input, t.CacheRead + other.CacheRead, t.CacheWrite + other.CacheWrite, t.Output + other.Output}
}

// Fresh is what counts against a budget: everything that was not read from the cache.
func (t Tokens) Fresh() int64 { return t.Input + t.CacheWrite + t.Output }

// Plausible keeps an agent's figures within bounds, so that none gives tokens back or overflows a sum.
func (t Tokens) Plausible() Tokens {
	bound := func(count int64) int64 { return min(max(count, 0), maxBudget) }
	return Tokens{Input: bound(t.Input), CacheRead: bound(t.CacheRead), CacheWrite: bound(t.CacheWrite), Output: bound(t.Output)}
}
