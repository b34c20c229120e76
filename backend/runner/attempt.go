package runner

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"baton/backend/agent"
	"baton/backend/contract"
	"baton/backend/engine"
	"baton/backend/guard"
	"baton/backend/prompt"
	"baton/backend/remedy"
	"baton/backend/store/db"
	"baton/backend/transcript"
	"baton/backend/workflow"
)

// attempt is one try of an agent or a check. Every attempt takes the path of run, real or rehearsed.
type attempt struct {
	engine.Start
	driver      *driver
	execution   *db.Execution
	inbox       *inbox
	ctx         context.Context //nolint:containedctx // it is the attempt's life, which begins before run
	cancel      context.CancelCauseFunc
	transcript  *transcript.Writer
	text        string // an agent's prompt, or a check's input
	attachments []prompt.Attachment
	dir         string   // where it works
	holds       []func() // released once its end is committed

	mu      sync.Mutex
	working bool // and not waiting for its place, or for a merge
	elapsed time.Duration
	watch   *guard.Watch
	conversation
}

// stop is the cause with which an attempt is cancelled, and the failure that it then ends in.
type stop engine.Failure

func (s *stop) Error() string { return s.Message }

// prepare readies an attempt for the commit that starts it, and returns what to record as its prompt.
// It runs inside that commit, so it reads no file: the project's documents are added as the agent starts.
func (d *driver) prepare(start engine.Start) string {
	a := &attempt{Start: start, driver: d, execution: &d.journal.Execution, inbox: &d.inbox}
	a.ctx, a.cancel = context.WithCancelCause(context.Background())
	a.transcript = transcript.NewWriter(d.Transcript(a.execution.ID, start.Number))
	d.attempts[start.Number] = a

	if start.Merge != nil {
		return ""
	}
	brief := prompt.Brief{
		Node: start.Node, Request: start.Request, Inputs: start.Inputs, Feedback: start.Feedback, Previous: start.Previous,
		Answers: start.Answers, Round: start.Round, Rounds: start.Rounds, Continued: start.Continued, Redone: start.Redone,
		Sharers: start.Sharers, InputDir: a.inputDir(), SharedDir: a.sharedDir(), Defects: contract.TrackedIn(start.Defects),
	}
	if start.Node.Type == workflow.Check {
		input, attachments := prompt.CheckInput(brief)
		a.text, a.attachments = string(input), attachments
		return start.Node.Run
	}
	if f := start.Failure; f != nil {
		brief.Failure = prompt.Diagnosis(start.Try-1, string(f.Cause), f.Message, f.Tail)
	}
	built := prompt.Build(brief)
	a.text, a.attachments, a.messages = built.Text, built.Attachments, make(chan string, maxUnheard)
	return a.text
}

func (a *attempt) run() {
	defer a.cancel(nil)
	finished := engine.Finished{Attempt: a.Number}
	err := a.perform(&finished)
	if closing := a.transcript.Close(); err == nil && closing != nil {
		err = setup(fmt.Errorf("Baton could not %w", closing))
	}
	if err != nil && a.ctx.Err() != nil {
		err = context.Cause(a.ctx)
	}
	var event engine.Event
	switch {
	case err == nil:
		finished.Heard = a.heard()
		event = finished
	case !errors.Is(err, errQuit):
		finished.Failure = failureOf(err)
		if finished.Failure.Tail = a.lastWords(); finished.Failure.Cause != engine.CauseConflict {
			finished.Result = nil
		}
		event = finished
	case finished.Span != nil: // what a person edits before resuming is not its doing
		event = engine.Snapshotted{Attempt: a.Number, Span: *finished.Span}
	default:
		callAll(a.holds)
		return
	}
	a.inbox.post(event, a.holds...)
}

func (a *attempt) perform(f *engine.Finished) error {
	if err := a.ctx.Err(); err != nil {
		return err
	}
	if err := a.exportInputs(); err != nil {
		return setup(err)
	}
	place, err := a.enter()
	if err != nil {
		return setup(err)
	}
	defer place.leave()

	reply, result, err := a.work()
	if _, readOnly := place.(reading); !readOnly {
		// What is stored of its changes must not be swept before the log refers to it.
		release, err := a.driver.Store.Contents.Hold()
		if err != nil {
			return setup(err)
		}
		a.holds = append(a.holds, release)
	}
	written, unobserved := place.observe(f)
	switch {
	case unobserved != nil:
		return setup(fmt.Errorf("what %s changed could not be recorded: %w", a.Path, unobserved))
	case err == nil && result == nil:
		result, err = a.judge(reply, written)
	}
	if f.Result = result; err != nil {
		return err
	}
	if err = place.deliver(f); err != nil && !is[*stop](err) {
		return setup(err)
	}
	return err
}

// work gives a result, or an agent's reply that has yet to be held against its contract.
func (a *attempt) work() (reply string, result *workflow.Result, err error) {
	if a.Merge != nil {
		return "", &a.Merge.Result, nil
	}
	defer a.showFiles()()
	a.setWorking(true)
	defer a.setWorking(false)
	if a.Node.Type == workflow.Check {
		checked, err := a.check()
		return "", &checked, err
	}
	reply, err = a.converse()
	return reply, nil, err
}

func (a *attempt) setWorking(working bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.working = working
}

// pass counts time against the attempt, unless it is waiting for its turn or for a person.
func (a *attempt) pass(stride time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.working || len(a.questions) > 0 {
		return
	}
	if a.elapsed += stride; a.Node.Timeout > 0 && a.elapsed >= a.Node.Timeout {
		a.cancel(&stop{Cause: engine.CauseError, Message: fmt.Sprintf("It did not finish within its timeout of %s.", a.Node.Timeout)})
	}
	if a.watch != nil {
		a.heed(a.watch.Pass(stride))
	}
}

func (a *attempt) notice(text string) {
	a.transcript.Write(agent.Event{Kind: agent.Notice, Text: text})
}

// warn is a notice that stays on the attempt's record.
func (a *attempt) warn(text string) {
	a.notice(text)
	a.inbox.post(engine.Noticed{Attempt: a.Number, Text: validText(text)})
}

func setup(err error) error { return &agent.SetupError{Message: remedy.Add(err.Error())} }

func failureOf(err error) *engine.Failure {
	if stopped, ok := errors.AsType[*stop](err); ok {
		return new(engine.Failure(*stopped))
	}
	failure := &engine.Failure{Cause: engine.CauseError, Message: validText(err.Error())}
	switch {
	case is[*agent.SetupError](err):
		failure.Cause = engine.CauseSetup
	case is[*agent.BusyError](err):
		failure.Cause = engine.CauseBusy
	case is[*contract.Broken](err):
		failure.Cause = engine.CauseContract
	case errors.Is(err, agent.ErrSessionGone):
		failure.Cause = engine.CauseSessionLost
	}
	return failure
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
