package engine

import "baton/backend/workflow"

// The ways to settle a conflict.
const (
	SideProject = "project"
	SideNode    = "node"
	SideEdited  = "edited"
)

// openConflict asks a person about finished work that could not be merged.
func (s *State) openConflict(v *visit, failure Failure, result workflow.Result) {
	n, w := v.node, v.work
	r := s.judge(n, KindConflict, failure.Message)
	r.Choices = []Choice{
		{SideProject, "Where they conflict, keep the project's"},
		{SideNode, "Where they conflict, take those of " + n.path},
		{SideEdited, "I have settled them in the copy"},
	}
	r.accept = func(d Decided) {
		w.merge = &Merge{Side: d.Picked[0], Result: result}
		s.enqueue(v)
	}
	if n.def.Type == workflow.Agent {
		r.meter = &w.meter
		r.retry = func(d Decided) {
			w.merge, w.failure, w.replied, w.known = nil, &failure, w.session != "", len(w.feedback)
			s.tryAgain(v, r, d)
		}
	}
	s.hold(v, r, nil)
}
