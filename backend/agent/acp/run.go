package acp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"baton/backend/agent"
)

const (
	haltWait  = time.Second // for a cancelled prompt to end; with a tree's grace, under 5 s
	maxNudges = 8           // of an agent that ends its turn whenever it is refused

	afterRefusal = "That was refused. Carry on without it if you can. If you cannot, say what stands in the way."
	// The first words keep a message that starts with a slash from being taken for a command.
	withMessages = "This came while you were working:\n\n%s\n\nAct on it, then give your whole final reply again."
)

// run is one turn on a peer.
type run struct {
	peer    *peer
	turn    agent.Turn
	ctx     context.Context // its cause says why the turn was halted
	halt    context.CancelCauseFunc
	session sdk.SessionId

	handlers sync.WaitGroup // the agent's messages that are being dealt with

	mu       sync.Mutex // also makes report's calls take turns
	report   func(agent.Event)
	live     bool // between the first prompt and the end
	calls    map[sdk.ToolCallId]*call
	messages []string        // taken and not yet delivered
	reply    strings.Builder // what has been said since the last tool call
	metered  bool            // this prompt's usage has come call by call
	nudge    string          // what to say if this prompt ends for no better reason than a refusal
}

func newRun(ctx context.Context, p *peer, turn agent.Turn, report func(agent.Event)) *run {
	r := &run{peer: p, turn: turn, report: report, calls: map[sdk.ToolCallId]*call{}}
	r.ctx, r.halt = context.WithCancelCause(ctx)
	return r
}

func (r *run) do() (string, error) {
	defer r.halt(nil)
	s, err := r.peer.openSession(r.ctx, sdk.SessionId(r.turn.Session), r.turn.Dir)
	if err != nil {
		return "", err
	}
	if r.session = s.id; !r.peer.claim(s.id, r) {
		return "", errors.New("that conversation is busy with another turn. Try again when that has ended")
	}
	defer r.finish()
	if err := r.configure(s); err != nil {
		return "", err
	}
	return r.converse()
}

// converse prompts until the agent has replied and has heard all that there is to tell it.
func (r *run) converse() (string, error) {
	for text, nudges := r.turn.Prompt, 0; ; {
		reason, err := r.prompt(text)
		if err != nil {
			return "", err
		}
		r.mu.Lock()
		reply, nudge := r.reply.String(), r.nudge
		r.reply.Reset()
		r.nudge, r.metered = "", false
		r.mu.Unlock()
		cutShort := nudge != "" && strings.TrimSpace(reply) == ""
		if err := stopped(reason); err != nil && (!cutShort || reason != sdk.StopReasonCancelled) {
			return "", err
		}

		switch messages := r.takeMessages(); {
		case len(messages) > 0:
			text = fmt.Sprintf(withMessages, strings.Join(messages, "\n\n"))
		case !cutShort:
			return reply, nil
		case nudges == maxNudges:
			return "", errors.New("the agent kept asking for what it had been refused. Allow it, or change the task")
		default:
			text = nudge
			nudges++
		}
	}
}

func (r *run) configure(s session) error {
	model, err := r.peer.chooseModel(r.ctx, s, r.turn.Model)
	asks := r.peer.options.Sandboxed
	if err == nil && !asks {
		asks, err = r.peer.makeAsk(r.ctx, s)
	}
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.live = true
	r.report(agent.Event{Kind: agent.Session, Text: string(s.id), Model: model})
	if !asks {
		r.notice("%s has no mode in which it asks before each change, so its own settings decide what it may do unasked.", r.peer.name())
	}
	return nil
}

// prompt sends text, and waits until the agent has stopped working.
func (r *run) prompt(text string) (sdk.StopReason, error) {
	if r.ctx.Err() != nil {
		return "", context.Cause(r.ctx)
	}
	answered := r.peer.send(sdk.AgentMethodSessionPrompt, sdk.PromptRequest{SessionId: r.session, Prompt: []sdk.ContentBlock{sdk.TextBlock(text)}})
	// A message stays in its channel until it can be delivered, so that a failure does not lose it.
	// Only a channel with no room for it is emptied meanwhile.
	var waiting <-chan string
	if cap(r.turn.Messages) == 0 {
		waiting = r.turn.Messages
	}
	for {
		select {
		case message, open := <-waiting:
			if !open {
				waiting = nil
				continue
			}
			r.mu.Lock()
			r.messages = append(r.messages, message)
			r.mu.Unlock()
		case answer := <-answered:
			return r.conclude(answer)
		case <-r.ctx.Done():
			r.cancel()
			select {
			case answer := <-answered:
				_, _ = r.conclude(answer)
			case <-time.After(haltWait):
			}
			return "", context.Cause(r.ctx)
		}
	}
}

func (r *run) cancel() {
	go func() {
		_ = r.peer.conn.SendNotification(r.peer.ctx, sdk.AgentMethodSessionCancel, sdk.CancelNotification{SessionId: r.session})
	}()
}

func (r *run) conclude(answer response) (sdk.StopReason, error) {
	var result struct {
		StopReason sdk.StopReason
		Usage      usage
	}
	_ = json.Unmarshal(answer.result, &result)
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.metered {
		r.spend(result.Usage)
	}
	if r.ctx.Err() != nil {
		return "", context.Cause(r.ctx)
	}
	return result.StopReason, r.peer.explain("finish its turn", answer.err)
}

// finish withdraws open questions and ends what the turn left running.
func (r *run) finish() {
	r.mu.Lock()
	r.live = false
	ranTools := len(r.calls) > 0
	r.mu.Unlock()
	r.peer.closeSession(r.ctx, r.session)
	r.halt(nil)
	r.handlers.Wait()
	r.peer.release(r.session)
	if ranTools && isQwen(r.peer.options.Command) {
		r.peer.tree.StopBranches(qwenLabel + "=" + string(r.session))
	}
}

// enter admits one of the agent's messages. The caller then owes handlers a Done.
func (r *run) enter() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.live {
		r.handlers.Add(1)
	}
	return r.live
}

func (r *run) takeMessages() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	messages := r.messages
	r.messages = nil
	for r.ctx.Err() == nil && len(r.turn.Messages) > 0 {
		messages = append(messages, <-r.turn.Messages)
	}
	return messages
}

// ask puts a question to a person. Anything but their answer counts as declining.
func (r *run) ask(ctx context.Context, question agent.Question) agent.Answer {
	answer := agent.Answer{Declined: true}
	if r.turn.Ask != nil && r.ctx.Err() == nil {
		given, err := r.turn.Ask(ctx, question)
		if err == nil {
			answer = given
		} else if ctx.Err() == nil {
			r.halt(err)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if answer.Declined {
		r.nudge = afterRefusal
	}
	return answer
}

// notice needs mu.
func (r *run) notice(format string, args ...any) {
	r.report(agent.Event{Kind: agent.Notice, Text: fmt.Sprintf(format, args...)})
}
