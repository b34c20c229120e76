package delivery

import (
	_ "embed" // for the triage node
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"baton/backend/contract"
	"baton/backend/prompt"
	"baton/backend/workflow"
)

const (
	maxQuestions   = 3
	outlineEntries = 150

	// MaxRequirement is the most bytes of a requirement, and of its answers. Every prompt holds them whole.
	MaxRequirement = prompt.MaxInline
)

//go:embed triage.yaml
var triageSource []byte

// TriageNode is the agent that picks a tier.
var TriageNode = sync.OnceValue(func() *workflow.Node {
	node, _ := workflow.LoadPreset(workflow.Source{Text: triageSource}, nil) // a test sees that it has no problems
	return node
})

// Triage is a model's reading of a requirement.
type Triage struct {
	Tier       string     `json:"tier"`
	Design     bool       `json:"design"`
	Scaffold   bool       `json:"scaffold"`
	Confidence string     `json:"confidence"`
	Reasons    []string   `json:"reasons"`
	Slug       string     `json:"slug"`
	Intent     string     `json:"intent"` // requirement, exploration or feedback
	Questions  []Question `json:"questions"`
}

// Question is something that the requirement leaves open, and that would be costly to guess.
type Question struct {
	Question string   `json:"question"`
	Readings []string `json:"readings"`
	Changes  string   `json:"changes"`
	Rework   string   `json:"rework"`
	Guess    string   `json:"guess"`
}

// TriagePrompt is what triage is told. failure is why its last answer did not count.
func (d *Delivery) TriagePrompt(failure string) string {
	input := func(name, text string) workflow.Input {
		return workflow.Input{Name: name, Artifact: workflow.Artifact{Kind: workflow.KindText, Text: text}}
	}
	inputs := []workflow.Input{input("outline", outline(os.DirFS(d.Project)))}
	if d.Options.Answers != "" {
		inputs = append(inputs, input("answers", d.Options.Answers))
	}
	return prompt.Build(prompt.Brief{Node: TriageNode(), Request: d.Requirement, Inputs: inputs, Failure: failure}).Text
}

// outline names a project's first files and folders, the shallowest first.
func outline(project fs.FS) string {
	var paths []string
	for pending := []string{"."}; len(pending) > 0 && len(paths) < outlineEntries; pending = pending[1:] {
		entries, _ := fs.ReadDir(project, pending[0]) // an unreadable folder looks empty
		for _, entry := range entries[:min(len(entries), outlineEntries/3)] {
			switch name := path.Join(pending[0], entry.Name()); {
			case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
			case entry.IsDir():
				paths, pending = append(paths, name+"/"), append(pending, name)
			default:
				paths = append(paths, name)
			}
		}
	}
	if slices.Sort(paths); len(paths) == 0 {
		return "The project is empty."
	}
	return strings.Join(paths, "\n")
}

// ReadTriage reads triage's reply. It keeps only the questions that show why they must be asked.
func ReadTriage(reply string) (*Triage, error) {
	result, err := contract.CheckOutput(TriageNode(), reply)
	if err != nil {
		return nil, err
	}
	triage := &Triage{}
	// Unlike encoding/json, this does not take "Tier", which the schema has not checked, for "tier".
	if err := json.Unmarshal([]byte(result.Output().Text), triage, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, err
	}
	blank := func(text string) bool { return strings.TrimSpace(text) == "" }
	asked := triage.Questions
	triage.Questions = []Question{}
	for _, q := range asked {
		q.Readings = slices.Compact(slices.DeleteFunc(q.Readings, blank))
		if len(triage.Questions) < maxQuestions && len(q.Readings) > 1 && !slices.ContainsFunc([]string{q.Question, q.Changes, q.Rework}, blank) {
			triage.Questions = append(triage.Questions, q)
		}
	}
	return triage, nil
}

var slugPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z0-9][a-z0-9-]{2,39}$`) })

func isSlug(text string) bool { return slugPattern().MatchString(text) }

// Unclear reports whether a person must be asked before it starts. Once there are answers, only a failed triage asks.
func (d *Delivery) Unclear() bool {
	t := d.Triage
	return d.TriageError != "" || t != nil && d.Options.Answers == "" && (t.Intent != "requirement" || len(t.Questions) > 0)
}

// IntakeMessage says what a person is asked before the delivery starts.
func (d *Delivery) IntakeMessage() string {
	var parts []string
	switch t := d.Triage; {
	case d.TriageError != "":
		parts = append(parts, "Triage failed, so nothing has started: "+d.TriageError)
	case t == nil:
	case len(t.Questions) > 0:
		parts = append(parts, "The requirement can be read in more than one way. Accept with your answers; what you leave open is assumed.", d.Questions())
	case t.Intent != "requirement":
		parts = append(parts, "This reads more like a question or a remark than a requirement. Accept to deliver it all the same, and say what you want.")
	}
	parts = append(parts, fmt.Sprintf("Unless you pick another tier, it runs as %s: %s.", d.Plan.Tier, strings.Join(d.Plan.Stages(), ", ")))
	return strings.Join(append(parts, d.Plan.Reasons...), "\n\n")
}

// Questions lists what triage asks, with the readings of each.
func (d *Delivery) Questions() string {
	var lines []string
	for i := 0; d.Triage != nil && i < len(d.Triage.Questions); i++ {
		q := d.Triage.Questions[i]
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, q.Question))
		for _, reading := range q.Readings {
			lines = append(lines, "   - "+reading)
		}
		if q.Guess != "" {
			lines = append(lines, "   Best guess: "+q.Guess)
		}
	}
	return strings.Join(lines, "\n")
}

// clarification is what the first stage is told besides the requirement.
func (d *Delivery) clarification() string {
	var parts []string
	if questions := d.Questions(); questions != "" {
		parts = append(parts, "Questions:\n"+questions)
	}
	if d.Options.Answers != "" {
		parts = append(parts, "The person's answers:\n"+d.Options.Answers)
	}
	return strings.Join(parts, "\n\n")
}
