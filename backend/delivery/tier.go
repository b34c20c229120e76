package delivery

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Tiers are the sizes of a delivery, smallest first.
var Tiers = []string{"patch", "lite", "tech", "medium", "full"}

// The stages, which are also the ids of the tiers' nodes.
const (
	stagePRD        = "prd"
	stageDesign     = "design"
	stageScaffold   = "scaffold"
	stageTech       = "tech"
	stageReview     = "review"
	stageDev        = "dev"
	stageQA         = "qa"
	stageAcceptance = "acceptance"
)

// Stages are those that a team can have, in order.
var Stages = []string{stagePRD, stageDesign, stageScaffold, stageTech, stageReview, stageDev, stageQA, stageAcceptance}

// The other nodes that Baton looks for in a tier.
const (
	Baseline   = "baseline"
	Blueprint  = stageTech
	Check      = "check"
	Conditions = "conditions"
	Amend      = "amend"
	fix        = "fix"
)

// Required lists the nodes that an adapted tier must keep.
var Required = []string{Baseline, stageDev, Amend}

// Recheck is the workflow that runs the check before a merge.
const Recheck = "template:deliver-recheck"

// Template is the built-in workflow of a tier.
func Template(tier string) string { return "template:deliver-" + tier }

func isLarge(tier string) bool { return tier == "medium" || tier == "full" }

// Plan is what a delivery will run, and why.
type Plan struct {
	Tier     string   `json:"tier"`
	Design   bool     `json:"design"`
	Scaffold bool     `json:"scaffold"`
	Reasons  []string `json:"reasons"`
}

// Stages lists the stages that it runs, in order.
func (p Plan) Stages() []string {
	patch := p.Tier == "patch"
	without := map[string]bool{
		stageDesign: !p.Design, stageScaffold: !p.Scaffold, stageReview: p.Tier != "full", stageTech: patch, stageQA: patch, stageAcceptance: patch,
	}
	return slices.DeleteFunc(slices.Clone(Stages), func(stage string) bool { return without[stage] })
}

// Decide sets the plan from triage and the options. A person's tier stands; an agent's does not
// stand against triage's finding that the work is large.
func (d *Delivery) Decide(byAgent bool) {
	p, given := Plan{Reasons: []string{}}, d.Options
	because := func(format string, args ...any) { p.Reasons = append(p.Reasons, fmt.Sprintf(format, args...)) }
	switch t := d.Triage; {
	case t != nil:
		p = Plan{t.Tier, t.Design, t.Scaffold, slices.Clone(t.Reasons)}
	case d.TriageError != "":
		p.Tier = guessTier(d.Requirement)
		because("The requirement's words alone suggest %s.", p.Tier)
	case given.Tier == "":
		p.Tier = "full"
		because("A rehearsal asks no model, so it takes the full tier.")
	}
	if given.Design != nil {
		p.Design = *given.Design
	}
	if given.Scaffold != nil {
		p.Scaffold = *given.Scaffold
	}
	switch {
	case given.Tier == "" && given.Design != nil && p.Design && !isLarge(p.Tier):
		because("A design was asked for, so %s is raised to medium.", p.Tier)
		p.Tier = "medium"
	case given.Tier == "" || given.Tier == p.Tier:
	case byAgent && isLarge(p.Tier) && !isLarge(given.Tier):
		because("An agent asked for %s, which is raised to %s.", given.Tier, p.Tier)
	default:
		if d.Triage != nil {
			because("Triage picked %s, and %s was asked for.", p.Tier, given.Tier)
		}
		p.Tier = given.Tier
	}
	d.Plan = p
}

var (
	architectureWords = []string{
		"persist", "storage", "database", "abstraction", "cross-module", "schema", "migrat", "refactor",
		"持久化", "存储", "数据库", "抽象", "跨模块", "迁移", "重构",
	}
	interfaceWords = []string{"page", "button", "layout", "screen", "dialog", "界面", "页面", "按钮", "布局"}
)

// guessTier only proposes a tier to the person, when triage has failed.
func guessTier(requirement string) string {
	text := strings.ToLower(requirement)
	words := strings.FieldsFunc(text, func(r rune) bool { return r != '-' && (r > unicode.MaxASCII || !unicode.IsLetter(r)) })
	mentioned := func(stem string) bool {
		return stem[0] > unicode.MaxASCII && strings.Contains(text, stem) ||
			slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, stem) })
	}
	switch {
	case slices.ContainsFunc(architectureWords, mentioned):
		return "medium"
	case slices.ContainsFunc(interfaceWords, mentioned):
		return "lite"
	}
	return "full"
}
