package edit

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"baton/backend/workflow"
)

// section returns `nodes`, `edges` or `layout`, ready to be changed.
func (e *editor) section(key string) *value {
	if key == "edges" {
		return e.root.child(key, yaml.SequenceNode)
	}
	return e.root.child(key, yaml.MappingNode)
}

func (e *editor) node(id string) (*entry, error) {
	if id == "" {
		return nil, errMissing
	}
	if found := e.section("nodes").own(id); found != nil {
		return found, nil
	}
	var ids []string
	for node := range e.section("nodes").live() {
		ids = append(ids, node.key.text)
	}
	return nil, notFound("node", id, ids)
}

func notFound(what, name string, known []string) error {
	if closest := workflow.Suggest(name, known); closest != "" {
		return fmt.Errorf("there is no %s %q (did you mean %q?)", what, name, closest)
	}
	return fmt.Errorf("there is no %s %q", what, name)
}

func (e *editor) vetNewID(id string) error {
	if !workflow.ValidID(id) {
		return fmt.Errorf("%q cannot be a node's id. %s", id, workflow.IDRule)
	}
	if e.root.get("nodes").get(id) != nil {
		return TakenError(id)
	}
	return nil
}

// TakenError is the id of a node that is already there.
type TakenError string

func (id TakenError) Error() string {
	return fmt.Sprintf("there is already a node %q. Choose another id, or change that node in place", string(id))
}

func (e *editor) takenIDs() map[string]bool {
	taken := map[string]bool{}
	for node := range e.section("nodes").live() {
		taken[node.key.text] = true
	}
	return taken
}

// freshID takes the wish, or else the wish with a number. An expression can read an id with `_` after a dot.
func freshID(wish string, taken map[string]bool) string {
	const longestStem = 56
	id := wish
	if stem := strings.TrimRight(wish, "0123456789"); stem != wish && strings.HasSuffix(stem, "_") {
		wish = strings.TrimSuffix(stem, "_")
	}
	if !workflow.ValidID(wish) {
		id, wish = "node", "node"
	}
	for n := 2; taken[id] || !workflow.ValidID(id); n++ {
		id = fmt.Sprintf("%.*s_%s", longestStem, wish, strconv.Itoa(n))
	}
	taken[id] = true
	return id
}

func isTerminal(keys *value) bool {
	kind := workflow.NodeType(strings.ToLower(keys.word("type")))
	return kind == workflow.Start || kind == workflow.End
}

// putNode adds a node, above the end if that is last.
func (e *editor) putNode(id string, keys *value) {
	keys.roomy = !isTerminal(keys)
	nodes, added := e.section("nodes"), &entry{key: text(id), value: keys}
	nodes.entries, e.newNodes = append(nodes.entries, added), append(e.newNodes, added)
	if n := len(nodes.entries); n > 1 && nodes.entries[n-2].value.word("type") == string(workflow.End) {
		nodes.entries[n-2], nodes.entries[n-1] = added, nodes.entries[n-2]
	}
}

func (e *editor) addNode(op Op) error {
	keys, err := keysOf(op)
	if err != nil {
		return err
	}
	if op.Preset != "" {
		if _, err := e.presets(op.Preset); err != nil {
			return err
		}
		keys.unset("preset")
		keys.entries = append(mapping().with("preset", text(op.Preset)).entries, keys.entries...)
	}
	if keys.empty() {
		return errMissing
	}
	if op.Node == "" {
		op.Node = freshID(strings.ReplaceAll(cmp.Or(keys.word("preset"), keys.word("type")), "-", "_"), e.takenIDs())
	}
	if err := e.vetNewID(op.Node); err != nil {
		return err
	}
	e.putNode(op.Node, keys)
	if op.At != nil {
		e.section("layout").set(op.Node, point(*op.At))
	}
	if op.Edge != "" {
		return e.insertNode(op)
	}
	if op.From != "" {
		return e.addEdge(Op{From: op.From, To: op.Node})
	}
	return nil
}

// removeNode takes its edges and its position too. An expression that reads it becomes a problem to mend.
func (e *editor) removeNode(op Op) error {
	node, err := e.node(op.Node)
	if err != nil {
		return err
	}
	node.gone = true
	e.root.get("layout").unset(op.Node)
	for edge := range e.root.get("edges").live() {
		if edge.value.word("from") == op.Node || edge.value.word("to") == op.Node {
			e.drop(edge)
		}
	}
	return nil
}

func (e *editor) renameNode(op Op) error {
	node, err := e.node(op.Node)
	if err != nil || op.To == op.Node {
		return err
	}
	if err := e.vetNewID(op.To); err != nil {
		return err
	}
	node.rename(op.To)
	e.newNodes = append(e.newNodes, node)
	e.root.get("layout").unset(op.To) // left by a node that is gone
	if position := e.root.get("layout").own(op.Node); position != nil {
		position.rename(op.To)
	}
	redirect(e.root, map[string]string{op.Node: op.To})
	return nil
}

// redirect makes everything in a workflow that names a node use its new id.
func redirect(root *value, renamed map[string]string) {
	done := map[*value]bool{} // an alias may lead to a value twice
	change := func(v *value, to func(string) string) {
		if v = v.resolved(); v.is(yaml.ScalarNode) && !done[v] && to(v.text) != v.text {
			v.assign(text(to(v.text)))
			done[v] = true
		}
	}
	reads := func(expression string) string { return workflow.RenameReads(expression, renamed) }
	id := func(old string) string { return cmp.Or(renamed[old], old) }
	for node := range root.get("nodes").live() {
		for keys := node.value; keys != nil; keys = keys.get("each") {
			for _, key := range []string{"over", "key", "after", "run_from", "commands"} {
				change(keys.get(key), reads)
			}
		}
	}
	for edge := range root.get("edges").live() {
		// A node's output also goes by the node's id.
		source := edge.value.word("from")
		artifact := func(name string) string {
			if name == source && name != workflow.OutputName && name != workflow.FilesName {
				return id(name)
			}
			return name
		}
		for _, names := range []*value{edge.value.get("artifacts"), edge.value.get("mapping")} {
			change(names, artifact)
			for name := range names.live() {
				change(name.value, artifact)
			}
		}
		change(edge.value.get("from"), id)
		change(edge.value.get("to"), id)
		change(edge.value.get("when"), reads)
	}
}

func (e *editor) move(op Op) error {
	if _, err := e.node(op.Node); err != nil {
		return err
	}
	if op.At == nil {
		return errMissing
	}
	e.section("layout").set(op.Node, point(*op.At))
	return nil
}

var errNoFragment = errors.New("the text holds no nodes to add. Copy some from a canvas, or the `nodes` and `edges` of a workflow file")

// paste adds the nodes of a fragment under fresh ids, with the edges among them. A start or an end
// is left out if the workflow has one.
func (e *editor) paste(op Op) error {
	fragment, err := valueOf([]byte(op.Text))
	if err != nil || !fragment.get("nodes").is(yaml.MappingNode) {
		return errNoFragment
	}
	types := map[string]bool{}
	for node := range e.section("nodes").live() {
		types[node.value.word("type")] = true
	}
	taken, renamed := e.takenIDs(), map[string]string{}
	for node := range fragment.get("nodes").live() {
		_, repeated := renamed[node.key.text]
		if node.gone = repeated || isTerminal(node.value) && types[node.value.word("type")]; !node.gone {
			renamed[node.key.text] = freshID(node.key.text, taken)
		}
	}
	if len(renamed) == 0 {
		return errNoFragment
	}
	layout := fragment.get("layout")
	shift := shiftTo(op.At, fragment)
	for node := range fragment.get("nodes").live() {
		e.putNode(renamed[node.key.text], node.value)
		if at, ok := pointOf(layout.get(node.key.text)); ok {
			e.section("layout").set(renamed[node.key.text], shift(at))
		}
	}
	for name, edge := range edgesOf(fragment) {
		if edge.gone = renamed[edge.value.word("from")] == "" || renamed[edge.value.word("to")] == ""; edge.gone {
			continue
		}
		added, bends := e.putEdge(edge.value), list()
		for bend := range layout.get(name).live() {
			if at, ok := pointOf(bend.value); ok {
				bends.entries = append(bends.entries, &entry{value: shift(at)})
			}
		}
		e.setBends(added, bends)
	}
	redirect(fragment, renamed)
	return nil
}
