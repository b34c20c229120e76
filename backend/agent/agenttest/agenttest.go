// Package agenttest is the suite that every agent.Agent passes, and the tools that it is written
// with, which a back end's own tests can use too.
package agenttest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"baton/backend/agent"
	"baton/backend/testrig"
	"baton/backend/workflow"
)

// patience bounds a wait for something that should already be on its way.
const patience = 90 * time.Second

// Subject describes a back end to the suite. All the tests share one Agent, one after another.
type Subject struct {
	// New returns the agent, talking to model. The suite closes it.
	New func(t *testing.T, model *testrig.Model) agent.Agent

	// Simulated is an agent that calls no model, and so takes only the tests that need none.
	Simulated bool

	// OtherModel is a model other than the default that a Turn can name. Empty skips that test.
	OtherModel string

	// Question makes the agent ask a person to choose. Nil is an agent that cannot ask.
	Question func(text string, options ...string) testrig.Reply

	// Overreach makes the agent ask for permission to create that file, which is outside the turn's
	// directory. Nil is an agent that never asks.
	Overreach func(path string) testrig.Reply

	// Skip gives the reason for each test, by name, that the back end cannot pass.
	Skip map[string]string
}

// Run runs the suite.
func Run(t *testing.T, subject Subject) {
	model := testrig.NewModel(t, nil)
	s := &suite{Subject: subject, Rig: Rig{Agent: subject.New(t, model), Model: model}}
	t.Cleanup(func() { require.NoError(t, s.Agent.Close()) })
	tests := anyAgentTests
	if !subject.Simulated {
		tests = slices.Concat(tests, realAgentTests)
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if reason, ok := subject.Skip[test.name]; ok {
				t.Skip(reason)
			}
			test.run(s, t)
		})
	}
}

type suite struct {
	Subject
	Rig
}

// Rig is an agent and the model behind it.
type Rig struct {
	Agent agent.Agent
	Model *testrig.Model
}

// Turn returns a turn in a new directory, and scripts the model to answer its prompt with replies.
// The turn fails if the agent asks anything.
func (r Rig) Turn(tb testing.TB, replies ...testrig.Reply) agent.Turn {
	prompt := fmt.Sprintf("Do the work of %s.", tb.Name())
	r.Model.SetScript(testrig.Script{testrig.On(prompt, replies...)})
	return agent.Turn{
		Title: "Test", Dir: tb.TempDir(), Prompt: prompt, Node: &workflow.Node{},
		Ask: func(_ context.Context, q agent.Question) (agent.Answer, error) {
			return agent.Answer{}, fmt.Errorf("the agent should not have asked: %s", q.Text)
		},
	}
}

// Start runs a turn in the background. It is cancelled when the test ends.
func (r Rig) Start(tb testing.TB, turn agent.Turn) *Attempt {
	ctx, cancel := context.WithCancel(tb.Context())
	a := &Attempt{Cancel: cancel, tb: tb, done: make(chan struct{}), reported: make(chan struct{}, 1)}
	go func() {
		defer close(a.done)
		a.reply, a.err = r.Agent.Run(ctx, turn, a.record)
	}()
	tb.Cleanup(func() { <-a.done })
	return a
}

// Finish runs a turn that must succeed.
func (r Rig) Finish(tb testing.TB, turn agent.Turn) *Attempt {
	tb.Helper()
	a := r.Start(tb, turn)
	a.Reply()
	return a
}

// Attempt is one call of Agent.Run.
type Attempt struct {
	Cancel context.CancelFunc

	tb       testing.TB
	done     chan struct{}
	reported chan struct{}
	reply    string
	err      error

	mu     sync.Mutex
	events []agent.Event
}

func (a *Attempt) record(event agent.Event) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.events = append(a.events, event)
	select {
	case <-a.done:
		a.tb.Errorf("an event came after Run had returned: %+v", event)
	default:
	}
	select {
	case a.reported <- struct{}{}:
	default:
	}
}

// Wait returns what Run returned.
func (a *Attempt) Wait() (string, error) {
	a.tb.Helper()
	Receive(a.tb, a.done)
	return a.reply, a.err
}

// Reply waits for Run to succeed.
func (a *Attempt) Reply() string {
	a.tb.Helper()
	reply, err := a.Wait()
	require.NoError(a.tb, err)
	return reply
}

// Failure waits for Run to fail, which leaves no reply.
func (a *Attempt) Failure() error {
	a.tb.Helper()
	reply, err := a.Wait()
	require.Error(a.tb, err, "the reply is %q", reply)
	require.Empty(a.tb, reply)
	return err
}

// Events returns those of one kind so far.
func (a *Attempt) Events(kind agent.EventKind) []agent.Event {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(a.events), func(event agent.Event) bool { return event.Kind != kind })
}

// Text joins the events of one kind so far. Text(agent.Session) is the session's id.
func (a *Attempt) Text(kind agent.EventKind) string {
	var text strings.Builder
	for _, event := range a.Events(kind) {
		text.WriteString(event.Text)
	}
	return text.String()
}

// Tokens sums the usage so far.
func (a *Attempt) Tokens() (sum workflow.Tokens) {
	for _, event := range a.Events(agent.Usage) {
		sum = sum.Plus(event.Tokens)
	}
	return sum
}

// Await waits until Text(kind) contains text.
func (a *Attempt) Await(kind agent.EventKind, text string) {
	a.tb.Helper()
	for deadline := time.After(patience); !strings.Contains(a.Text(kind), text); {
		select {
		case <-a.reported:
		case <-a.done:
			require.Contains(a.tb, a.Text(kind), text, "Run has returned %v", a.err)
		case <-deadline:
			a.tb.Fatalf("no %s event says %q; they say %q", kind, text, a.Text(kind))
		}
	}
}

// Receive waits for a value, and fails the test if none comes.
func Receive[T any](tb testing.TB, from <-chan T) (value T) {
	tb.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		tb.Fatalf("nothing came in %v", patience)
	}
	return value
}

// Calls is what that many model calls cost, at the scripted model's default price.
func Calls(count int64) workflow.Tokens {
	each := testrig.DefaultUsage
	return workflow.Tokens{Input: count * each.Input, CacheRead: count * each.CacheRead, Output: count * each.Output}
}

// Person stands behind Turn.Ask, and lets a test answer in its own time.
type Person struct {
	Asked     chan agent.Question
	Answers   chan agent.Answer
	Withdrawn chan struct{}
}

// Attend puts a Person behind a turn.
func Attend(turn *agent.Turn) Person {
	const room = 16
	p := Person{make(chan agent.Question, room), make(chan agent.Answer, room), make(chan struct{}, room)}
	turn.Ask = func(ctx context.Context, q agent.Question) (agent.Answer, error) {
		p.Asked <- q
		select {
		case answer := <-p.Answers:
			return answer, nil
		case <-ctx.Done():
			p.Withdrawn <- struct{}{}
			return agent.Answer{}, ctx.Err()
		}
	}
	return p
}
