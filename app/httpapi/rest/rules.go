package rest

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/graph/traverse"

	"baton/backend/compat/dshworkflow"
	"baton/backend/workflow"
)

const mostSteps = 1000

// Issue is one thing wrong with a definition, or worth knowing about it.
type Issue struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	NodeID  string `json:"nodeId,omitempty"`
	EdgeID  string `json:"edgeId,omitempty"`
}

func issuesOf(problems []workflow.Problem) (issues []Issue) {
	for _, problem := range problems {
		issues = append(issues, Issue{Code: problem.Code, Message: problem.Message, NodeID: problem.Node})
	}
	return issues
}

// Validation is what dsh-workflow's rules make of a definition. Scripts rely on its codes.
type Validation struct {
	Valid    bool       `json:"valid"`
	Errors   []Issue    `json:"errors"`
	Warnings []Issue    `json:"warnings"`
	Loops    [][]string `json:"loops"`
	Notes    []Issue    `json:"notes" jsonschema:"What Baton leaves out or changes in order to run it."`
}

func (v *Validation) error(issue Issue, format string, args ...any) {
	issue.Message = fmt.Sprintf(format, args...)
	v.Errors = append(v.Errors, issue)
}

func (v *Validation) warn(issue Issue, format string, args ...any) {
	issue.Message = fmt.Sprintf(format, args...)
	v.Warnings = append(v.Warnings, issue)
}

func check(d *dshworkflow.Definition) *Validation {
	v := &Validation{Errors: []Issue{}, Warnings: []Issue{}, Loops: [][]string{}, Notes: []Issue{}}
	if len(d.Nodes) == 0 {
		v.error(Issue{Code: "empty_graph"}, "The workflow has no nodes. Add a start, an agent and an end.")
		return v
	}
	indexes := map[string]int{}
	for i, n := range d.Nodes {
		if _, seen := indexes[n.ID]; seen {
			v.error(Issue{Code: "duplicate_node_id", NodeID: n.ID}, "Two nodes have the id %q. Rename one.", n.ID)
		} else {
			indexes[n.ID] = i
		}
	}
	for _, n := range d.Nodes {
		v.checkNode(n, indexes)
	}
	v.checkGraph(d, indexes)
	if steps := d.Settings.MaxExecutionSteps; steps != nil && (*steps < 1 || *steps > mostSteps) {
		v.error(Issue{Code: "invalid_max_steps"}, "maxExecutionSteps is %d. Make it 1 to %d.", *steps, mostSteps)
	}
	v.checkWorkspace(strings.TrimSpace(d.Settings.WorkspaceDir))
	return v
}

func (v *Validation) checkNode(n dshworkflow.Node, indexes map[string]int) {
	for _, target := range n.OutputContract.Targets {
		if _, known := indexes[target]; !known {
			v.warn(Issue{Code: "unknown_target", NodeID: n.ID}, "The targets of %s name %q, and no node has that id.", n.ID, target)
		}
	}
	if n.Type != dshworkflow.Agent {
		return
	}
	if strings.TrimSpace(n.Identity.Name) == "" {
		v.error(Issue{Code: "missing_identity", NodeID: n.ID}, "The agent %s has no identity.name. Say who it is.", n.ID)
	}
	if runs := n.RuntimeConfig.MaxRuns; runs != nil && *runs < 1 {
		v.error(Issue{Code: "invalid_max_runs", NodeID: n.ID}, "maxRuns of %s is %d. Make it 1 or more.", n.ID, *runs)
	}
	if strings.TrimSpace(n.RoleDescription) == "" {
		v.warn(Issue{Code: "missing_role", NodeID: n.ID}, "The agent %s has no roleDescription.", n.ID)
	}
}

// sole returns the first node of a type that there must be one of, or nil.
func (v *Validation) sole(d *dshworkflow.Definition, kind string) *dshworkflow.Node {
	found := slices.DeleteFunc(slices.Clone(d.Nodes), func(n dshworkflow.Node) bool { return n.Type != kind })
	if len(found) == 0 {
		v.error(Issue{Code: "missing_" + kind}, "No node is of type %s. Add one.", kind)
		return nil
	}
	if len(found) > 1 {
		v.error(Issue{Code: "multiple_" + kind, NodeID: found[1].ID}, "%d nodes are of type %s. Keep one.", len(found), kind)
	}
	return &found[0]
}

func (v *Validation) checkGraph(d *dshworkflow.Definition, indexes map[string]int) {
	start, end := v.sole(d, dshworkflow.Start), v.sole(d, dshworkflow.End)
	g, selfEdged := v.draw(d, indexes)
	if end != nil && !slices.ContainsFunc(d.Edges, func(e dshworkflow.Edge) bool { return e.Target.NodeID == end.ID }) {
		v.warn(Issue{Code: "end_no_in", NodeID: end.ID}, "No edge leads to %s, the end.", end.ID)
	}
	if start != nil {
		if !slices.ContainsFunc(d.Edges, func(e dshworkflow.Edge) bool { return e.Source.NodeID == start.ID }) {
			v.error(Issue{Code: "start_no_out", NodeID: start.ID}, "No edge leaves %s, the start. Add one.", start.ID)
		}
		var walk traverse.BreadthFirst
		walk.Walk(g, simple.Node(indexes[start.ID]), nil)
		for _, n := range d.Nodes {
			if !walk.Visited(simple.Node(indexes[n.ID])) {
				v.warn(Issue{Code: "unreachable_node", NodeID: n.ID}, "No path leads from the start to %s.", n.ID)
			}
		}
	}
	for _, component := range topo.TarjanSCC(g) {
		var members []string
		for _, n := range component {
			members = append(members, d.Nodes[n.ID()].ID)
		}
		if slices.Sort(members); len(members) > 1 || selfEdged[members[0]] {
			v.Loops = append(v.Loops, members)
		}
	}
	slices.SortFunc(v.Loops, slices.Compare)
	for _, members := range v.Loops {
		v.warn(Issue{Code: "cycle_detected"}, "There is a cycle through %s.", strings.Join(members, ", "))
		if !bounded(d, members) {
			v.warn(Issue{Code: "loop_unconfigured"}, "The cycle through %s has no entry in loops, so it has %d rounds.", strings.Join(members, ", "), workflow.DefaultMaxIterations)
		}
	}
}

func (v *Validation) draw(d *dshworkflow.Definition, indexes map[string]int) (g *simple.DirectedGraph, selfEdged map[string]bool) {
	g, selfEdged = simple.NewDirectedGraph(), map[string]bool{}
	for _, index := range indexes {
		g.AddNode(simple.Node(index))
	}
	for _, e := range d.Edges {
		from, hasSource := indexes[e.Source.NodeID]
		to, hasTarget := indexes[e.Target.NodeID]
		if !hasSource {
			v.error(Issue{Code: "dangling_edge_source", EdgeID: e.ID}, "The edge %s leaves %q, and no node has that id. Correct it.", e.ID, e.Source.NodeID)
		}
		if !hasTarget {
			v.error(Issue{Code: "dangling_edge_target", EdgeID: e.ID}, "The edge %s leads to %q, and no node has that id. Correct it.", e.ID, e.Target.NodeID)
		}
		switch {
		case !hasSource || !hasTarget:
		case from == to:
			selfEdged[e.Source.NodeID] = true
			v.warn(Issue{Code: "self_loop", NodeID: e.Source.NodeID, EdgeID: e.ID}, "The edge %s leads from %s to itself.", e.ID, e.Source.NodeID)
		default:
			g.SetEdge(simple.Edge{F: simple.Node(from), T: simple.Node(to)})
		}
	}
	return g, selfEdged
}

// bounded reports whether a definition has an entry for the cycle of these sorted nodes.
func bounded(d *dshworkflow.Definition, members []string) bool {
	return slices.ContainsFunc(d.Loops, func(loop dshworkflow.Loop) bool {
		return slices.Equal(members, slices.Sorted(slices.Values(loop.NodeIDs)))
	})
}

var (
	drive           = regexp.MustCompile(`^[a-z]:(/|$)`)
	systemDirs      = []string{"etc", "usr", "bin", "sbin", "var", "sys", "proc", "dev", "windows", "program files"}
	driveSystemDirs = []string{"windows", "program files", "program files (x86)", "programdata", "system volume information", "$recycle.bin"}
)

func (v *Validation) checkWorkspace(dir string) {
	clean, system := path.Clean(strings.ToLower(strings.ReplaceAll(dir, `\`, "/"))), systemDirs
	onDrive := drive.MatchString(clean)
	if onDrive {
		clean, system = drive.ReplaceAllString(clean, "/"), driveSystemDirs
	}
	switch top, _, _ := strings.Cut(clean[1:], "/"); {
	case dir == "":
		v.warn(Issue{Code: "workspace_missing"}, "There is no settings.workspaceDir, so agents work where `baton serve` was started.")
	case !path.IsAbs(clean):
		v.warn(Issue{Code: "workspace_relative"}, "The working directory %s is relative.", dir)
	case clean == "/":
		v.error(Issue{Code: "workspace_root"}, "The working directory %s is a whole disk. Name a project's folder.", dir)
	case slices.Contains(system, top) || onDrive && clean == "/users": // the folders within Users are people's own
		v.error(Issue{Code: "workspace_system"}, "The working directory %s belongs to the system. Name a project's folder.", dir)
	}
}
