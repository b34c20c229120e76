package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"baton/backend/agent"
	"baton/backend/contract"
	"baton/backend/engine"
	"baton/backend/guard"
	"baton/backend/prompt"
	"baton/backend/store/db"
	"baton/backend/transcript"
	"baton/backend/workflow"
)

// attempt is one try of an agent or a check. Every attempt takes the path of run, real or rehearsed.
type attempt struct {
	engine.Start
	runner      *Runner
	execution   *db.Execution
	inbox       *inbox
	ctx         context.Context //nolint:containedctx // it is the attempt's life, which begins before run
	cancel      context.CancelCauseFunc
	transcript  *transcript.Writer
	text        string // an agent's prompt, or a check's input
	attachments []prompt.Attachment

	mu      sync.Mutex
	working bool // its turn in the working directory has come
	elapsed time.Duration
	watch   *guard.Watch
	conversation
}

// stop is the cause with which an attempt is cancelled, and the failure that it then ends in.
type stop engine.Failure

func (s *stop) Error() string { return s.Message }

// prepare readies an attempt for the commit that starts it, and returns what to record as its prompt.
func (d *driver) prepare(start engine.Start) string {
	a := &attempt{Start: start, runner: d.Runner, execution: &d.journal.Execution, inbox: &d.inbox}
	a.ctx, a.cancel = context.WithCancelCause(context.Background())
	a.transcript = transcript.NewWriter(d.Transcript(a.execution.ID, start.Number))
	d.attempts[start.Number] = a

	brief := prompt.Brief{
		Node: start.Node, Request: start.Request, Inputs: start.Inputs, Feedback: start.Feedback, Previous: start.Previous,
		Answers: start.Answers, Round: start.Round, Rounds: start.Rounds, Continued: start.Continued, InputDir: a.inputDir(),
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

// inputDir holds the inputs that are passed as files. It lasts as long as the execution, as a later
// attempt may continue a conversation that names them.
func (a *attempt) inputDir() string {
	return filepath.Join(a.runner.Home(a.execution.ID), "inputs", strconv.Itoa(a.Number))
}

func (a *attempt) run() {
	defer a.cancel(nil)
	finished := engine.Finished{Attempt: a.Number}
	result, err := a.perform(&finished.Files)
	if closing := a.transcript.Close(); err == nil && closing != nil {
		err = &agent.SetupError{Message: fmt.Sprintf("Baton could not %v. Free some disk space and try again.", closing)}
	}
	if err != nil && a.ctx.Err() != nil {
		err = context.Cause(a.ctx)
	}
	switch {
	case errors.Is(err, errQuit):
		return
	case err != nil:
		finished.Failure = failureOf(err)
		finished.Failure.Tail = a.lastWords()
	default:
		finished.Result, finished.Heard = &result, a.heard()
	}
	a.inbox.post(finished)
}

func (a *attempt) perform(files *[]string) (workflow.Result, error) {
	if err := a.ctx.Err(); err != nil {
		return workflow.Result{}, err
	}
	if err := a.exportInputs(); err != nil {
		return workflow.Result{}, setup(err)
	}
	turn, err := a.takeTurn()
	if err != nil {
		return workflow.Result{}, setup(err)
	}
	defer turn.release()
	a.mu.Lock()
	a.working = true
	a.mu.Unlock()

	if a.Node.Type == workflow.Check {
		result, err := a.check()
		*files = turn.changes()
		return result, err
	}
	reply, err := a.converse()
	if *files = turn.changes(); err != nil {
		return workflow.Result{}, err
	}
	return a.judge(reply, *files)
}

func (a *attempt) exportInputs() error {
	for _, attachment := range a.attachments {
		if err := a.runner.Store.Contents.Export(attachment.Artifact, attachment.Path); err != nil && !errors.Is(err, os.ErrExist) {
			return err
		}
	}
	return nil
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

func setup(err error) error { return &agent.SetupError{Message: err.Error()} }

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
