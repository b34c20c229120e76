//go:build unix

package scenarios_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/testrig"
)

const docList = ".trellis/doc.json"

// prompts returns what an execution's attempts were sent, by its record.
func (u *user) prompts(execution service.Execution) (prompts []string) {
	svc, err := service.Open(u.t.Context(), service.Options{Dirs: testrig.Dirs(u.env)})
	require.NoError(u.t, err)
	defer func() { require.NoError(u.t, svc.Close()) }()
	for _, attempt := range execution.Attempts {
		detail, err := svc.Attempt(u.t.Context(), execution.ID, attempt.Number)
		require.NoError(u.t, err)
		prompts = append(prompts, detail.Prompt)
	}
	return prompts
}

func (u *user) preamble() string { return query[service.Contribution](u, "documents").Preamble }

func TestEveryAgentIsGivenTheProjectsDocumentsAsTheyAre(t *testing.T) {
	u := newUser(t, `
  work: {`+worker+`, review: true}
  next: {type: agent, identity: Follower, role: Go on., isolate: true}
edges: [{from: start, to: work}, {from: work, to: next}, {from: next, to: end}]`, testrig.On("", testrig.Say("Done.")))
	u.configure("documents: {file_kb: 1}")
	u.write(docList, `{"files": ["rules.md", "long.md"]}`)
	u.write("rules.md", "Use POSIX sh only.\n")
	u.write("long.md", strings.Repeat("One more rule.\n", 100))
	before := u.preamble()
	require.Contains(t, before, "Use POSIX sh only.")

	waiting := u.do(3, "run", "flow.yaml")
	require.Equal(t, []string{`work: The project document "long.md" is cut by the budget after 1020 of its 1500 bytes.`}, waiting.Notices)
	waiting = u.do(3, "review", waiting.Waiting[0].ID, "reject", "--reason", "Again.")
	u.write("rules.md", "Use bash.\n")
	after := u.preamble()
	require.Contains(t, after, "Use bash.")
	waiting = u.do(3, "review", waiting.Waiting[0].ID, "reject", "--reason", "Once more.")
	prompts := u.prompts(u.do(0, "review", waiting.Waiting[0].ID, "accept"))

	require.Len(t, prompts, 4)
	for i, opening := range []string{before + "You are doing", "# Feedback", after + "# Feedback", after + "You are doing"} {
		require.True(t, strings.HasPrefix(prompts[i], opening), "a conversation is told again only after an edit, but prompt %d is:\n%s", i, prompts[i])
		require.NotEmpty(t, u.model.Asked(prompts[i]), "the record is what was sent")
	}
	require.NotContains(t, u.prompts(u.do(3, "run", "flow.yaml", "--rehearse"))[0], "Project documents")

	u.write(docList, `{"files": ["rules.md",]}`)
	require.Contains(t, u.refused("documents"), docList+" is not valid JSON at line 1")
	waiting = u.do(3, "run", "flow.yaml")
	require.Contains(t, waiting.Notices[0], "not valid JSON")
	require.Contains(t, u.prompts(waiting)[0], "not valid JSON")
}

func TestABranchHasTheDocumentsOfItsWorktree(t *testing.T) {
	u := newUser(t, solo(worker+", access: read"), testrig.On("", testrig.Say("Done.")))
	commit := func() {
		git := exec.CommandContext(t.Context(), "sh", "-c", "git init -q && git add -A && git -c user.name=Test -c user.email=test@example.com commit -qm Commit")
		git.Dir, git.Env = u.dir, u.env
		require.NoError(t, git.Run())
	}
	commit()
	u.write(docList, `{"files": ["rules.md"]}`)
	u.write("rules.md", "The committed rule.")
	require.Contains(t, u.do(0, "run", "flow.yaml", "--branch", "--from", "head").Notices[0], "its worktree has none")

	commit()
	u.write("rules.md", "A draft.")
	require.Contains(t, u.prompts(u.do(0, "run", "flow.yaml", "--branch", "--from", "head"))[0], "The committed rule.")
}

func TestRulesAndLessonsAreWrittenOnlyAfterAReview(t *testing.T) {
	const guide = ".trellis/spec/guides/index.md"
	u := newUser(t, solo(worker),
		testrig.On("capable newcomer", testrig.Write(guide, "Too early."), testrig.Say("# Proposed files\nUse sh.\n# Evidence\ntest.sh\n# Open questions\nNone")),
		testrig.On("Write each file under", testrig.Write(guide, "Use sh.\n"), testrig.Write(docList, `{"files": ["`+guide+`"]}`), testrig.Say("Written.")),
		testrig.On("Make each change under", testrig.Shell("echo Quote titles. >> "+guide), testrig.Say("Added.")),
		testrig.On("A typo", testrig.Say("# Lessons\nNone.\n# Proposed changes\nNone.\n\nRoute: nothing")),
		testrig.On("Duplicate titles", testrig.Write("early.md", "x"), testrig.Say("# Lessons\nQuoting.\n# Proposed changes\nQuote titles.\n\nRoute: record")))

	waiting := u.do(3, "run", "template:draft-project-rules")
	require.Equal(t, "output", waiting.Waiting[0].Kind)
	require.Empty(t, u.read(guide))
	u.do(0, "review", waiting.Waiting[0].ID, "accept")
	require.Contains(t, u.preamble(), "Use sh.")

	require.Equal(t, "reflect:completed", story(u.do(0, "run", "template:record-lessons", "--input", "A typo")))
	waiting = u.do(3, "run", "template:record-lessons", "--input", "Duplicate titles, in .trellis/tasks/issue-11-06-titles")
	require.Equal(t, "edge", waiting.Waiting[0].Kind)
	require.Equal(t, "Use sh.\n", u.read(guide)+u.read("early.md"))
	done := u.do(0, "review", waiting.Waiting[0].ID, "accept")
	require.Contains(t, u.prompts(done)[1], "Quote titles.")
	require.Contains(t, u.preamble(), "Use sh.\nQuote titles.")
}
