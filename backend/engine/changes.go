package engine

import (
	"cmp"
	"slices"

	"baton/backend/workflow"
)

func (e Snapshotted) apply(s *State) {
	if a := s.live[e.Attempt]; a != nil {
		a.span = &e.Span
	}
}

// Trail returns what is known of a live attempt's changes: its Span, if it has one, and what its
// node had changed before.
func (s *State) Trail(number int) (*Span, *workflow.Artifact) {
	a := s.live[number]
	return a.span, s.past(a.visit.node.path).changed
}

// noteChanges keeps what an attempt did to the working directory, however it ended.
func (s *State) noteChanges(n *node, e Finished) {
	h := s.past(n.path)
	if e.Span != nil {
		// A span that was left open is taken up again by the next attempt.
		h.spans = slices.DeleteFunc(slices.Clone(h.spans), func(open Span) bool { return open.To == "" && open.From == e.Span.From })
		if e.Span.From != e.Span.To {
			h.spans = append(h.spans, *e.Span)
		}
	}
	if e.Changed == nil {
		return
	}
	if h.changed = nil; len(e.Changed.Files) > 0 { // it may have put everything back as it was
		h.changed = s.recordOne(n.path, *e.Changed, n.author())
	}
}

// unclosed is the span of an attempt whose changes could not be recorded, or nil.
func (h *history) unclosed() *Span {
	if last := len(h.spans) - 1; last >= 0 && h.spans[last].To == "" {
		return new(h.spans[last])
	}
	return nil
}

func (s *State) recordOne(path string, artifact workflow.Artifact, author Author) *workflow.Artifact {
	artifact.Version = 0
	return &s.record(path, workflow.Result{Artifacts: []workflow.Artifact{artifact}}, author).Artifacts[0]
}

// withChanges adds to a result all that its node has changed, so that it crosses the node's edges.
func (s *State) withChanges(n *node, result workflow.Result) workflow.Result {
	if changed := s.past(n.path).changed; changed != nil {
		result.Artifacts = append(slices.Clone(result.Artifacts), *changed)
	}
	return result
}

// changesOf joins what a map's items changed into one artifact, or none.
func changesOf(items []*node) []workflow.Artifact {
	joined := workflow.Artifact{Name: workflow.FilesName, Kind: workflow.KindCode}
	for _, n := range items {
		if changed, ok := n.visit.result.Artifact(workflow.FilesName); ok && changed.Changes() {
			joined.Files = append(joined.Files, changed.Files...)
			if changed.Kind != workflow.KindCode {
				joined.Kind = workflow.KindDirectory
			}
		}
	}
	if joined.Files = workflow.Accumulate(joined.Files); len(joined.Files) == 0 {
		return nil
	}
	return []workflow.Artifact{joined}
}

// SpansFrom returns, oldest first, the changes made by the node at path and by those after it, here
// and in earlier executions, and the paths of those nodes. landed is work that a person merged later.
func (s *State) SpansFrom(path string, landed map[string][]Span) (spans []Span, owners []string) {
	paths := map[string]bool{path: true}
	s.root.walk(func(target *node) {
		for n := target; target.path == path; n = n.container().node {
			for next := range n.andAfter() {
				paths[next.path] = paths[next.path] || next != n
			}
			if n.container() == nil {
				break
			}
		}
	})
	for _, inner := range sortedKeys(s.history) {
		for end := range len(inner) + 1 {
			if paths[inner[:end]] && within(inner, inner[:end]) {
				spans, owners = append(append(spans, s.history[inner].spans...), landed[inner]...), append(owners, inner)
				break
			}
		}
	}
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(a.At, b.At) })
	return spans, owners
}

// Undone notes that the file changes of these nodes have been undone.
func (l *Legacy) Undone(paths []string) {
	for _, path := range paths {
		past := l.Past[path]
		past.Spans, past.Changed = nil, nil
		l.Past[path] = past
	}
}

// apply asks again, under a new number, so that a decision on what was shown before cannot count.
func (e Outdated) apply(s *State) {
	r := s.reviews[e.Review]
	if r == nil {
		return
	}
	r.Judges = slices.Clone(r.Judges)
	show := func(path string, now workflow.Artifact) {
		for j, ref := range r.Judges {
			if ref.Path == path && ref.Name == now.Name {
				r.Judges[j].Version = now.Version
			}
		}
	}
	for i, path := range e.Paths {
		now := s.recordOne(path, e.Now[i], ByBaton)
		s.past(path).changed = now
		show(path, *now)
	}
	if e.Edit != nil && r.revise != nil {
		for _, now := range r.revise(*e.Edit).Artifacts {
			if now.Name == e.Edit.Edit.Artifacts[0].Name {
				show(r.Path, now)
			}
		}
	}
	delete(s.reviews, r.Number)
	s.emit(ReviewClosed{r.Number, ReviewOutdated})
	s.opened++
	r.Number, r.Outdates = s.opened, r.Number
	s.reviews[r.Number] = r
	s.emit(ReviewOpened{r.Review})
}
