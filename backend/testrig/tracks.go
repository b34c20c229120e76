package testrig

import (
	_ "embed" // for the script
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

//go:embed tracks.json
var tracks string

// Tracks returns a script that takes a task of any built-in track to its end, behind the rules that a
// test puts first. Its plan has the steps greet, which a command verifies, and wording, which a
// person does. Its work is a line in greeting.txt.
func Tracks(tb testing.TB, first ...Rule) Script {
	tb.Helper()
	script, err := ReadScript(strings.NewReader(tracks))
	require.NoError(tb, err)
	return append(first, script...)
}
