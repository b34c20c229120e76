// Package builder owns what an agent needs to write a correct workflow: the guide to the format,
// the reading of its operations, the reference gates, the dry run and the catalogue's search. It
// stores nothing. It refuses only what is certain to be wrong, and says how to mend that.
package builder

import _ "embed" // the guide

// The guide comes in parts, as some clients cut a tool's description at 2 KB.
var (
	//go:embed guide/nodes.md
	NodesGuide string
	//go:embed guide/edges.md
	EdgesGuide string
	//go:embed guide/operations.md
	OperationsGuide string
)
