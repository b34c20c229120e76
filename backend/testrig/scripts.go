package testrig

import (
	_ "embed" // for the script
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

//go:embed tracks.json
var tracks string

//go:embed delivery.json
var delivery string

// Tracks returns a script that takes a task of any built-in track to its end, behind the rules that a
// test puts first. Its plan has the steps greet, which a command verifies, and wording, which a
// person does. Its work is a line in greeting.txt.
func Tracks(tb testing.TB, first ...Rule) Script {
	tb.Helper()
	return behind(tb, first, tracks)
}

// Delivery returns a script that takes a delivery of any tier to its commit, in a Go package named shop,
// behind the rules that a test puts first. Triage picks medium. Three dev tasks write discount.go, tax.go and
// shipping.go, and QA reports a P1 until the fix has mended the first. A patch writes tax.go.
func Delivery(tb testing.TB, first ...Rule) Script {
	tb.Helper()
	return behind(tb, first, delivery)
}

func behind(tb testing.TB, first []Rule, rest string) Script {
	tb.Helper()
	script, err := ReadScript(strings.NewReader(rest))
	require.NoError(tb, err)
	return append(first, script...)
}
