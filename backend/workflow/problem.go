package workflow

import "fmt"

// Problem is one thing wrong with a workflow file.
type Problem struct {
	Code    string `json:"code"`
	Message string `json:"message"` // the cause, then the remedy
	Node    string `json:"node"`
	Line    int    `json:"line"`
}

func (p Problem) asError() error { return fmt.Errorf("line %d: %s", p.Line, p.Message) }

// CodeUnresolved is the code of a subworkflow or a preset that the Resolver did not find.
const CodeUnresolved = "unresolved"

// IDRule tells a person what ValidID accepts.
const IDRule = "Use up to 64 letters, digits, `_` and `-`, with no `-` first."

// wording is an entry of the catalogue below. Scripts rely on the codes, so a code never changes.
type wording struct{ code, format string }

func (w wording) at(line int, args ...any) Problem {
	return Problem{Code: w.code, Message: fmt.Sprintf(w.format, args...), Line: line}
}

// The file as a whole.
var (
	tooLarge       = wording{"too_large", "%s, which is over the limit. Make it smaller, or share the work out with a map or subworkflows."}
	moreProblems   = wording{"too_many_problems", "There are %d more problems from this line on. Mend those above, and validate again."}
	notText        = wording{"encoding", "The file is neither UTF-8 nor UTF-16 with a byte order mark. Save it as UTF-8."}
	emptyFile      = wording{"empty", "The file is empty. A workflow starts with `baton: 1`, and has `nodes` and `edges`."}
	badSyntax      = wording{"syntax", "The file is not valid YAML: %s. Check the indentation and brackets from this line on, and put quotes round text that holds `: ` or starts with a symbol."}
	tabIndent      = wording{"syntax", "This line is indented with a tab, which YAML does not allow, as its width is ambiguous. Indent with spaces."}
	noBreakSpace   = wording{"syntax", "This line has a no-break space, as text copied from a web page may, where YAML needs a plain one. Type the space again."}
	codeFence      = wording{"syntax", "This line is a Markdown code fence. Remove it, and the one at the end."}
	slashComment   = wording{"syntax", "Neither JSON nor YAML has `//` comments. Remove this one, or begin it with `#`."}
	manyDocuments  = wording{"several_documents", "A second YAML document starts here, and a file holds one workflow. Remove the `---` or move the rest to its own file."}
	unquotedBang   = wording{"unquoted_tag", "YAML takes an unquoted `!` at the start of a value for a tag, and drops it. Put the whole value in quotes, as in `when: \"!passed\"`."}
	noVersion      = wording{"version", "This is not marked as a Baton workflow. Add `baton: 1` at the top."}
	unknownVersion = wording{"version", "This Baton reads format 1, and the file asks for %q. Write `baton: 1`, or update Baton."}
)

// Keys and values.
var (
	duplicateKey = wording{"duplicate_key", "%q is here twice; it is also on line %d. Remove or rename one."}
	unknownKey   = wording{"unknown_key", "%q is not a key of %s%s. Use %s."}
	misplacedKey = wording{"unknown_key", "%q is not a key of %s; it belongs to type %s. Remove it, or change the type."}
	missingKey   = wording{"missing_key", "`%s` is missing. Add it: %s."}
	badValue     = wording{"invalid_value", "`%s` cannot be %s. Make it %s."}
	badID        = wording{"invalid_id", "%q cannot be %s. " + IDRule}
	reservedName = wording{"invalid_id", "%q is the name of the request, so an input cannot have it. Rename the input."}
	badPath      = wording{"invalid_path", "%q in `%s` is not a path inside the working directory. Write it relative to that directory, without `..`."}
	badSchema    = wording{"invalid_schema", "`schema` is not a valid JSON Schema: %s. Correct the schema."}
	badDefault   = wording{"invalid_default", "The default does not fit: %s. Change the default or the type."}
	conflict     = wording{"conflict", "%s cannot go with %s. Change or remove one of them."}
)

// The graph.
var (
	noStart         = wording{"missing_start", "No node is of type start. Add `start: {type: start}` and an edge from it."}
	noEnd           = wording{"missing_end", "No node is of type end. Add `end: {type: end}` and an edge to it."}
	secondStart     = wording{"multiple_start", "%s is a second start node, after %s. Keep one, and give it several edges."}
	secondEnd       = wording{"multiple_end", "%s is a second end node, after %s. Keep one, and lead several edges to it."}
	unknownNode     = wording{"unknown_node", "%s names %q, and no node has that id%s. Correct the id, or add the node."}
	intoStart       = wording{"edge_to_start", "No edge may lead to %s, the start node. To loop, lead it to the first node after that."}
	outOfEnd        = wording{"edge_from_end", "No edge may leave %s, the end node. Start it at a node before that."}
	unreachable     = wording{"unreachable_node", "No path leads from %s to %s, so it would never run. Add an edge to it, or remove it."}
	tangledCycle    = wording{"invalid_cycle", "The cycle through %s and %s can be entered at either, so it has no first node to count rounds at. Lead every edge from outside to one node of it."}
	boundOffLoop    = wording{"not_a_loop", "`max_iterations` is on the edge from %s to %s, which closes no loop. Move it to the edge that leads back, or remove it."}
	routeUnused     = wording{"route_unused", "The edge has the route %q, but %s has %s routing, which ignores routes. Give the node `routing: agent` or `routing: human`, or use `when`."}
	noRoutes        = wording{"missing_route", "%s has `routing: agent`, but none of its edges has a `route` to pick. Name the routes, or remove `routing`."}
	unknownArtifact = wording{"unknown_artifact", "%s has no artifact named %q%s. Use %s."}
	unresolved      = wording{CodeUnresolved, "The %s %q cannot be read: %s."}
	recursion       = wording{"recursion", "The %s %q is used inside itself, so it would never end. Remove this use of it."}
	inputNotPassed  = wording{"missing_input", "The workflow %q needs an input named %s. Give it one with `mapping: {%[2]s: output}` on an edge to %s."}
)

// Expressions.
var (
	badExpression = wording{"invalid_expression", "`%s: %.200s` cannot be used: %s. Correct the expression."}
	nameNotHere   = wording{"unavailable_name", "`%s` reads `%s`, but %s."}
	unknownInput  = wording{"unknown_input", "`%s` reads the input %q, which the workflow does not have%s. Correct the name, or declare it under `inputs`."}
	laterNode     = wording{"later_node", "`%s` reads %s, which does not come before %s. Read a node on a path from the start to here."}
	neverEqual    = wording{"impossible_value", "`%s` compares `%s` with %q, which it never is. Use %s."}
)
