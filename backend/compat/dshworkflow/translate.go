package dshworkflow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"baton/backend/workflow"
)

// Translation is a definition, or a preset, as a file of Baton's.
type Translation struct {
	Text      []byte
	Names     Names
	Notes     []Note     // what could not be carried over as it was
	Questions []Question // that the choices did not answer
}

type translator struct {
	def       *Definition
	choices   Choices
	names     Names
	nodes     []*vertex
	byID      map[string]*vertex // by the definition's ids
	links     []*link
	notes     notes
	questions []Question
}

// Translate writes a definition as a Baton workflow. One that dsh-workflow would run gives a valid
// workflow; any other keeps its faults, for workflow.Load to report.
func Translate(d *Definition, choices Choices) (Translation, error) {
	for _, n := range d.Nodes {
		if kind, ok := n.Metadata[batonType].(string); ok {
			return Translation{}, fmt.Errorf("the node %q stands for a %s, which this format cannot hold; change the workflow in Baton", n.ID, kind)
		}
	}
	t := &translator{def: d, choices: choices}
	file := newMapping()
	file.put("baton", whole(1))
	file.text("name", cmp.Or(strings.TrimSpace(oneLine(d.Name)), oneLine(d.ID)))
	file.text("description", d.Description)
	dir, question := choices.Folder(d.Settings.WorkspaceDir)
	file.text("workdir", dir)
	t.ask(question, foreignFolder)
	if inputs := t.inputs(); len(inputs.Content) > 0 {
		file.put("inputs", block(inputs.Node))
	}

	t.drawGraph()
	nodes, edges, layout := newMapping(), &yaml.Node{Kind: yaml.SequenceNode}, newMapping()
	for _, v := range t.nodes {
		t.route(v)
		nodes.put(v.id, t.node(v).Node)
		if at, placed := t.place(v); placed {
			layout.put(v.id, point(at))
		}
	}
	namer := workflow.EdgeNamer{}
	for _, l := range t.links {
		edges.Content = append(edges.Content, t.edge(l).Node)
		name := namer.Next(l.from.id, l.to.id)
		if l.ID != "" {
			t.names.Edges[l.ID] = name
		}
		if bends := t.bends(l); len(bends.Content) > 0 {
			layout.put(name, bends)
		}
	}
	file.put("nodes", block(nodes.Node))
	file.put("edges", block(edges))
	if len(layout.Content) > 0 {
		file.put("layout", block(layout.Node))
	}
	return t.finish(file)
}

// TranslatePreset writes a preset's node as a Baton preset, under the preset's name.
func TranslatePreset(p Preset, choices Choices) (Translation, error) {
	var n Node
	if err := decode(p.Node, &n); err != nil {
		return Translation{}, err
	}
	if kind := keyword(n.Type); kind != Agent && kind != HumanTask {
		return Translation{}, fmt.Errorf("a preset is an agent or a human_task, and this is %q", n.Type)
	}
	n.Name = cmp.Or(p.Name, n.Name)
	t := &translator{choices: choices}
	return t.finish(mapping{block(t.node(newVertex(&n, "")).Node)})
}

func (t *translator) finish(file mapping) (Translation, error) {
	text, err := file.bytes()
	return Translation{Text: text, Names: t.names, Notes: t.notes, Questions: t.questions}, err
}

// ask notes a question once, however many nodes raise it.
func (t *translator) ask(question *Question, meanwhile noteWording) {
	if question != nil && !slices.Contains(t.questions, *question) {
		t.questions = append(t.questions, *question)
		t.notes.add(meanwhile, "", question.Value)
	}
}

func (t *translator) place(v *vertex) (Point, bool) {
	if at, dragged := t.def.Layout[v.ID]; dragged {
		return at, true
	}
	return *cmp.Or(v.Position, &Point{}), v.Position != nil
}

func (t *translator) bends(l *link) *yaml.Node {
	bends := &yaml.Node{Kind: yaml.SequenceNode}
	if corner, placed := t.place(l.from); placed && l.Routing != nil && keyword(l.Routing.Mode) == "manual" {
		for _, offset := range l.Routing.Points {
			bends.Content = append(bends.Content, point(Point{corner.X + offset.X, corner.Y + offset.Y}))
		}
	}
	return bends
}

func (t *translator) inputs() mapping {
	inputs, fields := newMapping(), cmp.Or(t.def.InputSchema, &InputSchema{}).Fields
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	t.names.Fields = allowedIDs(names, "input", workflow.OutputName)
	written := map[string]bool{}
	for _, field := range fields {
		if name := t.names.Fields[field.Name]; !written[name] { // fields of one name shared one value
			written[name] = true
			inputs.put(name, t.input(field, name).Node)
		}
	}
	return inputs
}

func (t *translator) input(field Field, name string) mapping {
	in, m := workflow.RunInput{Name: name, Type: workflow.InputType(keyword(field.Type))}, newMapping()
	for _, option := range list(field.Options).Content {
		in.Options = append(in.Options, option.Value)
	}
	plain := []workflow.InputType{workflow.InputText, workflow.InputNumber, workflow.InputBoolean, workflow.InputJSON}
	switch {
	case slices.Contains(plain, in.Type), in.Type.FileBacked(), in.Type == workflow.InputSelect && len(in.Options) > 0:
	case in.Type == "artifact":
		in.Type = workflow.InputFile
		t.notes.add(inputRetyped, "", name)
	default:
		in.Type = workflow.InputText
		t.notes.add(inputRetyped, "", name)
	}
	m.text("type", string(in.Type))
	if name != field.Name {
		t.notes.add(renamed, "", field.Name)
		field.Label = cmp.Or(field.Label, field.Name)
	}
	m.text("label", field.Label)
	if field.Required {
		m.put("required", literal("true"))
	}
	if in.Type == workflow.InputSelect {
		m.list("options", in.Options)
	}
	if in.Type.FileBacked() {
		m.list("kinds", slices.DeleteFunc(slices.Clone(field.AcceptKinds), func(kind string) bool { return !slices.Contains(artifactKinds, keyword(kind)) }))
	}
	if field.Placeholder != "" {
		t.notes.add(settingDropped, "", "placeholder")
	}
	t.inputDefault(m, in, field.Default)
	return m
}

var artifactKinds = []string{"text", "markdown", "json", "code", "file", "directory", "office", "image"}

func (t *translator) inputDefault(m mapping, in workflow.RunInput, value any) {
	if value == nil || value == "" {
		return
	}
	typed, isText := value.(string)
	if !isText {
		encoded, _ := json.Marshal(value) // it came from JSON
		typed = string(encoded)
	}
	switch _, err := in.Parse(strings.TrimSpace(typed)); {
	case in.Type.FileBacked() && !isText, !in.Type.FileBacked() && err != nil:
		t.notes.add(badDefault, "", in.Name)
	case !isText && (in.Type == workflow.InputNumber || in.Type == workflow.InputBoolean):
		m.put("default", literal(typed))
	default:
		m.text("default", typed)
	}
}

// Locate points problems of a translation at the lines of the definition's own file.
func (t Translation) Locate(file []byte, problems []workflow.Problem) []workflow.Problem {
	lines := map[string]int{}
	if root, _, err := workflow.Tree(file); err == nil {
		for _, node := range member(root, "nodes").Content {
			lines[t.Names.Nodes[member(node, "id").Value]] = node.Line
		}
	}
	located := slices.Clone(problems)
	for i := range located {
		if located[i].Line = 1; located[i].Node != "" {
			located[i].Line = max(lines[located[i].Node], 1)
		}
	}
	return located
}

func member(object *yaml.Node, key string) *yaml.Node {
	for i := 0; i+1 < len(object.Content); i += 2 {
		if object.Content[i].Value == key {
			return object.Content[i+1]
		}
	}
	return &yaml.Node{}
}
