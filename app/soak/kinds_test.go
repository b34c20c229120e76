//go:build linux

package soak

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"baton/backend/service"
	"baton/backend/task"
	"baton/backend/testrig"
)

const (
	uncommitted = "git status --short"
	commits     = "git rev-list --all --count"
	branches    = "git for-each-ref --format='%(refname:short)'; git worktree list | wc -l"
)

func newJob(t *testing.T, env []string) *job {
	return &job{
		home: newHome(t, env), acknowledged: map[string]string{}, finished: map[string]int{},
		finish: func(service.Execution) *step { return nil }, witness: func() []string { return nil }, pulse: func() int { return 0 },
		end: map[string]string{uncommitted: "M README.md", branches: "trunk 1"},
	}
}

// runs has a job begin by running a workflow, which goes on from the nodes start and end.
func (j *job) runs(flow string, flags ...string) {
	file := filepath.Join(j.root, "flow.yaml")
	j.write(file, "baton: 1\nname: Soak\nnodes:\n  start: {type: start}\n  end: {type: end}"+flow)
	j.begin = func() *step { return do(starting, append([]string{"run", file}, flags...)...) }
}

// checks is a workflow with two gates, two copies that change one file, and a process that leaves its group.
func checks(t *testing.T, onBranch bool) *job {
	j := newJob(t, testrig.BareEnv(t))
	log := filepath.Join(j.root, "witness")
	j.env = append(j.env, "WITNESS="+log)
	j.witness = func() []string { return strings.Fields(j.read(log)) }
	j.pulse = func() int { return len(j.witness()) }
	j.order = []string{"first", "left right", "reader", "last"}
	const flow = `
  first: {type: check, review: true, run: 'echo first > first.txt; echo first >> $WITNESS'}
  left: {type: check, isolate: true, run: 'sed "1s/.*/L/" shared.txt > $TMPDIR/l; mv $TMPDIR/l shared.txt; echo left > left.txt; echo left >> $WITNESS'}
  right: {type: check, isolate: true, run: 'sed "9s/.*/R/" shared.txt > $TMPDIR/r; mv $TMPDIR/r shared.txt; echo right > right.txt; echo right >> $WITNESS'}
  reader: {type: check, access: read, run: 'setsid sleep 600 > /dev/null 2>&1 & echo reader >> $WITNESS; sleep 0.05'}
  signoff: {type: human_task, instructions: Look.}
  last: {type: check, run: 'cat left.txt right.txt > last.txt; echo last >> $WITNESS'}
edges: [{from: start, to: first}, {from: first, to: left}, {from: first, to: right}, {from: left, to: reader}, {from: right, to: reader},
  {from: reader, to: signoff}, {from: signoff, to: last}, {from: last, to: end}]`
	j.end["cat first.txt left.txt shared.txt last.txt"] = "first left L 2 3 4 5 6 7 8 R left right"
	if !onBranch {
		j.runs(flow)
		j.end[uncommitted] = "M README.md M shared.txt ?? first.txt ?? last.txt ?? left.txt ?? right.txt"
		return j
	}
	j.runs(flow, "--branch", "--from", "edits")
	j.end[commits] = "2"
	j.finish = func(e service.Execution) *step {
		if e.Branch.Status != "open" {
			return nil
		}
		return do(landing, "merge", e.ID)
	}
	return j
}

// rehearsal commits as fast as Baton can. It has no witness, so only its record is audited.
func rehearsal(t *testing.T) *job {
	const length, gateEvery = 400, 100
	nodes, edges, last := "", "", "start"
	for i := range length {
		nodes += fmt.Sprintf("\n  n%d: {type: agent, identity: Worker, role: Do it., review: %t}", i, i%gateEvery == gateEvery-1)
		edges += fmt.Sprintf("\n  - {from: %s, to: n%d}", last, i)
		last = fmt.Sprint("n", i)
	}
	j := newJob(t, testrig.BareEnv(t))
	j.runs(nodes+"\nedges:"+edges+"\n  - {from: "+last+", to: end}", "--rehearse")
	j.finish = func(service.Execution) *step {
		if len(j.finished) != length {
			j.fail(unfinished, "%d nodes have completed", len(j.finished))
		}
		return nil
	}
	return j
}

// witnessedBy has a model witness a job. cues are phrases of the nodes' prompts.
func (j *job) witnessedBy(model *testrig.Model, cues map[string]string) {
	before := len(model.Requests())
	j.pulse = func() int { return len(model.Requests()) }
	j.witness = func() (nodes []string) {
		for _, request := range model.Requests()[before:] {
			prompts := request.Text("user")
			for node, cue := range cues {
				if strings.Contains(prompts, cue) {
					nodes = append(nodes, node)
				}
			}
		}
		return nodes
	}
}

// agents is a workflow whose DSH host each command starts anew.
func agents(t *testing.T, gated bool, first ...testrig.Rule) (*job, *testrig.Model) {
	model := testrig.NewModel(t, append(first,
		testrig.On("Draw up the plan", testrig.Shell("echo plan > plan.txt"), testrig.Say("Planned.")),
		testrig.On("Carry the plan out", testrig.Shell("cp plan.txt built.txt"), testrig.Say("Built.")),
	))
	j := newJob(t, testrig.Env(t, model))
	j.runs(`
  planner: {type: agent, identity: Planner, role: Draw up the plan., review: ` + strconv.FormatBool(gated) + `, backoff: 10ms}
  builder: {type: agent, identity: Builder, role: Carry the plan out., isolate: true, backoff: 10ms}
edges: [{from: start, to: planner}, {from: planner, to: builder}, {from: builder, to: end}]`)
	j.witnessedBy(model, map[string]string{"planner": "Draw up the plan", "builder": "Carry the plan out"})
	j.order = []string{"planner", "builder"}
	j.end[uncommitted], j.end["cat built.txt"] = "M README.md ?? built.txt ?? plan.txt", "plan"
	return j, model
}

// host is a DSH that stays warm for one job after another, and outlives every Baton.
type host struct {
	model *testrig.Model
	url   string
}

func newHost(t *testing.T, script testrig.Script) host {
	model := testrig.NewModel(t, script)
	return host{model, testrig.StartHost(t, testrig.Env(t, model))}
}

func (h host) job(t *testing.T, cues map[string]string) *job {
	j := newJob(t, testrig.BareEnv(t))
	j.write(filepath.Join(testrig.Dirs(j.env).Config, "config.yaml"), "agents: {dsh: {kind: dsh, url: '"+h.url+"'}}")
	j.witnessedBy(h.model, cues)
	return j
}

// feature is a task that goes from new to archived, with the archive committed.
func (h host) feature(t *testing.T, random *rand.Rand) *job {
	j := h.job(t, map[string]string{
		"prd": "writes the requirements of a feature", "design": "who designs a feature", "review": "Independent reviewer", "evidence": "records the evidence",
	})
	j.order = []string{"prd", "design", "review", "evidence"}
	j.end["git log --oneline -- greeting.txt | wc -l; wc -l < greeting.txt; ls -A .trellis/tasks .trellis/tasks/archive/*/* | grep -v :"] = "1 1 archive design.md prd.md review.md task.json"
	onBranch, slug := fmt.Sprint("--branch=", random.IntN(2) == 0), ""
	j.begin = func() *step {
		cards := query[[]task.Card](j.home, "task", "list")
		if len(cards) == 0 {
			return do(starting, "task", "new", "feat", "Greet the user")
		}
		slug = cards[0].Slug
		return do(starting, "task", "advance", slug, onBranch)
	}
	j.finish = func(service.Execution) *step {
		switch view := query[service.Task](j.home, "task", "show", slug); {
		case view.Archive == "" && view.Status == task.Completed && view.Branch == "" && j.sh(uncommitted) == "M README.md":
			return do(landing, "task", "archive", slug)
		case view.Archive == "" || j.sh(uncommitted) != "M README.md":
			return do(landing, "task", "commit", slug)
		}
		return nil
	}
	return j
}

// cleanQA keeps a delivery out of its fix loop, so that no node has cause to work twice.
var cleanQA = testrig.Rule{When: "Find out whether the work meets", Match: `docs/baton/\d{8}-r[a-z0-9-]+`, Replies: []testrig.Reply{
	testrig.Shell("echo 'No defects found' > {{match}}/QA-REPORT.md"), testrig.Say("See the report."),
}}

// delivery goes from a requirement to one commit, which is merged or kept on its branch.
func (h host) delivery(t *testing.T, random *rand.Rand) *job {
	j := h.job(t, map[string]string{
		"prd": "Turn the request into requirements", "tech": "Design the smallest change that meets every",
		"dev[dt-1]": "match: `discount.go`", "dev[dt-2]": "match: `tax.go`", "dev[dt-3]": "match: `shipping.go`",
		"qa": cleanQA.When, "acceptance": "Decide whether the person has got",
	})
	j.order = []string{"prd", "tech", "dev[dt-1] dev[dt-2] dev[dt-3]", "qa", "acceptance"}
	j.begin = func() *step {
		return do(starting, "deliver", "Add discounts, tax and shipping", "--check", "test -e README.md")
	}
	how, tip := "merge", "trunk"
	if random.IntN(3) == 0 {
		how, tip = "keep", "baton/r1-checkout-rules"
		j.end[branches] = tip + " trunk 1"
	}
	j.end[commits], j.end["git show "+tip+":AGENTS.md | grep -c 'Rules\\|baton:begin'"] = "2", "2"
	j.end["git show --format= --name-only "+tip+" | sed 's|.*/||'"] = "AGENTS.md discount.go ACCEPTANCE.md PRD.md QA-REPORT.md TECHNICAL.md meta.json memory.md shipping.go tax.go"
	j.finish = func(service.Execution) *step {
		reviews := query[[]service.Review](j.home, "reviews")
		if at := slices.IndexFunc(reviews, func(r service.Review) bool { return r.Kind == "landing" }); at >= 0 {
			return decide(landing, service.Decision{Review: reviews[at].ID, Action: "accept", To: how})
		}
		if landed := query[service.Delivery](j.home, "delivery", "show", "req-1").Landed; landed != how {
			j.fail(unfinished, "it no longer asks how to land, and has landed as %q", landed)
		}
		return nil
	}
	return j
}
