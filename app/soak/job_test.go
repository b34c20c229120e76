//go:build linux

package soak

import (
	"fmt"
	"slices"
	"strings"

	"baton/backend/service"
	"baton/backend/workflow"
)

// job is a piece of work that a person sees through, one command at a time, whatever befalls the commands.
type job struct {
	*home
	begin  func() *step                  // the next step while there is no execution
	finish func(service.Execution) *step // and once that has completed; nil when all is done
	end    map[string]string             // scripts, and what they must print at the end

	// Work is witnessed from outside Baton: by a file that the checks write, or by the model.
	witness func() []string // the nodes that have worked, in order
	pulse   func() int      // grows with witness, and is cheap
	order   []string        // the stages; nodes that work side by side share one, with spaces between

	execution    service.Execution // as last seen
	acknowledged map[string]string // the reasons of decisions, by review
	finished     map[string]int    // how often each node had been witnessed when Baton called it completed
	faults       []fault
	retries      bool // trouble is expected, and is answered with a retry
}

// step is one thing that a person does.
type step struct {
	kind     string
	args     []string
	decision *service.Decision
}

// The kinds of step.
const (
	starting = "start"
	resuming = "resume"
	deciding = "decide"
	landing  = "land"
)

func do(kind string, args ...string) *step { return &step{kind: kind, args: args} }

func decide(kind string, d service.Decision) *step {
	d.Reason = "Decided " + d.Review
	return &step{kind, []string{"review", d.Review, string(d.Action), "--reason", d.Reason, "--to", d.To}, &d}
}

// look reads the execution as a person would, and audits it.
func (j *job) look() {
	list := query[[]service.ExecutionSummary](j.home, "list")
	if len(list) > 1 {
		j.fail(repeated, "there are %d executions", len(list))
	}
	if j.execution = (service.Execution{}); len(list) > 0 {
		j.execution = query[service.Execution](j.home, "show", list[0].ID)
	}
	j.auditDecisions()
	j.auditRepeats()
	j.auditDatabase()
}

// next returns what a person would do now, or nil if that is nothing.
func (j *job) next() *step {
	switch e := j.execution; {
	case len(j.faults) > 0:
	case e.ID == "":
		return j.begin()
	case e.Status == "interrupted":
		return do(resuming, "resume", e.ID)
	case e.Status == "completed":
		return j.finish(e)
	case e.Status != "waiting":
		j.fail(unfinished, "with no Baton alive, the execution is %s", e.Status)
	case e.Waiting[0].Kind == "trouble" && j.retries:
		return decide(deciding, service.Decision{Review: e.Waiting[0].ID, Action: workflow.Retry})
	case slices.Contains([]string{"output", "task"}, e.Waiting[0].Kind):
		return decide(deciding, service.Decision{Review: e.Waiting[0].ID, Action: workflow.Accept})
	default:
		j.fail(unfinished, "%s needs a person (%s): %s", e.Waiting[0].Node, e.Waiting[0].Kind, e.Waiting[0].Message)
	}
	return nil
}

// ended takes note of a command that has ended by itself.
func (j *job) ended(s *step, c *command) {
	j.history = append(j.history, c.String())
	if code := c.code(); code != 0 && code != 3 {
		j.fail(unfinished, "%s", c)
		return
	}
	j.acknowledge(s)
}

func (j *job) acknowledge(s *step) {
	if s.decision != nil {
		j.acknowledged[s.decision.Review] = s.decision.Reason
	}
}

// seeThrough takes the job to its end. take runs one step, and then looks.
func (j *job) seeThrough(take func(*step)) {
	const mostSteps = 300
	for s, steps := j.next(), 0; s != nil; s, steps = j.next(), steps+1 {
		if steps == mostSteps {
			j.fail(unfinished, "it has not ended after %d commands", mostSteps)
			return
		}
		take(s)
	}
	if len(j.faults) == 0 {
		j.auditEnd()
		j.auditProcesses()
		j.auditLocks()
	}
}

// calmly takes a step with nothing in its way.
func (j *job) calmly(s *step) {
	j.ended(s, j.run(s.args...))
	j.look()
}

// report counts the job and its faults, and fails the test if there are any.
func (j *job) report(heading string) {
	j.t.Helper()
	for _, promise := range promises {
		figures.add(fmt.Sprintf("%s: faults: %s", heading, promise), 0)
	}
	for _, f := range j.faults {
		figures.add(fmt.Sprintf("%s: faults: %s", heading, f.promise), 1)
		j.t.Errorf("%s: %s", f.promise, f.detail)
	}
	figures.add(heading+": decisions acknowledged", len(j.acknowledged))
	if j.t.Failed() {
		j.t.Logf("The commands were:\n%s", strings.Join(j.history, ""))
	}
}
