//go:build linux && webdriver

package windowtest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/process"
	"baton/backend/testrig"
)

// The browser tests go into each of these pages. This one sees that they work in WebKit, too.
func TestImportsDeliversAndDescribes(t *testing.T) {
	file, err := os.Open("../../../backend/testrig/delivery.json")
	require.NoError(t, err)
	defer file.Close()
	script, err := testrig.ReadScript(file)
	require.NoError(t, err)
	drawing := "```ops\n" + `[{"op": "add_node", "node": "tests", "value": {"type": "check", "run": "make test"}, "from": "start"},
		{"op": "add_edge", "from": "tests", "to": "end"}]` + "\n```\nIt runs the tests."
	env := testrig.Env(t, testrig.NewModel(t, append(script, testrig.On("Only run the tests", testrig.Say(drawing)))))
	foreign := filepath.Join(process.Getenv(env, "DSH_HOME"), "workflow-plugin")
	require.NoError(t, os.CopyFS(foreign, os.DirFS("../../../backend/compat/dshworkflow/testdata/data-dir")))
	project, d := newProject(t), newDesktop(t)
	a := d.open(env)
	visit := func(hash string) { require.NoError(t, a.script("location.hash = '"+hash+"'", nil)) }
	press := func(label string) {
		a.eventually(label, func() error {
			return a.script(`[...document.querySelectorAll("button:enabled")].findLast((b) => b.innerText.startsWith("`+label+`")).click()`, nil)
		})
	}
	a.evaluate("await go.api.API.OpenProject(args[0])", nil, project)

	a.see("import-offer", "dsh-workflow")
	press("Import…")
	a.await("document.querySelector('dialog').innerText", "Executions")
	press("Import")
	a.see("import-report", "Imported")
	press("Close")

	assert.Contains(t, baton(env, "deliver", "Add tax", "--dir", project, "--init", "--tier", "patch", "--check", "true", "--confirm"), "req-1")
	a.click("nav-reviews")
	a.see("review", "Add tax")
	d.screenshot("intake")
	press("Start")
	a.see("status", "Completed")
	a.click("nav-reviews")
	a.see("diff", `tax\.go`)
	d.screenshot("landing")
	visit("#/board")
	a.await("document.querySelector('.lanes').innerText", `(?s)Add tax.*Ready to land`)
	d.screenshot("board")
	visit("#/costs")
	a.see("usage", "Total")
	visit("#/settings/teams")
	a.await("document.querySelector('main').innerText", "Add a team")

	visit("#/workflows/new")
	press("Describe")
	a.fill("describe-request", "Only run the tests")
	press("Ask")
	a.see("agent-said", "It runs the tests")
	press("Review and keep")
	a.see("commands", "make test")
	d.screenshot("keep")
	a.quit()
}
