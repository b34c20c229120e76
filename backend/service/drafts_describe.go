package service

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"time"

	"baton/backend/agent"
	"baton/backend/builder"
	"baton/backend/delivery"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workspace"
)

const (
	describePatience = 10 * time.Minute
	describeTurns    = 4 // the first answer, and corrections of it
)

// DescribeRequest has an agent change a draft as a person describes.
type DescribeRequest struct {
	Draft string `json:"draft"`
	Text  string `json:"text"`
	Agent string `json:"agent,omitempty"`
	Dir   string `json:"dir,omitempty"` // the project, which the agent may read
}

// Description is how far an agent has got with the latest request about a draft.
type Description struct {
	Working bool   `json:"working"`
	Said    string `json:"said"` // its words, without its operations
	Error   string `json:"error"`
}

// describing is one request at work.
type describing struct {
	*Service
	request DescribeRequest
	stop    context.CancelFunc

	spend    delivery.Spend
	answered bool

	mu    sync.Mutex
	state Description
}

// Describe sets an agent to work on a draft in the background. Its changes reach the draft as it
// writes them, and wait there for a person to keep or undo them.
func (s *Service) Describe(ctx context.Context, request DescribeRequest) error {
	switch {
	case s.options.Rehearse:
		return refuse("This Baton only rehearses, so it asks no agent.")
	case strings.TrimSpace(request.Text) == "":
		return refuse("The message is empty.")
	}
	worker, err := s.agent(request.Agent)
	if err = cmp.Or(err, vetText("message", request.Text)); err != nil {
		return err
	}
	if request.Dir != "" {
		if request.Dir, err = workspace.Resolve(request.Dir); err != nil {
			return refusal(err)
		}
	}
	life, stop := context.WithTimeout(s.life, describePatience)
	d := &describing{Service: s, request: request, stop: stop, state: Description{Working: true}}
	if earlier, loaded := s.described.LoadOrStore(request.Draft, d); loaded && (earlier.(*describing).now().Working || !s.described.CompareAndSwap(request.Draft, earlier, d)) {
		stop()
		return refuse("An agent is already at work on this draft. Wait for it, or stop it.")
	}
	s.spawn(func(context.Context) { //nolint:contextcheck // it outlives the call
		defer stop()
		err := d.converse(life, worker)
		err = cmp.Or(err, d.book(context.WithoutCancel(life)))
		d.mu.Lock()
		defer d.mu.Unlock()
		switch d.state.Working = false; {
		case errors.Is(life.Err(), context.DeadlineExceeded):
			d.state.Error = messageOf(refuse("The agent did not finish within %s.", describePatience))
		case err != nil && life.Err() == nil:
			d.state.Error = messageOf(err)
		}
	})
	return ctx.Err()
}

// Description returns the state of this process's latest request about a draft.
func (s *Service) Description(draft string) Description {
	if d, ok := s.described.Load(draft); ok {
		return d.(*describing).now()
	}
	return Description{}
}

// StopDescribing halts the agent that works on a draft. What it has changed stays, to keep or undo.
func (s *Service) StopDescribing(draft string) {
	if d, ok := s.described.Load(draft); ok {
		d.(*describing).stop()
	}
}

func (d *describing) now() Description {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.state
}

func (d *describing) converse(ctx context.Context, worker agent.Agent) error {
	handle := Handle{Draft: d.request.Draft}
	built, err := d.ReadGraph(ctx, handle)
	if err != nil {
		return err
	}
	if built.Graph == nil {
		return refuse("The workflow's text cannot be read. Mend it first.")
	}
	catalogue, err := d.SearchCatalogue(ctx, "", builder.KindPreset, builder.KindAgent, builder.KindTemplate)
	if err != nil {
		return err
	}
	turn := agent.Turn{
		Title: "Baton: describe a workflow", Dir: d.request.Dir, ReadOnly: true,
		Prompt: builder.Brief(built.Graph, built.Problems, catalogue.Entries, d.request.Text),
		Ask:    func(context.Context, agent.Question) (agent.Answer, error) { return agent.Answer{Declined: true}, nil },
	}
	if turn.Dir == "" {
		if turn.Dir, err = d.scratch("describe-"); err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(turn.Dir) }()
	}
	for turns := 1; ; turns++ {
		reply := answering{describing: d}
		text, err := runMetered(ctx, worker, turn, &d.spend, func(event agent.Event) {
			if event.Kind == agent.Session {
				turn.Session = event.Text
			}
			if event.Kind == agent.Text {
				reply.take(ctx, event.Text)
			}
		})
		if err != nil {
			return err
		}
		if d.answered = true; reply.text == "" { // it did not stream
			reply.take(ctx, text)
		}
		if built, err = d.ReadGraph(ctx, handle); err != nil {
			return err
		}
		switch {
		case reply.blocks == 0 && turns == 1, reply.refused == nil && len(built.Problems) == 0:
			return nil
		case reply.blocks > 0 && turns < describeTurns:
			turn.Prompt = builder.Correction(built.Graph, built.Problems, reply.refused)
		case reply.refused != nil:
			return reply.refused
		default:
			return refuse("The agent left a problem. %s", built.Problems[0].Message)
		}
	}
}

func (d *describing) book(ctx context.Context) error {
	if d.spend.Calls == 0 && !d.answered {
		return nil
	}
	row := expenseOf(d.spend, time.Now(), d.answered)
	row.Dir, row.Stage, row.Role = d.request.Dir, "describe", "Workflow designer"
	return d.store.Write(ctx, func(q *db.Queries) error { return store.Book(ctx, q, row) })
}

// answering is one reply as it grows.
type answering struct {
	*describing
	text, unread string
	blocks       int
	refused      error // why a block was not applied; later ones would build on it
}

func (a *answering) take(ctx context.Context, piece string) {
	a.text, a.unread = a.text+piece, a.unread+piece
	for strings.Contains(piece, "`") {
		block, rest, found := builder.NextBlock(a.unread)
		if !found {
			break
		}
		if a.unread, a.blocks = rest, a.blocks+1; a.refused == nil {
			a.refused = a.apply(ctx, block)
		}
	}
	said := builder.Prose(a.text)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.state.Said = cmp.Or(said, a.state.Said)
}

func (a *answering) apply(ctx context.Context, block string) error {
	ops, err := builder.ReadOps([]byte(block))
	if err == nil && len(ops) > 0 {
		if d, _ := a.store.Queries().Draft(ctx, a.request.Draft); string(d.Text) == emptyWorkflow {
			ops = append(ops, []byte(`{"op":"unset","key":"layout"}`)) // so that the canvas lays out the whole
		}
		_, _, err = a.editDraft(ctx, a.request.Draft, BuildRequest{Ops: ops})
	}
	return refusal(err)
}
