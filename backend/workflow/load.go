package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Limits on what Load accepts. Nodes and edges are counted over a workflow and its subworkflows.
const (
	MaxFileSize = 8 << 20
	MaxNodes    = 20_000
	MaxEdges    = 50_000
	// MaxNesting applies to loops in loops, maps in maps, subworkflows in subworkflows and presets on presets.
	MaxNesting = 32

	maxCount    = 10_000 // of rounds, retries and attempts at once
	maxBudget   = 1_000_000_000_000
	maxProblems = 1000
	maxLent     = 64 << 20 // see loader.lent
	maxUnfolded = 1_000_000
	maxNodeKeys = 1000 // each is compared with those of the node's presets
	// maxSuggestions keeps a file with thousands of wrong ids from comparing each with every node.
	maxSuggestions = 100
)

// Source is the text of a workflow or a preset.
type Source struct {
	Key  string // the same for every way of naming the same source
	Text []byte
}

// Resolver finds what a source refers to: a subworkflow's `workflow` as written, or "preset:ID".
type Resolver func(from Source, ref string) (Source, error)

// Load reads and validates a workflow, and reports all its problems in the order of their lines.
// With problems, the workflow is fit only for drawing, and is nil if the text could not be parsed.
// A nil resolver finds nothing.
func Load(src Source, resolve Resolver) (*Workflow, []Problem) {
	return newLoader(resolve).load(src)
}

// loader is what one Load shares among a workflow and its subworkflows.
type loader struct {
	resolve      Resolver
	open         []string // the keys of the workflows being loaded, outermost first
	loaded       map[string]*Workflow
	nodes, edges int
	lent         int               // the weight of presets, once for each use
	unfolded     map[*Workflow]int // the nodes that each takes in from subworkflows, once for each use
}

func newLoader(resolve Resolver) *loader {
	if resolve == nil {
		resolve = func(Source, string) (Source, error) { return Source{}, errors.New("there is nowhere to look for it") }
	}
	return &loader{resolve: resolve, loaded: map[string]*Workflow{}, unfolded: map[*Workflow]int{}}
}

// reader turns one source into a Workflow.
type reader struct {
	*loader
	src      Source
	flow     *Workflow
	problems []Problem

	node     string         // the id that problems are charged to
	borrowed *origin        // set while the keys being read are a preset's
	broken   bool           // an edge could not be read
	tagged   map[int]string // by line, the nodes that own the tags which parse has reported
	presets  map[string]*yaml.Node
	subs     map[string]*Workflow // by their reference as written
	exprs    map[string]outcome[*Expr]
	schemas  map[string]outcome[*Schema]
}

func (l *loader) reader(src Source, problems []Problem) *reader {
	return &reader{
		loader: l, src: src, problems: problems, tagged: map[int]string{},
		presets: map[string]*yaml.Node{}, subs: map[string]*Workflow{},
		exprs: map[string]outcome[*Expr]{}, schemas: map[string]outcome[*Schema]{},
	}
}

func (l *loader) load(src Source) (*Workflow, []Problem) {
	root, problems := parse(src.Text)
	if root == nil {
		return nil, problems
	}
	if problem, refused := l.admit(root); refused {
		return nil, []Problem{problem}
	}
	l.open = append(l.open, src.Key)
	defer func() { l.open = l.open[:len(l.open)-1] }()

	r := l.reader(src, problems)
	r.readWorkflow(root)
	order := r.analyse()
	r.checkReads(order)
	return r.flow, r.sortedProblems()
}

// admit refuses a file for which a list of problems would only bury the one that matters.
func (l *loader) admit(root *yaml.Node) (problem Problem, refused bool) {
	version, marked := lookup(root, "baton")
	nodes, hasNodes := lookup(root, "nodes")
	edges, hasEdges := lookup(root, "edges")
	if hasNodes {
		l.nodes += len(nodes.value.Content) / 2
	}
	if hasEdges {
		l.edges += len(edges.value.Content)
	}
	switch {
	case !marked && (!hasNodes || nodes.value.Kind == yaml.SequenceNode):
		return noVersion.at(root.Line), true
	case hasNodes && l.nodes > MaxNodes:
		return tooLarge.at(nodes.line, fmt.Sprintf("The workflow has more than %d nodes", MaxNodes)), true
	case hasEdges && l.edges > MaxEdges:
		return tooLarge.at(edges.line, fmt.Sprintf("The workflow has more than %d edges", MaxEdges)), true
	case marked:
		given, _ := number(version.value)
		return unknownVersion.at(version.line, version.value.Value), given != 1
	}
	return Problem{}, false
}

var workflowKeys = []string{"baton", "name", "description", "workdir", "concurrency", "budget", "carry_counts", "inputs", "nodes", "edges", "layout"}

func (r *reader) readWorkflow(root *yaml.Node) {
	w := &Workflow{Concurrency: DefaultConcurrency, Budget: DefaultBudget, Layout: map[string]Point{}, Bends: map[string][]Point{}}
	r.flow = w
	if _, marked := lookup(root, "baton"); !marked {
		r.report(noVersion.at(root.Line))
	}
	// Edges and the layout name nodes, wherever in the file those are.
	if nodes, ok := lookup(root, "nodes"); ok {
		r.readNodes(nodes)
	}
	for f := range r.fields(field{value: root}, "a workflow", workflowKeys) {
		switch f.key {
		case "name":
			w.Name = r.name(f)
		case "description":
			w.Description = r.text(f)
		case "workdir":
			w.Workdir = r.text(f)
		case "concurrency":
			w.Concurrency = whole(r, f, 1, maxCount)
		case "budget":
			w.Budget, w.OwnBudget = whole[int64](r, f, 1, maxBudget), true
		case "carry_counts":
			w.CarryCounts = r.flag(f, false)
		case "inputs":
			r.readInputs(f)
		case "edges":
			r.readEdges(f)
		case "layout":
			r.readLayout(f)
		}
	}
	file := r.src.Key[strings.LastIndexAny(r.src.Key, `/\:`)+1:]
	w.Name = cmp.Or(w.Name, strings.TrimSuffix(file, path.Ext(file)), "Untitled")
}

// readLayout passes over a node or an edge that is gone, which does no harm.
func (r *reader) readLayout(f field) {
	for entry := range r.entries(f) {
		if strings.Contains(entry.key, EdgeArrow) {
			for _, item := range items(entry) {
				r.flow.Bends[entry.key] = append(r.flow.Bends[entry.key], r.readPoint(item))
			}
		} else if point := r.readPoint(entry); r.flow.Node(entry.key) != nil {
			r.flow.Layout[entry.key] = point
		}
	}
}

func (r *reader) readPoint(f field) (point Point) {
	for axis := range r.fields(f, "a position", []string{"x", "y"}) {
		switch value, ok := number(axis.value); {
		case !ok:
			r.refuse(axis, "a number")
		case axis.key == "x":
			point.X = value
		default:
			point.Y = value
		}
	}
	return point
}

func (r *reader) readSubworkflow(f field, ref string) *Workflow {
	if sub, seen := r.subs[ref]; seen {
		return sub
	}
	r.subs[ref] = nil
	src, err := r.resolve(r.src, ref)
	switch {
	case err != nil:
		r.report(unresolvedAt(f.line, "workflow", ref, err))
	case slices.Contains(r.open, src.Key):
		r.report(recursion.at(f.line, "workflow", ref))
	case len(r.open) > MaxNesting:
		r.report(tooDeep(f.line, "Subworkflows"))
	default:
		sub, seen := r.loaded[src.Key]
		if !seen {
			var problems []Problem
			sub, problems = r.load(src)
			r.loaded[src.Key] = sub
			r.adopt(problems, f.line, ref)
		}
		r.subs[ref] = sub
	}
	return r.subs[ref]
}

// unfold counts one more use of a subworkflow, as thirty files that each use the next twice make billions of nodes.
func (r *reader) unfold(f field, sub *Workflow) {
	if sub == nil || r.flow == nil || max(r.unfolded[r.flow], r.unfolded[sub]) > maxUnfolded {
		return
	}
	if r.unfolded[r.flow] += len(sub.Nodes) + r.unfolded[sub]; r.unfolded[r.flow] > maxUnfolded {
		r.report(tooLarge.at(f.line, fmt.Sprintf("With its subworkflows written out, the workflow has more than %d nodes", maxUnfolded)))
	}
}

func unresolvedAt(line int, what, ref string, err error) Problem {
	return unresolved.at(line, what, ref, strings.TrimSuffix(err.Error(), "."))
}

func tooDeep(line int, what string) Problem {
	return tooLarge.at(line, fmt.Sprintf("%s are nested more than %d deep", what, MaxNesting))
}

// adopt reports the problems of another source at the line that refers to it.
func (r *reader) adopt(problems []Problem, line int, name string) {
	for _, problem := range problems {
		r.report(problem.within(name, line))
	}
}

func (p Problem) within(name string, line int) Problem {
	p.Message, p.Line = fmt.Sprintf("In %s, line %d: %s", name, p.Line, p.Message), line
	return p
}

func (r *reader) report(problem Problem) {
	if r.borrowed != nil {
		problem = problem.within(r.borrowed.name, r.borrowed.line)
	}
	r.reportOn(r.node, problem)
}

func (r *reader) reportOn(node string, problem Problem) {
	problem.Node = node
	r.problems = append(r.problems, problem)
}

func (r *reader) sortedProblems() []Problem {
	for i, problem := range r.problems {
		if problem.Code == unquotedBang.code && problem.Node == "" {
			r.problems[i].Node = r.tagged[problem.Line]
		}
	}
	slices.SortStableFunc(r.problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	problems := slices.Compact(r.problems)
	if more := len(problems) - maxProblems; more > 1 {
		return append(problems[:maxProblems], moreProblems.at(problems[maxProblems].Line, more))
	}
	return problems
}

func (r *reader) didYouMean(word string, known []string) string {
	if len(r.problems) > maxSuggestions {
		return ""
	}
	return DidYouMean(word, known)
}

func (r *reader) reportUnknownNode(line int, where, id string) {
	var ids []string
	for i := 0; i < len(r.flow.Nodes) && len(r.problems) <= maxSuggestions; i++ {
		ids = append(ids, r.flow.Nodes[i].ID)
	}
	r.report(unknownNode.at(line, where, id, DidYouMean(id, ids)))
}
