package service_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/workflow"
)

func refsOf(versioned []service.Versioned) (refs []service.ArtifactRef) {
	for _, v := range versioned {
		refs = append(refs, v.Artifact)
	}
	return refs
}

func outputOf(node string, version int) service.ArtifactRef {
	return service.ArtifactRef{Node: node, Name: workflow.OutputName, Version: version}
}

func TestAttemptsKeepWhatTheyWereHandedAndGave(t *testing.T) {
	d := newDesk(t)
	execution := d.rehearse(chain("", "draft: "+agentNode, "polish: "+agentNode+", review: true"))
	execution = d.settle(d.decide(execution, service.Decision{Action: workflow.Reject, Reason: "Shorter", To: "draft"}))
	require.Len(t, execution.Attempts, 4)

	for number, version := range map[int]int{2: 1, 4: 2} {
		require.Equal(t, []service.AttemptInput{{Name: "draft", Artifact: outputOf("draft", version)}}, must(d.AttemptInputs(t.Context(), execution.ID, number)).Inputs)
		require.Equal(t, []service.Versioned{{Artifact: outputOf("polish", version), Versions: []int{1, 2}}}, must(d.AttemptArtifacts(t.Context(), execution.ID, number)))
	}
	require.Empty(t, must(d.AttemptInputs(t.Context(), execution.ID, 1)).Feedback)
	require.Equal(t, []string{"Shorter"}, must(d.AttemptInputs(t.Context(), execution.ID, 3)).Feedback)
	requireRefusal(t, second(d.AttemptInputs(t.Context(), execution.ID, 5)), "no attempt 5")
}

func TestResult(t *testing.T) {
	result := func(t *testing.T, flow string) []service.ArtifactRef {
		t.Helper()
		d := newDesk(t)
		return refsOf(must(d.Result(t.Context(), d.rehearse(flow).ID)))
	}

	t.Run("IsWhatReachedEndThroughADisabledNode", func(t *testing.T) {
		require.Equal(t, []service.ArtifactRef{outputOf("b", 1)}, result(t, chain("", "a: "+agentNode, "b: "+agentNode, "c: "+agentNode+", enabled: false")))
	})

	t.Run("HasTheWorkThatACheckJudgedAndNothingFromEdgesNotTaken", func(t *testing.T) {
		require.Equal(t, []service.ArtifactRef{outputOf("coder", 1), outputOf("tests", 1)}, result(t, `baton: 1
name: Loop
nodes:
  start: {type: start}
  coder: {`+agentNode+`}
  tests: {type: check, run: "true", access: read}
  muted: {`+agentNode+`}
  giveup: {`+agentNode+`}
  end: {type: end}
edges:
  - {from: start, to: coder}
  - {from: start, to: muted}
  - {from: muted, to: end, artifacts: []}
  - {from: coder, to: tests}
  - {from: tests, to: coder, when: "!passed"}
  - {from: tests, to: giveup, when: exhausted}
  - {from: giveup, to: end}
  - {from: tests, to: end, when: passed}
`))
	})

	t.Run("PutsAnOutputBeforeFilesAndLeavesOutAnEmptyOne", func(t *testing.T) {
		d := newDesk(t)
		execution := d.run(chain("", "a: type: check, run: echo made | tee made.txt", "b: type: check, access: read, run: test -s made.txt"))
		require.Equal(t, []service.ArtifactRef{outputOf("a", 1), {Node: "a", Name: workflow.FilesName, Version: 1}}, refsOf(must(d.Result(t.Context(), execution.ID))))
	})

	t.Run("IsEmptyShortOfEnd", func(t *testing.T) {
		require.Empty(t, result(t, chain("", "a: "+agentNode+", review: true")))
	})
}

func TestReworkTreeIsTheSameFromEveryMember(t *testing.T) {
	d := newDesk(t)
	rework := func(id string) string {
		return d.settle(d.Rework(t.Context(), service.ReworkRequest{Execution: id, Node: "a", Reason: "Again"})).ID
	}
	tree := func(id string) (ids []string) {
		for _, member := range must(d.ReworkTree(t.Context(), id)) {
			ids = append(ids, member.ID)
		}
		return ids
	}
	root := d.rehearse(chain("", "a: "+agentNode)).ID
	elder, younger := rework(root), rework(root)
	grandchild := rework(elder)

	require.Equal(t, []string{root, elder, grandchild, younger}, tree(younger))
	require.Equal(t, tree(younger), tree(grandchild))
	require.NoError(t, d.Delete(t.Context(), []string{root}))
	require.Equal(t, []string{elder, grandchild}, tree(grandchild))
}

func TestCompare(t *testing.T) {
	d := newDesk(t)
	d.write("word", "before\n")
	first := d.run(chain("", "same: type: check, access: read, run: echo same", "reads: type: check, access: read, run: cat word", "last: type: check, access: read, run: echo last"))
	d.write("word", "after\n")
	rework := d.settle(d.Rework(t.Context(), service.ReworkRequest{Execution: first.ID, Node: "reads", Reason: "Again"}))
	nodes := func(left, right string) map[string]service.NodeComparison {
		byPath := map[string]service.NodeComparison{}
		for _, node := range must(d.Compare(t.Context(), left, right)).Nodes {
			byPath[node.Node] = node
		}
		return byPath
	}

	t.Run("FindsWhatDiffersAndWhatWasInherited", func(t *testing.T) {
		compared := nodes(first.ID, rework.ID)
		require.Equal(t, 1, compared["same"].Left.Attempts)
		require.Equal(t, service.NodeEffort{Status: "completed", Inherited: true}, compared["same"].Right)
		require.Empty(t, compared["last"].Differing)
		require.Equal(t, []string{"output"}, compared["reads"].Differing)
		require.Contains(t, must(d.CompareArtifact(t.Context(), first.ID, rework.ID, "reads", "output")).Files[0].Patch, "-before\n+after")
	})

	t.Run("DoesNotCreditAReworkWithWhatItNeverReached", func(t *testing.T) {
		require.NoError(t, os.Remove(filepath.Join(d.project, "word")))
		failed := d.settle(d.Rework(t.Context(), service.ReworkRequest{Execution: first.ID, Node: "reads", Reason: "Again"}))
		require.Equal(t, []string{"output"}, nodes(first.ID, failed.ID)["last"].Differing)
		require.Contains(t, must(d.CompareArtifact(t.Context(), first.ID, failed.ID, "last", "output")).Files[0].Patch, "-last")
		requireRefusal(t, second(d.CompareArtifact(t.Context(), first.ID, failed.ID, "nobody", "output")), "either execution")
	})
}
