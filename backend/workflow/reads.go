package workflow

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// outcome is what compiling a text gave.
type outcome[T any] struct {
	value T
	err   error
}

// remember compiles a text once, however many nodes or edges repeat it.
func remember[T any](cache map[string]outcome[T], text string, compile func(string) (T, error)) (T, error) {
	known, ok := cache[text]
	if !ok {
		known.value, known.err = compile(text)
		cache[text] = known
	}
	return known.value, known.err
}

func (r *reader) expression(f field) *Expr {
	text := r.filled(f, "an expression")
	if text == "" {
		return nil
	}
	shared, err := remember(r.exprs, text, compile)
	e := *shared
	switch e.key, e.line = f.key, r.lineOf(f); {
	case err != nil:
		r.report(badExpression.at(f.line, f.key, text, err))
	case (f.key == "when" || f.key == "only_if") && !e.canGive(reflect.Bool):
		r.report(badExpression.at(f.line, f.key, text, "it gives neither true nor false"))
	case f.key == "over" && !e.canGive(reflect.Slice):
		r.report(badExpression.at(f.line, f.key, text, "it does not give a list"))
	case f.key == "with" && !e.canGive(reflect.Map):
		r.report(badExpression.at(f.line, f.key, text, "it does not give an object, such as {plan: nodes.plan.output}"))
	case f.key == "run_from" && !e.canGive(reflect.String):
		r.report(badExpression.at(f.line, f.key, text, "it does not give text"))
	}
	return &e
}

// place is where an expression stands.
type place struct {
	node    *Node // the edge's source, or the map in Workflow.Nodes
	source  *Node // whose result the bare names read; nil where there is no one such node
	onEdge  bool
	hasItem bool
	inItem  bool // in a map that another map runs, where `output` is that map's item
}

// readChecker refuses expressions that read what cannot be there when they run.
type readChecker struct {
	*reader
	inputs   map[string]*RunInput
	ordered  bool
	backward []backwardRead
}

func (r *reader) checkReads(order []*Node) {
	c := readChecker{reader: r, ordered: order != nil, inputs: map[string]*RunInput{}}
	for _, input := range r.flow.Inputs {
		c.inputs[input.Name] = input
	}
	for _, n := range r.flow.Nodes {
		r.node = n.ID
		for _, e := range n.Out {
			c.check(e.When, place{node: n, source: n, onEdge: true})
		}
		for m := n; m != nil; m = m.Each {
			c.checkPlaceholders(m, m != n)
			c.check(m.Commands, place{node: n, source: m, onEdge: true, hasItem: m != n})
			if m.Type != Map && m.RunFrom == nil && m.OnlyIf == nil && m.With == nil {
				continue
			}
			at := place{node: n, source: solePredecessor(n), hasItem: m != n, inItem: m != n}
			for _, e := range []*Expr{m.OnlyIf, m.With, m.RunFrom, m.Over} {
				c.check(e, at)
			}
			at.hasItem = true
			for _, e := range []*Expr{m.Key, m.After, m.Writes, m.Reads} {
				c.check(e, at)
			}
		}
	}
	if c.ordered {
		for _, late := range notEarlier(r.flow, order, c.backward) {
			r.reportOn(late.from.ID, laterNode.at(late.expr.line, late.expr.key, late.target.ID, late.from.ID))
		}
	}
}

func solePredecessor(n *Node) (sole *Node) {
	for _, e := range n.In {
		if e.Closes == nil {
			if sole != nil && sole != e.From {
				return nil
			}
			sole = e.From
		}
	}
	return sole
}

func (c *readChecker) check(e *Expr, at place) {
	if e == nil {
		return
	}
	for _, use := range e.reads {
		if why := c.whyNot(e, use, at); why != "" {
			c.report(nameNotHere.at(e.line, e.key, use.name, why))
		}
	}
}

// whyNot says why a name is not there to read. Other faults of the read it reports itself.
func (c *readChecker) whyNot(e *Expr, use read, at place) string {
	switch {
	case use.node != "":
		target := c.flow.Node(use.node)
		if target == nil {
			c.reportUnknownNode(e.line, "`"+e.key+"`", use.node)
			return ""
		}
		if target != at.node || !at.onEdge {
			c.backward = append(c.backward, backwardRead{e, at.node, target})
		}
		return c.whyNotOf(target, e, use)
	case use.name == "inputs":
		c.checkInputRead(e, use)
	case use.name == "item" && !at.hasItem:
		return "there is an item only in a map's `key`, `after`, `writes` and `reads`, and in its `each`. Read `output` instead"
	case use.name == "exhausted" && (!at.onEdge || c.ordered && at.node.Loop == nil):
		return "that is set only on an edge from a node in a loop. Move the condition to such an edge"
	case use.name == "round" && (at.inItem || c.ordered && at.node.Loop == nil):
		return "only a node in a loop has that. Move the expression into the loop"
	case !slices.Contains(resultNames, use.name), at.inItem && use.name == "output":
	case at.inItem, at.source == nil && c.ordered:
		return "no single node comes before this one. Name the one you mean, as in nodes.ID." + use.name
	case at.source != nil:
		return c.whyNotOf(at.source, e, use)
	}
	return ""
}

func (c *readChecker) whyNotOf(n *Node, e *Expr, use read) string {
	switch name := use.name; {
	case n.Type == Subworkflow || n.Type == "": // it hands on the result of whichever node came before its End
	case (name == "passed" || name == "exit_code" || name == "command") && n.Type != Check:
		return "only a check has that, and " + n.ID + " is not one. Read a check, as in nodes.ID." + name
	case name == "verdict" && n.Contract.Verdict == "":
		return n.ID + " gives no verdict. Only an agent with `contract.verdict` does"
	case name == "verdict":
		c.checkCompared(e, name, use.against, verdicts)
	case (name == "defects" || name == "blocking") && n.Contract.Defects == "":
		return n.ID + " lists no defects. Only an agent with `contract.defects` does"
	case name == "route" && n.Routing != RouteAgent:
		return n.ID + " names no route. Only an agent with `routing: agent` does"
	case name == "route" && !c.broken:
		c.checkCompared(e, name, use.against, n.Routes())
	case name == "output" && n.Type == Agent && n.Format != KindJSON && !n.Disabled:
		if use.field != "" || e.key == "over" && e.text == strings.TrimPrefix("nodes."+use.node+".output", "nodes..") {
			return "that of " + n.ID + " is text, with no fields or items. Give the agent `contract.schema` or `format: json`"
		}
	case name == "output" && n.Type == Check && !n.Disabled && use.field != "":
		return "that of " + n.ID + " is the text that it printed. If that is JSON, write `fromJSON(output)`"
	}
	return ""
}

func (c *readChecker) checkInputRead(e *Expr, use read) {
	if input := c.inputs[use.field]; input != nil {
		c.checkCompared(e, "inputs."+input.Name, use.against, input.Options)
	} else if use.field != "" {
		var names []string
		for i := 0; i < len(c.flow.Inputs) && len(c.problems) <= maxSuggestions; i++ {
			names = append(names, c.flow.Inputs[i].Name)
		}
		c.report(unknownInput.at(e.line, e.key, use.field, DidYouMean(use.field, names)))
	}
}

// checkCompared catches a misspelt value, which would otherwise just never match.
func (c *readChecker) checkCompared(e *Expr, name string, against, possible []string) {
	for _, text := range against {
		if text != "" && len(possible) > 0 && !slices.Contains(possible, text) {
			c.report(neverEqual.at(e.line, e.key, name, text, oneOf(possible)+c.didYouMean(text, possible)))
		}
	}
}

// backwardRead is an expression at one node that reads another, which must have settled by then.
type backwardRead struct {
	expr         *Expr
	from, target *Node
}

// notEarlier returns the reads whose target need not have settled. A node comes after those on a
// path to it, and after the whole of a loop that such a path leaves. Each pass over the graph
// follows 64 targets as the bits of a word, so memory stays linear.
func notEarlier(w *Workflow, order []*Node, reads []backwardRead) (late []backwardRead) {
	slices.SortStableFunc(reads, func(a, b backwardRead) int { return cmp.Compare(a.target.Index, b.target.Index) })
	settled, byLoop := make([]uint64, len(w.Nodes)), make([]uint64, len(w.Loops))
	for len(reads) > 0 {
		clear(settled)
		clear(byLoop)
		base := reads[0].target.Index
		bit := func(n *Node) uint64 { return 1 << uint(n.Index-base) } // 0 outside this pass's 64
		for _, n := range order {
			for _, e := range n.In {
				if e.Closes == nil && e.Leaves != nil {
					settled[n.Index] |= byLoop[e.Leaves.Index]
				} else if e.Closes == nil {
					settled[n.Index] |= settled[e.From.Index] | bit(e.From)
				}
			}
			for l := n.Loop; l != nil; l = l.Parent {
				byLoop[l.Index] |= settled[n.Index] | bit(n)
			}
		}
		for ; len(reads) > 0 && bit(reads[0].target) != 0; reads = reads[1:] {
			if settled[reads[0].from.Index]&bit(reads[0].target) == 0 {
				late = append(late, reads[0])
			}
		}
	}
	return late
}
