package dshworkflow

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"baton/backend/workflow"
)

const (
	// The editor wrote editorTimeoutMs into every node, and every run had fixedTimeoutMs whatever it said.
	editorTimeoutMs = 180_000
	fixedTimeoutMs  = 300_000
	mostTries       = 10_000
)

var placeholder = regexp.MustCompile(`\{\{(\s*inputs)`)

func (t *translator) node(v *vertex) mapping {
	m := newMapping()
	m.put("type", text(v.kind))
	if name := strings.TrimSpace(oneLine(cmp.Or(v.Name, v.ID))); name != v.id {
		m.text("name", name)
	}
	if v.Disabled && v.works() {
		m.put("enabled", literal("false"))
	}
	switch v.kind {
	case Agent:
		t.agent(m, v)
	case HumanTask:
		prompt, _ := v.Metadata["taskPrompt"].(string)
		// Baton would read a placeholder where the original showed plain text.
		m.text("instructions", placeholder.ReplaceAllString(cmp.Or(strings.TrimSpace(prompt), v.RoleDescription), "{ {$1"))
	}
	if v.routing != workflow.RouteStatic {
		m.text("routing", string(v.routing))
	}
	t.gate(m, v, v.Review)
	return m
}

func (t *translator) agent(m mapping, v *vertex) {
	in, out := v.InputContract, v.OutputContract
	m.text("identity", v.Identity.Name)
	m.text("role", v.RoleDescription)
	lines := []string{in.Description, labelled("Processing: ", in.Processing), labelled("Selection: ", in.Selection), labelled("Ignore: ", in.Ignore)}
	for _, constraint := range in.Constraints {
		lines = append(lines, labelled("Constraint: ", constraint))
	}
	m.text("input", paragraph(lines...))
	m.text("output", paragraph(out.Description, labelled("Condition: ", *cmp.Or(out.Condition, new("")))))

	model, question := t.choices.model(v.ModelConfig.Model)
	m.text("model", model)
	t.ask(question, retiredModel)
	if provider := keyword(v.ModelConfig.Provider); provider != "" && provider != "deepseek" {
		t.notes.add(settingDropped, v.id, "provider: "+v.ModelConfig.Provider)
	}
	if v.ModelConfig.Temperature != nil {
		t.notes.add(settingDropped, v.id, "temperature")
	}
	if v.ModelConfig.MaxTokens != nil {
		t.notes.add(settingDropped, v.id, "maxTokens")
	}

	if format := v.format(); format != workflow.KindMarkdown {
		m.text("format", string(format))
	}
	contract := t.contract(v)
	m.nest("contract", contract)
	t.limits(m, v, len(contract.Content) > 0 || v.format() == workflow.KindJSON || v.routing == workflow.RouteAgent)
}

func labelled(label, text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	return label + text
}

func paragraph(lines ...string) string {
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" }), "\n")
}

func (v *vertex) format() workflow.Kind {
	if v.kind == Start {
		return workflow.KindText
	}
	return kindOf(v.OutputContract.Format)
}

func kindOf(format string) workflow.Kind {
	switch keyword(format) {
	case "json":
		return workflow.KindJSON
	case "text", "plaintext":
		return workflow.KindText
	default:
		return workflow.KindMarkdown
	}
}

func (t *translator) contract(v *vertex) mapping {
	m, out, isJSON := newMapping(), v.OutputContract, v.format() == workflow.KindJSON
	if !isJSON {
		m.list("sections", out.RequiredSections)
	} else if len(out.RequiredSections) > 0 {
		t.notes.add(unfitForFormat, v.id, "requiredSections")
	}
	if len(out.Schema) == 0 || bytes.Equal(out.Schema, []byte("null")) {
		return m
	}
	if !isJSON {
		t.notes.add(unfitForFormat, v.id, "schema")
		return m
	}
	tree, _, err := workflow.Tree(out.Schema)
	if err == nil {
		_, err = workflow.NewSchema(string(out.Schema))
	}
	if err != nil {
		t.notes.add(badSchema, v.id, err.Error())
	} else if tree.Kind == yaml.MappingNode {
		m.put("schema", restyle(tree))
	}
	return m
}

// limits leaves Baton's retries to a node whose output is checked: the original checked none, so
// without them a slip that it let pass would fail the execution.
func (t *translator) limits(m mapping, v *vertex, checked bool) {
	config := v.RuntimeConfig
	if config.TimeoutMs == editorTimeoutMs {
		config.TimeoutMs = fixedTimeoutMs
	}
	m.duration("timeout", float64(config.TimeoutMs)/1000)
	if retry := config.Retry; retry.Enabled {
		m.put("retries", whole(max(0, min(retry.MaxRetries, mostTries))))
		if retry.BackoffMs != workflow.DefaultBackoff.Milliseconds() {
			m.duration("backoff", float64(retry.BackoffMs)/1000)
		}
	} else if !checked {
		m.put("retries", whole(0))
	}
	onFailure := workflow.FailureFails
	switch keyword(config.OnFailure) {
	case "skip":
		onFailure = workflow.FailureSkips
	case "skip_downstream":
		t.notes.add(failsInstead, v.id, config.OnFailure)
	}
	m.text("on_failure", string(onFailure))
}

// gate puts the review of a node, or of an edge from it.
func (t *translator) gate(owner mapping, v *vertex, gate *ReviewGate) {
	if gate == nil || !gate.Enabled {
		return
	}
	if mode := keyword(gate.Mode); mode == "optional" || mode == "automatic" {
		t.notes.add(gateNotRequired, v.id, mode)
		return
	}
	m := newMapping()
	m.list("actions", t.actions(v, gate.AllowedActions))
	if gate.Timeout != nil && *gate.Timeout > 0 {
		m.duration("timeout", *gate.Timeout)
		switch onTimeout := strings.TrimPrefix(keyword(gate.OnTimeout), "auto_"); onTimeout {
		case "accept":
			t.notes.add(timeoutAccepts, v.id, gate.OnTimeout)
		case "reject", "fail":
			m.text("on_timeout", onTimeout)
		}
	}
	if owner.nest("review", m); len(m.Content) == 0 {
		owner.put("review", literal("true"))
	}
}

// actions returns nil for all of them.
func (t *translator) actions(v *vertex, allowed []string) (actions []string) {
	all := []string{"accept", "reject", "edit", "terminate"}
	for _, action := range all {
		if slices.ContainsFunc(allowed, func(name string) bool { return strings.TrimPrefix(keyword(name), "accept_after_") == action }) {
			actions = append(actions, action)
		}
	}
	if len(actions) == 0 || len(actions) == len(all) {
		return nil
	}
	if !slices.Contains(actions, "accept") && !slices.Contains(actions, "edit") {
		t.notes.add(gateCannotPass, v.id, strings.Join(actions, ", "))
		actions = slices.Insert(actions, 0, "accept")
	}
	return actions
}
