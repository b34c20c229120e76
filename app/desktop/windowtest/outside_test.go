//go:build linux && webdriver

package windowtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/testrig"
)

func TestWhatIsSavedInAnotherProgramBecomesTheEdit(t *testing.T) {
	model := testrig.NewModel(t, testrig.Script{
		testrig.On("Draw up the plan", testrig.Say("Use one file.")),
		testrig.On("Carry the plan out", testrig.Say("It is built.")),
	})
	env, project, bin := testrig.Env(t, model), newProject(t), t.TempDir()
	// The system's launcher is played by a person who adds a line and saves.
	require.NoError(t, os.WriteFile(filepath.Join(bin, "xdg-open"), []byte("#!/bin/sh\necho ' Keep it short.' >> \"$1\"\n"), 0o700))
	for i, variable := range env {
		if path, found := strings.CutPrefix(variable, "PATH="); found {
			env[i] = "PATH=" + bin + ":" + path
		}
	}
	flow := filepath.Join(project, "plan.yaml")
	write(t, flow, workflow)
	d := newDesktop(t)
	a := d.open(env)
	a.run(flow)
	a.click("nav-reviews")
	a.see("review", "Use one file")

	saved := filepath.Join(project, "my plan.md")
	a.click("save-as")
	d.run("xdotool", "windowfocus", "--sync", d.awaitWindow("Save as"), "sleep", "1", "key", "ctrl+a", // paced, as in chooseFolder
		"type", "--args", "1", saved, "sleep", "0.7", "key", "Return")
	a.eventually("the saved file", func() error {
		content, err := os.ReadFile(saved)
		if err == nil && string(content) != "Use one file." {
			err = fmt.Errorf("it holds %q", content)
		}
		return err
	})

	a.click("open-file")
	a.await(`(dispatchEvent(new Event("focus")), document.body.innerText)`, `You saved changes to output\.md`)
	d.screenshot("saved-copy")
	a.click("accept-saved")
	assert.Contains(t, model.Await(t, "Carry the plan out", 1).Text("user"), "Use one file. Keep it short.")
	a.click("nav-executions")
	a.click("execution")
	a.see("status", "Completed")
	a.quit()
}
