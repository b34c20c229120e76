package dsh

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"baton/backend/agent"
)

const (
	allowed  = "allowed-once"
	rejected = "rejected"
	declined = "The person declined to answer."
)

// requests is a run's approvals and questions.
type requests struct {
	pending   map[string]*pending // by the request's id
	answers   chan answered
	approvals map[string]call // by DSH's id for the approval, as its log tells
	granted   map[string]int  // leave given and not yet used, by call
}

type pending struct {
	*request
	withdraw context.CancelFunc // nil until it has been raised
	settled  bool
}

type answered struct {
	to    *pending
	value any
	err   error
}

func newRequests() requests {
	return requests{pending: map[string]*pending{}, answers: make(chan answered), approvals: map[string]call{}, granted: map[string]int{}}
}

// receive takes a request, which a host repeats on each new connection.
func (r *run) receive(q *request) {
	if r.pending[q.id] == nil {
		r.pending[q.id] = &pending{request: q}
		r.raiseWaiting()
	}
}

// raiseWaiting raises the requests that can be described. An approval may overtake its tool call.
func (r *run) raiseWaiting() {
	for _, p := range r.pending {
		made, known := r.sessions[p.session].calls[p.CallID]
		if p.withdraw != nil || r.halting || !r.started || !known && p.CallID != "" {
			continue
		}
		ctx, withdraw := context.WithCancel(r.work)
		p.withdraw = withdraw
		r.workers.Go(func() {
			result := answered{to: p}
			if len(p.Questions) > 0 {
				result.value, result.err = askAll(ctx, r.turn, p.Questions)
			} else {
				result.value, result.err = approve(ctx, r.turn, p.request, made)
			}
			if ctx.Err() == nil {
				select {
				case r.answers <- result:
				case <-ctx.Done():
				}
			}
		})
	}
}

func (r *run) settle(a answered) {
	if a.to.settled {
		return
	}
	r.withdraw(a.to.id)
	if a.err != nil {
		r.fail(a.err)
		return
	}
	name := r.sessions[a.to.session].callName(a.to.CallID)
	switch a.value {
	case allowed:
		r.granted[name]++
	case rejected:
		r.notice("The agent was refused permission: %s", a.to.Reason)
	}
	r.fail(persist(r.work, func(ctx context.Context) error { return r.host.wire.answer(ctx, a.to.request, a.value) }))
}

// withdraw closes a request for good, so that a repeat of it is not raised again.
func (r *run) withdraw(id string) {
	if p := r.pending[id]; p != nil {
		if p.withdraw != nil {
			p.withdraw()
		}
		p.settled, p.withdraw = true, func() {}
	}
}

// withdrawFrom forgets a session's open requests. Any that is in fact still open will come again.
func (r *run) withdrawFrom(s *session) {
	for id, p := range r.pending {
		if p.session == s.session && !p.settled {
			r.withdraw(id)
			delete(r.pending, id)
		}
	}
}

func (r *run) withdrawAll() {
	for id := range r.pending {
		r.withdraw(id)
	}
}

func (r *run) approvalAsked(_ *session, d *eventData) { r.approvals[d.ID] = d.call }

func (r *run) approvalDecided(s *session, d *eventData) {
	id := r.approvals[d.ID].CallID
	delete(r.approvals, d.ID)
	for _, p := range r.pending {
		if p.ApprovalID == d.ID {
			r.withdraw(p.id)
		}
	}
	if d.Outcome != allowed {
		return
	}
	if r.granted[s.callName(id)]--; r.granted[s.callName(id)] < 0 {
		r.fail(errors.New("a request for permission was allowed in DSH and not in Baton, so Baton halted the agent. Check what it changed before you try again"))
	}
}

// askAll puts the questions in turn. It returns nil if the person declines any.
func askAll(ctx context.Context, turn agent.Turn, questions []question) (any, error) {
	if turn.Ask == nil {
		return nil, nil
	}
	var answers []object
	for _, q := range questions {
		asked := q.forPerson()
		answer, err := turn.Ask(ctx, asked)
		if err != nil || answer.Declined {
			return nil, err
		}
		answers = append(answers, q.answerFrom(asked.Options, answer))
	}
	return object{"answers": answers}, nil
}

func (q question) forPerson() agent.Question {
	asked := agent.Question{Multiple: q.MultiSelect}
	var notes []string
	for _, option := range q.Options {
		asked.Options = append(asked.Options, option.Label)
		if option.Description != "" {
			notes = append(notes, fmt.Sprintf("- %s: %s", option.Label, option.Description))
		}
	}
	asked.Text = paragraphs(q.Question, q.Detail, strings.Join(notes, "\n"))
	return asked
}

// answerFrom turns into free text whatever DSH would refuse as a choice.
func (q question) answerFrom(options []string, answer agent.Answer) object {
	selected := slices.DeleteFunc(slices.Clone(options), func(option string) bool { return !slices.Contains(answer.Picked, option) })
	text := strings.TrimSpace(answer.Text)
	if len(selected) != len(answer.Picked) || !q.MultiSelect && (len(selected) > 1 || text != "") {
		selected, text = nil, paragraphs(strings.Join(answer.Picked, ", "), text)
	}
	reply := object{"id": q.ID, "selected": append([]string{}, selected...)}
	if text != "" {
		reply["custom"] = text
	}
	return reply
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}
