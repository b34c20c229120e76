package engine

import (
	"iter"
	"slices"

	"baton/backend/workflow"
)

// upstream yields the nodes at and before a review's node, nearest first, one distance at a time,
// going on beyond the map or subworkflow that it lies in.
func upstream(from *node) iter.Seq[[]*node] {
	return func(yield func([]*node) bool) {
		if !yield([]*node{from}) {
			return
		}
		seen := map[*node]bool{}
		for level := []*node{from}; len(level) > 0; {
			var next []*node
			for _, n := range level {
				for _, before := range n.before() {
					if !seen[before] {
						seen[before] = true
						next = append(next, before)
					}
				}
			}
			if level = next; !yield(level) {
				return
			}
		}
	}
}

func (n *node) before() []*node {
	if n.item != nil || n.def.Type == workflow.Start {
		if owner := n.container(); owner != nil {
			return owner.node.before()
		}
		return nil
	}
	var before []*node
	for _, e := range n.sources() {
		before = append(before, n.frame.node(e.From))
	}
	return before
}

// produces reports whether running the node again would put an agent to work.
func (n *node) produces() bool {
	v := n.visit
	return v != nil && !v.passesThrough() && (v.result != nil || v.work != nil) && hasAgent(n.def)
}

func hasAgent(def *workflow.Node) bool {
	switch {
	case def.Disabled:
		return false
	case def.Type == workflow.Map:
		return hasAgent(def.Each)
	case def.Type == workflow.Subworkflow:
		return slices.ContainsFunc(def.Sub.Nodes, hasAgent)
	default:
		return def.Type == workflow.Agent
	}
}

func onlyProducers(nodes []*node) []*node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return !n.produces() })
}

// nearestProducers are where a rejection goes by default. After a join there may be several.
func nearestProducers(n *node) []*node {
	for level := range upstream(n) {
		if producers := onlyProducers(level); len(producers) > 0 {
			return producers
		}
	}
	return nil
}

func allProducers(n *node) []*node {
	var producers []*node
	for level := range upstream(n) {
		for _, producer := range onlyProducers(level) {
			producer.walk(func(inner *node) {
				if inner.produces() {
					producers = append(producers, inner)
				}
			})
		}
	}
	return producers
}

// Producers lists the paths that a rejection at an open review can go to, nearest first.
func (s *State) Producers(number int) []string {
	paths := []string{}
	if r := s.reviews[number]; r != nil && r.rejectable {
		for _, n := range allProducers(r.node) {
			paths = append(paths, n.path)
		}
	}
	return paths
}

// reject runs the producers again with the reason, and then everything that came of their results.
func (s *State) reject(r *review, to, reason string) {
	targets := nearestProducers(r.node)
	if to != "" {
		targets = slices.DeleteFunc(allProducers(r.node), func(n *node) bool { return n.path != to })
	}
	visits := make([]*visit, len(targets))
	for i, n := range targets {
		visits[i] = n.visit
	}
	for _, n := range targets {
		s.reenter(n.container())
		s.reset(n)
	}
	for i, n := range targets {
		h := s.past(n.path)
		h.feedback = append(h.feedback, reason)
		if n.unsettled == 0 {
			if w := visits[i].work; w != nil && w.replied {
				h.session = w.session
			}
			n.insisted = true
			s.consider(n)
		}
	}
}

// feedbackFor is what people have said against a node's work, or against that of what it lies in.
func (s *State) feedbackFor(n *node) []string {
	own := s.past(n.path).feedback
	if owner := n.container(); owner != nil {
		return slices.Concat(s.feedbackFor(owner.node), own)
	}
	return slices.Concat(s.legacy.Notes, own)
}
