//go:build linux && webdriver

// Package windowtest drives the real window, on a display of its own, against the real DSH and a
// scripted model. Run it with `build/test.sh window`.
package windowtest

import (
	"context"
	"encoding/json"
	"log"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/app/internal/leftovers"
	"baton/backend/process"
	"baton/backend/testrig"
)

const workflow = `baton: 1
name: Plan and build
nodes:
  start: {type: start}
  planner: {type: agent, identity: Planner, role: Draw up the plan., review: true}
  builder: {type: agent, identity: Builder, role: Carry the plan out.}
  end: {type: end}
edges:
  - {from: start, to: planner}
  - {from: planner, to: builder}
  - {from: builder, to: end}
`

const (
	folderDialog = "Choose a project folder"
	quitDialog   = `Quit Baton\?`
)

// program is the window, built to accept WebDriver.
var program string

func TestMain(m *testing.M) {
	var err error
	if program, err = filepath.Abs("../../../build/tools/window/baton"); err != nil {
		log.Fatal(err)
	}
	build := exec.Command("go", "build", "-tags", "desktop,production,webkit2_41,webdriver", "-o", program, "baton")
	if output, err := build.CombinedOutput(); err != nil {
		log.Fatalf("%v\n%s", err, output)
	}
	m.Run()
}

func TestRunsAWorkflowAcrossAQuit(t *testing.T) {
	writePlan := testrig.Write("PLAN.md", "One file\n")
	writePlan.Text = "I am writing the plan down."
	model := testrig.NewModel(t, testrig.Script{
		testrig.On("Draw up the plan", writePlan.HeldUntil("streamed"), testrig.Say("The plan is a **cart** in one file.")),
		testrig.On("Carry the plan out", testrig.Say("The cart is built.")),
	})
	env, project := testrig.Env(t, model), newProject(t)
	d := newDesktop(t)
	d.startNotifications()

	a := d.open(env)
	a.click("choose-folder")
	d.chooseFolder(folderDialog, project)
	a.see("project", "^shop")
	d.screenshot("workbench")
	a.click("workflow-file")
	a.fill("request", "Add a cart, café style")
	d.screenshot("workflow")
	a.click("run")

	a.see("transcript", `I am writing the plan down\.`)
	d.screenshot("streaming")
	model.Release("streamed")
	d.awaitNotifications("1")
	assert.Regexp(t, `(?s)A review is waiting.*Plan and build: planner`, d.notifications())
	assert.FileExists(t, filepath.Join(project, "PLAN.md"))
	a.see("status", "Needs you")
	d.screenshot("notification")

	d.run("dunstctl", "action", "0")
	d.run("dunstctl", "close-all")
	a.await("location.hash", `^#/reviews/.`)
	a.see("review", "The plan is a cart in one file")
	a.quit()
	assertNothingRuns(t, env)
	assert.Empty(t, model.Asked("Carry the plan out"), "only a decision may pass the review")

	a = d.open(env)
	a.see("project", "^shop")
	a.see("waiting-count", "^1$")
	a.click("nav-reviews")
	a.see("review", "The plan is a cart in one file")
	d.screenshot("review")
	a.click("accept")
	prompt := model.Await(t, "Carry the plan out", 1).Text("user")
	assert.Contains(t, prompt, "The plan is a **cart** in one file.")
	assert.Contains(t, prompt, "Add a cart, café style")

	a.click("nav-executions")
	a.click("execution")
	a.see("status", "Completed")
	a.see("result", "The cart is built")
	a.see("tokens", "^321 tokens") // three calls, each of 40 uncached, 60 cached and 7 output tokens
	d.screenshot("completed")
	a.quit()
	assertNothingRuns(t, env)
}

func TestQuittingHaltsAnAgentAtWork(t *testing.T) {
	for name, quit := range map[string]func(*desktop, *app){
		"OnClosingTheWindowWithNoTrayOnceConfirmed": func(d *desktop, a *app) {
			a.close()
			d.answer(quitDialog, "n")
			a.see("status", "Running")
			a.close()
			d.answer(quitDialog, "y")
			a.awaitExit()
		},
		"OnSIGTERMUnderAnOpenDialog": func(d *desktop, a *app) {
			a.click("nav-workbench")
			a.click("choose-folder")
			d.awaitWindow(folderDialog)
			require.NoError(d.t, a.process.Terminate())
			a.awaitExit()
		},
	} {
		t.Run(name, func(t *testing.T) {
			model := testrig.NewModel(t, testrig.Script{testrig.On("", testrig.Hang())})
			env, project := testrig.Env(t, model), newProject(t)
			assert.Contains(t, baton(env, "run", filepath.Join(project, "pair.yaml"), "--dir", project, "--paused"), "paused")
			d := newDesktop(t) // which has no session bus

			a := d.open(env)
			a.click("latest")
			a.click("resume")
			model.Await(t, "Draw up the plan", 1)
			quit(d, a)
			assertNothingRuns(t, env)
			assert.Contains(t, baton(env, "list"), "interrupted")
		})
	}
}

func TestOffersARehearsalWithNoAgent(t *testing.T) {
	env, d := testrig.BareEnv(t), newDesktop(t)
	d.startNotifications()
	a := d.open(env)
	a.see("no-agent", "dsh")
	d.screenshot("no-agent")
	a.click("rehearse-example")
	a.see("rehearsal", "Rehearsal")
	d.awaitNotifications("1")
	d.screenshot("rehearsal")

	// A decision made elsewhere reaches the page, and takes the review's notification down.
	var reviews []struct{ ID string }
	require.NoError(t, json.Unmarshal([]byte(baton(env, "reviews", "--json")), &reviews))
	require.Len(t, reviews, 1)
	baton(env, "review", reviews[0].ID, "accept")
	a.see("status", "Completed")
	d.awaitNotified("An execution has completed")
	d.awaitNotifications("1")
	a.quit()
}

func TestASecondStartLeavesOneWindow(t *testing.T) {
	env, d := testrig.BareEnv(t), newDesktop(t)
	d.startNotifications()
	a := d.open(env)
	first := d.awaitWindow("Baton")
	d.run("xdotool", "windowunmap", "--sync", first)

	baton(d.join(env))
	assert.Equal(t, first, d.awaitWindow("Baton"), "the first window is brought back")
	a.quit()
}

func TestSaysWhenThereIsNoDisplay(t *testing.T) {
	env := process.Without(newDesktop(t).join(testrig.BareEnv(t)), "DISPLAY")
	assert.Regexp(t, "^baton: There is no display.*baton serve", baton(env))
}

func newProject(t *testing.T) string {
	project := filepath.Join(t.TempDir(), "shop")
	write(t, filepath.Join(project, "pair.yaml"), workflow)
	return project
}

// baton runs a command and returns all that it prints. The commands' own tests check exit codes.
func baton(env []string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = env
	output, _ := cmd.CombinedOutput()
	return string(output)
}

// assertNothingRuns gives WebKit's own processes time to notice that the window has gone.
func assertNothingRuns(t *testing.T, env []string) {
	t.Helper()
	assert.EventuallyWithT(t, func(c *assert.CollectT) {
		assert.Empty(c, leftovers.Under(t, process.Getenv(env, "HOME")))
	}, patience, poll)
}
