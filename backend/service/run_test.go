//go:build unix

package service_test

import (
	"archive/zip"
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/workflow"
)

func TestEveryBuiltInTemplateCanBeRehearsedToItsEnd(t *testing.T) {
	d := newDesk(t)
	templates := must(d.Templates(t.Context()))
	require.GreaterOrEqual(t, len(templates), 11)
	for _, template := range templates {
		execution := d.settle(d.Run(t.Context(), service.RunRequest{Workflow: "template:" + template.ID, Dir: d.project, Rehearse: true}))
		for execution.Status == "waiting" {
			require.Contains(t, []string{"output", "edge", "task"}, execution.Waiting[0].Kind, "%s: %s", template.ID, execution.Waiting[0].Message)
			execution = d.settle(d.decide(execution, service.Decision{Action: workflow.Accept}))
		}
		require.Equal(t, "completed", execution.Status, template.ID)
		require.True(t, execution.Rehearsal)
	}
	require.Empty(t, must(os.ReadDir(d.project)), "a rehearsal changes no file of the user's")
}

func TestARefusedRunLeavesNothingBehind(t *testing.T) {
	d := newDesk(t)
	t.Setenv("PATH", "/usr/bin:/bin")
	check := "c: type: check, run: 'true'"
	for message, request := range map[string]service.RunRequest{
		"does not exist":          {Workflow: d.write("a.yaml", chain("", check)), Dir: filepath.Join(d.project, "missing")},
		"not a valid workflow":    {Workflow: d.write("b.yaml", chain("budgte: 1", check))},
		"not a workflow file":     {Workflow: "nothing.yaml"},
		"dsh was not found":       {Workflow: d.write("c.yaml", chain("", "a: "+agentNode))},
		"no agent named":          {Workflow: d.write("d.yaml", chain("", check)), Agent: "nobody"},
		"repository":              {Workflow: d.write("e.yaml", chain("", check)), Branch: &service.BranchRequest{}},
		"not UTF-8":               {Workflow: d.write("f.yaml", chain("", check)), Request: "caf\xe9"},
		"topic is required":       {Workflow: d.write("g.yaml", chain("inputs: {topic: {type: text, required: true}}", check))},
		`Did you mean "topic"`:    {Workflow: filepath.Join(d.project, "g.yaml"), Inputs: map[string][]string{"topik": {"x"}}},
		"takes one value":         {Workflow: filepath.Join(d.project, "g.yaml"), Inputs: map[string][]string{"topic": {"x", "y"}}},
		"has no revisions yet":    {Workflow: filepath.Join(d.project, "g.yaml"), Revision: 2},
		"pictures accepts [image": {Workflow: d.write("h.yaml", chain("inputs: {pictures: {type: file, kinds: [image]}}", check)), Inputs: map[string][]string{"pictures": {d.write("x.txt", "x")}}},
	} {
		request.DefaultDir = d.project
		requireRefusal(t, second(d.Run(t.Context(), request)), message)
	}
	require.Empty(t, must(d.Executions(t.Context(), service.ListRequest{})))
	require.NoDirExists(t, filepath.Join(d.project, "missing"))
}

func TestRunInputsGiveArtifactsOfEveryKind(t *testing.T) {
	d := newDesk(t)
	var picture, document bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))))
	archive := zip.NewWriter(&document)
	for _, name := range []string{"[Content_Types].xml", "word/document.xml"} {
		must(archive.Create(name))
	}
	require.NoError(t, archive.Close())
	d.write("assets/logo.png", picture.String())

	flow := chain(`inputs:
  count: {type: number, default: 3}
  photo: {type: file}
  report: {type: file}
  notes: {type: file}
  sources: {type: files}
  assets: {type: directory}`, `c: type: check, run: 'cat "$BATON_INPUT"; cat $(dirname "$BATON_INPUT")/*/b.go $(dirname "$BATON_INPUT")/*/*/b.go; true'`, "h: type: human_task, instructions: Write.")
	execution := d.settle(d.Run(t.Context(), service.RunRequest{Workflow: d.write("flow.yaml", flow), Dir: d.project, Inputs: map[string][]string{
		"photo": {d.write("photo.png", picture.String())}, "report": {d.write("report.docx", document.String())}, "notes": {d.write("notes.txt", "n")},
		"sources": {d.write("a.go", "package a"), d.write("b.go", "package b")}, "assets": {filepath.Join(d.project, "assets")},
	}}))
	require.Contains(t, execution.Attempts[0].Output, `"count":3`)
	require.Contains(t, execution.Attempts[0].Output, "package b")
	d.settle(d.decide(execution, service.Decision{Action: workflow.Accept, Reason: "# Done"}))

	kinds := map[workflow.Kind]bool{}
	for _, artifact := range must(d.Artifacts(t.Context(), execution.ID)) {
		kinds[artifact.Kind] = true
	}
	require.Len(t, kinds, 8)

	out := filepath.Join(t.TempDir(), "photo.png")
	require.NoError(t, os.Remove(filepath.Join(d.project, "photo.png")))
	require.NoError(t, d.Export(t.Context(), execution.ID, service.ArtifactRef{Node: "start", Name: "photo"}, out))
	require.Equal(t, picture.Bytes(), must(os.ReadFile(out)))
}

func TestAnExecutionIsBoundToItsRevision(t *testing.T) {
	d := newDesk(t)
	version := func(word string) string {
		d.write("inner.yaml", chain("", "say: type: check, run: echo "+word))
		return chain("", "gate: type: human_task, instructions: Wait.", "sub: type: subworkflow, workflow: inner.yaml")
	}
	first := d.run(version("old"))
	require.Equal(t, 1, d.run(version("old")).Revision)
	require.Equal(t, 2, d.run(version("new")).Revision, "a change to what it includes is a revision too")

	first = d.settle(d.decide(first, service.Decision{Action: workflow.Accept}))
	require.Equal(t, "old\n", first.Attempts[0].Output)
	rework := service.ReworkRequest{Execution: first.ID, Node: "sub", Reason: "again"}
	require.Equal(t, "new\n", d.settle(d.Rework(t.Context(), rework)).Attempts[0].Output)
	rework.Original = true
	require.Equal(t, "old\n", d.settle(d.Rework(t.Context(), rework)).Attempts[0].Output)

	require.NoError(t, os.Remove(filepath.Join(d.project, "flow.yaml")))
	rework.Original = false
	require.Equal(t, 2, d.settle(d.Rework(t.Context(), rework)).Revision, "with the file gone, the last revision stands")
}

func TestASavedWorkflowRunsByNameAndAsASubworkflow(t *testing.T) {
	d := newDesk(t)
	d.write("inner.yaml", chain("", "say: type: check, run: echo saved"))
	saved := must(d.Import(t.Context(), d.write("lib.yaml", chain("", "sub: type: subworkflow, workflow: inner.yaml"))))
	d.write("inner.yaml", "gone")
	require.Equal(t, []service.WorkflowSummary{saved}, must(d.Workflows(t.Context())))
	require.Equal(t, "saved\n", d.settle(d.Run(t.Context(), service.RunRequest{Workflow: "chain", Dir: d.project})).Attempts[0].Output)
	require.Equal(t, "outer/sub/say", d.run(chain("", "outer: type: subworkflow, workflow: "+saved.ID)).Attempts[0].Node)
}

func TestAProjectsWorkflowsAreToldFromItsOtherFiles(t *testing.T) {
	d := newDesk(t)
	d.write("compose.yaml", "services: {baton: {image: x}}")
	d.write("package.json", `{"dependencies": {"baton": "1"}}`)
	d.write("fine.yml", "\ufeff"+chain("", "a: "+agentNode))
	d.write(".baton/workflows/broken.yaml", "nodes: [")
	files := must(d.ProjectWorkflows(t.Context(), d.project))
	require.Len(t, files, 2)
	require.Equal(t, []any{"broken.yaml", true, "Chain", 0}, []any{filepath.Base(files[0].Path), files[0].Problems > 0, files[1].Name, files[1].Problems})
}

func TestAChecksToolsAreFoundThroughTheLoginShell(t *testing.T) {
	d := newDesk(t)
	tool := d.write("bin/only-in-profile", "#!/bin/sh\necho found")
	require.NoError(t, os.Chmod(tool, 0o700))
	d.write(".profile", "echo Welcome; PATH="+filepath.Dir(tool)+":$PATH")
	for name, value := range map[string]string{"HOME": d.project, "SHELL": "/bin/sh", "PATH": "/usr/bin:/bin"} {
		t.Setenv(name, value)
	}
	require.Equal(t, "found\n", d.another(service.Options{LoginShell: true}).run(chain("", "c: type: check, run: only-in-profile")).Attempts[0].Output)
}

func TestWritersOfOneFolderTakeTurnsAcrossProcesses(t *testing.T) {
	d := newDesk(t)
	link := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(d.project, link))
	other := d.another(service.Options{})
	flow := func(name string) string {
		return d.write(name+".yaml", chain("", "c: type: check, run: 'mkdir busy && sleep 0.1 && touch "+name+" && rmdir busy'"))
	}
	one, two := flow("one"), flow("two")
	id, err := d.Run(t.Context(), service.RunRequest{Workflow: one, Dir: d.project})
	require.Equal(t, []string{"two"}, other.settle(other.Run(t.Context(), service.RunRequest{Workflow: two, Dir: link})).Attempts[0].Files)
	require.Equal(t, []string{"one"}, d.settle(id, err).Attempts[0].Files)
}
