//go:build linux && webdriver

package windowtest

import (
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/testrig"
)

const summing = `baton: 1
name: Sum up
inputs:
  sources: {type: files}
nodes:
  start: {type: start}
  writer: {type: agent, identity: Writer, role: Sum them up., access: read}
  end: {type: end}
edges:
  - {from: start, to: writer}
  - {from: writer, to: end}
`

func TestDroppedFilesBecomeARunsInput(t *testing.T) {
	dir := t.TempDir()
	flow, files := filepath.Join(dir, "sum.yaml"), []string{filepath.Join(dir, "first draft.md"), filepath.Join(dir, "纪要.txt")}
	write(t, flow, summing)
	d := newDesktop(t)
	a := d.open(testrig.BareEnv(t))
	a.see("no-agent", "dsh")
	require.NoError(t, a.script(`location.hash = "#/workflows/`+url.PathEscape(flow)+`"`, nil))
	a.fill("request", "Sum these up")

	for _, file := range files {
		write(t, file, "Text\n")
	}
	d.drop(files)
	a.await("document.querySelector('[data-input=sources] textarea').value", "^"+regexp.QuoteMeta(strings.Join(files, "\n"))+"$")
	a.await("document.querySelector('[data-testid=request]').value", "^Sum these up$")
	d.screenshot("dropped")

	a.click("rehearse")
	a.click("run")
	a.see("status", "Completed")
	a.click("attempt")
	a.click("tab-inputs")
	a.see("inputs", `(?s)first draft\.md.*纪要\.txt`)
	d.screenshot("inputs")
	a.quit()
}

// drop drags files from another program's window to the middle of Baton's, with the mouse.
func (d *desktop) drop(files []string) {
	d.t.Helper()
	source := d.path("drag")
	d.run("sh", "-c", `cc -o "$0" testdata/drag.c $(pkg-config --cflags --libs gtk+-3.0)`, source)
	uris := make([]string, len(files))
	for i, file := range files {
		uris[i] = (&url.URL{Scheme: "file", Path: file}).String()
	}
	serve(d.t, d.command(source, uris...))
	from, to := d.awaitWindow("Files"), d.awaitWindow("Baton")
	// The two programs talk between the moves, and give no sign of it, so the moves are paced.
	d.run("xdotool", "mousemove", "--window", from, "50", "50", "sleep", "0.5", "mousedown", "1", "sleep", "0.3",
		"mousemove", "--window", from, "90", "90", "sleep", "0.5", "mousemove", "--window", to, "600", "300", "sleep", "0.7",
		"mousemove", "--window", to, "610", "310", "sleep", "0.7", "mouseup", "1")
}
