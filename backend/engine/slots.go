package engine

// pool is a number of slots, handed out in the order asked for.
type pool struct {
	free    int
	waiting []*visit
}

// poolsFor lists the slots that an attempt needs. Every attempt takes them in this order, from the
// working directory through its innermost container to the workflow, so none can block another for good.
func (s *State) poolsFor(n *node) []*pool {
	pools := make([]*pool, 0, 2)
	if !n.def.Access.ReadOnly && !n.def.Isolate {
		pools = append(pools, &s.writers)
	}
	for owner := n.container(); owner != nil; owner = owner.node.container() {
		if owner.fanOut != nil {
			pools = append(pools, &owner.fanOut.slots)
		} else {
			pools = append(pools, &owner.inner.slots)
		}
	}
	return append(pools, &s.root.slots)
}

// enqueue lines a visit up for its next attempt.
func (s *State) enqueue(v *visit) {
	s.move(v.node, Queued)
	s.acquire(v)
}

func (s *State) acquire(v *visit) {
	w := v.work
	for ; w.held < len(w.pools); w.held++ {
		p := w.pools[w.held]
		if p.free == 0 {
			p.waiting = append(p.waiting, v)
			return
		}
		p.free--
	}
	s.ready = append(s.ready, v)
}

// vacate hands a visit's slots to whoever is next in line for each.
func (s *State) vacate(v *visit) {
	w := v.work
	for w.held > 0 {
		w.held--
		p := w.pools[w.held]
		p.free++
		for p.free > 0 && len(p.waiting) > 0 {
			next := p.waiting[0]
			p.waiting = p.waiting[1:]
			if !next.dropped {
				s.acquire(next)
			}
		}
	}
}

// dispatch starts the attempts that are ready, as far as a pause and the budgets allow.
func (s *State) dispatch() {
	for len(s.ready) > 0 && s.mayStart() {
		v := s.ready[0]
		s.ready = s.ready[1:]
		switch {
		case v.dropped:
		case s.affords(v):
			s.start(v)
		default:
			s.vacate(v)
		}
	}
}
