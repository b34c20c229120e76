package runner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"baton/backend/agent"
	"baton/backend/agent/rehearsal"
	"baton/backend/contract"
	"baton/backend/engine"
	"baton/backend/guard"
	"baton/backend/workflow"
)

// tailBytes is how much of what a failed attempt said goes into the next one's diagnosis.
const tailBytes = 1000

// converse has the node's agent take one turn.
func (a *attempt) converse() (string, error) {
	worker, settings, err := a.hire()
	if err != nil {
		return "", setup(err)
	}
	preamble, err := a.preamble()
	if err != nil {
		return "", setup(fmt.Errorf("the project's documents could not be given to the agent: %w", err))
	}
	a.mu.Lock()
	a.watch = guard.New(settings, a.Muted)
	a.mu.Unlock()
	reply, err := worker.Run(a.ctx, agent.Turn{
		Session: a.Session, Title: a.execution.Name + ": " + a.Path, Dir: a.dir, Model: a.Model,
		ReadOnly: a.Node.Access.ReadOnly, Prompt: preamble + a.text, Node: a.Node, Ask: a.ask, Messages: a.messages,
	}, a.report)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.watch = nil
	if err == nil && a.tripped {
		err = a.ctx.Err() // a guard outranks the agent's claim to have finished
	}
	return validText(reply), err
}

func (a *attempt) hire() (agent.Agent, guard.Settings, error) {
	if a.execution.Rehearsal {
		return rehearsal.New(), guard.Defaults(), nil
	}
	settings, err := a.driver.Guards()
	if err != nil {
		return nil, settings, err
	}
	worker, err := a.driver.Agent(cmp.Or(a.Node.Agent, a.execution.Agent))
	return worker, settings, err
}

func (a *attempt) report(event agent.Event) {
	switch event.Kind {
	case agent.Session:
		// Before the prompt: a host can outlive Baton, and the next attempt must know which turn to halt.
		_ = a.inbox.commit(a.ctx, engine.Connected{Attempt: a.Number, Session: event.Text, Model: event.Model})
	case agent.Usage:
		a.inbox.note(engine.Spent{Attempt: a.Number, Tokens: event.Tokens})
	default:
		a.transcript.Write(event)
		a.mu.Lock()
		defer a.mu.Unlock()
		if event.Kind == agent.Text {
			a.tail = lastBytes(a.tail+event.Text, tailBytes)
		}
		a.heed(a.watch.Observe(event))
	}
}

// heed acts on what a guard found. The caller holds mu.
func (a *attempt) heed(finding *guard.Finding) {
	if finding == nil || a.tripped {
		return
	}
	a.notice(finding.Message)
	if a.tripped = finding.Stop; a.tripped {
		a.cancel(&stop{Cause: engine.CauseGuard, Guard: finding.Guard, Message: validText(finding.Message)})
	} else {
		a.offer(finding.Message, false)
	}
}

// judge holds a reply against the node's contract.
func (a *attempt) judge(reply string, changed []string) (*workflow.Result, error) {
	if strings.TrimSpace(reply) == "" && len(changed)+len(a.Written) == 0 {
		return nil, errors.New("the agent ended its turn with no output and no changes")
	}
	a.mu.Lock()
	a.tail = lastBytes(reply, tailBytes)
	a.mu.Unlock()
	result, err := contract.Check(a.Node, contract.Work{
		Reply: reply, Dir: a.dir, Tracked: contract.TrackedIn(a.Defects),
		Written: func(path string) bool { return slices.Contains(changed, path) || slices.Contains(a.Written, path) },
		// Feedback on a map goes to all of its items, and may not concern this one.
		Changed: a.execution.Rehearsal || a.Redone || len(a.Feedback)+len(a.Written) > 0 || slices.ContainsFunc(changed, a.Node.Access.Allows),
	})
	return &result, err
}

func (a *attempt) lastWords() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return strings.ToValidUTF8(a.tail, "")
}

func lastBytes(text string, count int) string { return text[max(len(text)-count, 0):] }

// validText keeps a text the same through the log's JSON, so that a replay sees what the run saw.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
