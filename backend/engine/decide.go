package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"baton/backend/workflow"
)

// ErrSettled is Vet's answer for a review that is not open.
var ErrSettled = errors.New("the review is no longer open")

// Vet checks a decision against its review, and returns it with its defaults filled in. Applying a
// decision that Vet refuses changes nothing.
func (s *State) Vet(d Decided) (Decided, error) {
	r := s.reviews[d.Review]
	if r == nil {
		return d, ErrSettled
	}
	// Where there is no work to accept, going on means trying again.
	if d.Action == workflow.Accept && r.accept == nil && r.retry != nil {
		d.Action = workflow.Retry
	}
	if !slices.Contains(r.Actions, d.Action) {
		return d, r.refuse(d.Action)
	}
	if d.Action != workflow.Retry && (d.Model != "" || d.Budget != 0 || d.Mute) {
		return d, errors.New("a model, a budget or a muted guard goes only with a retry")
	}
	d.Always = d.Always || r.lasting && d.Action == workflow.Accept
	if d.Always && (r.Kind != KindPermission || d.Action != workflow.Accept) {
		return d, errors.New("only a permission can be allowed for the whole project")
	}
	switch d.Action {
	case workflow.Accept:
		return r.vetChoice(d)
	case workflow.Reject:
		return d, s.vetRejection(r, d)
	case workflow.Edit:
		if d.Edit == nil || len(d.Edit.Artifacts) != 1 {
			return d, errors.New("an edit needs the new content")
		}
		if r.vetEdit != nil {
			return d, r.vetEdit(*d.Edit)
		}
	case workflow.Retry:
		return d, r.vetRetry(d)
	case workflow.Terminate:
	}
	return d, nil
}

func (r *review) refuse(action workflow.Action) error {
	allowed := make([]string, len(r.Actions))
	for i, a := range r.Actions {
		allowed[i] = string(a)
	}
	why := fmt.Sprintf("this review does not allow %q", action)
	if action == workflow.Reject && !r.rejectable {
		why = "no agent comes before " + r.Path + ", so a rejection has nowhere to go"
	}
	return fmt.Errorf("%s; it allows %s", why, strings.Join(allowed, ", "))
}

func (r *review) vetChoice(d Decided) (Decided, error) {
	if d.To != "" {
		d.Picked, d.To = append(slices.Clone(d.Picked), d.To), ""
	}
	var ids []string
	for _, choice := range r.Choices {
		ids = append(ids, choice.ID)
	}
	if len(d.Picked) == 0 {
		ways := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == nowhere })
		switch {
		case r.Kind == KindQuestion && strings.TrimSpace(d.Reason) == "":
			return d, errors.New("a question needs an answer: pick an option, or give the answer as the reason")
		case r.Kind == KindQuestion || r.Kind == KindTask || len(ids) == 0:
			return d, nil
		case len(ways) != 1:
			return d, fmt.Errorf("say which way to go: %s", strings.Join(ids, ", "))
		}
		d.Picked = ways
	}
	if len(ids) == 0 {
		return d, errors.New("this review has no choices to pick from")
	}
	if len(d.Picked) > 1 && !r.Multiple {
		return d, fmt.Errorf("pick only one of %s", strings.Join(ids, ", "))
	}
	d.Picked = slices.Clone(d.Picked)
	for i, picked := range d.Picked {
		if r.offers(picked) {
			continue
		}
		at := slices.IndexFunc(r.edges, func(e *workflow.Edge) bool { return e.To.ID == picked })
		if at < 0 {
			return d, fmt.Errorf("%q is not one of the choices: %s", picked, strings.Join(ids, ", "))
		}
		d.Picked[i] = routeName(r.edges[at])
	}
	return d, nil
}

func (s *State) vetRejection(r *review, d Decided) error {
	if r.asked != nil {
		return nil
	}
	if strings.TrimSpace(d.Reason) == "" {
		return errors.New("a rejection needs a reason, which goes to the agent")
	}
	if d.To == "" {
		return nil
	}
	if producers := s.Producers(r.Number); !slices.Contains(producers, d.To) {
		return fmt.Errorf("%q is not an agent that ran before this review; a rejection can go to %s", d.To, strings.Join(producers, ", "))
	}
	return nil
}

func (r *review) vetRetry(d Decided) error {
	switch {
	case d.Mute && r.Kind != KindGuard:
		return errors.New("no guard tripped here, so there is none to mute")
	case (d.Model != "" || d.Budget != 0) && r.meter == nil:
		return errors.New("another round takes no model or budget")
	case d.Model != "" && r.edit == nil && r.Kind != KindConflict:
		return errors.New("this review is not about one agent, so it has no model to change")
	case d.Budget != 0 && d.Budget <= r.meter.spent():
		return fmt.Errorf("the new budget must be above the %d fresh tokens already spent", r.meter.spent())
	}
	return nil
}

func (e Decided) apply(s *State) {
	d, err := s.Vet(e)
	if err != nil {
		return
	}
	r := s.reviews[d.Review]
	s.close(r, ReviewDecided)
	switch d.Action {
	case workflow.Accept:
		r.accept(d)
	case workflow.Retry:
		r.retry(d)
	case workflow.Edit:
		r.edit(d)
	case workflow.Reject:
		if r.asked != nil {
			r.accept(d)
		} else {
			s.reject(r, d.To, d.Reason)
		}
	case workflow.Terminate:
		s.end(Stopped, strings.TrimSpace(fmt.Sprintf("A person terminated it at %s. %s", r.Path, d.Reason)))
	}
}
