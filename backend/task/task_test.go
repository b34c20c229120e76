package task_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"baton/backend/task"
)

const sample = "testdata/trellis"

func parse(t *testing.T, slug, text string) task.Content {
	t.Helper()
	content, err := task.Parse([]byte(text), slug)
	require.NoError(t, err)
	return content
}

func TestParse(t *testing.T) {
	t.Run("PlacesATaskAsDshTrellisDoes", func(t *testing.T) {
		for text, want := range map[string]string{
			`{}`: "issue planning report",
			`{"status": "in_progress", "work": {"type": "refactor"}}`:                       "refactor in_progress apply",
			`{"status": "planning", "work": {"type": "feat", "stage": "impl"}}`:             "feat in_progress impl",
			`{"status": "in_progress", "work": {"type": "feat", "stage": "design-review"}}`: "feat planning design",
			`{"status": "completed", "work": {"type": "feat", "stage": "check"}}`:           "feat completed finish",
			`{"status": "review", "id": "x", "dev_type": null, "subtasks": []}`:             "issue in_progress fix",
		} {
			c := parse(t, "issue-01-02-x", text)
			require.Equal(t, want, c.Type+" "+c.Status+" "+c.Stage, text)
		}
	})
	t.Run("TakesOnlyARealBooleanForVerified", func(t *testing.T) {
		step := parse(t, "x", "\uFEFF"+`{"steps": [{"id": 7, "title": "A", "verify": true, "verified": "true"}]}`).Steps[0]
		require.Equal(t, task.Step{ID: "7", Title: "A", Status: task.Pending, Verification: task.ByCommand}, step)
	})
	t.Run("SaysWhatIsWrong", func(t *testing.T) {
		for text, want := range map[string]string{
			"{\n<<<<<<< HEAD\n}": "line 2", "": "not JSON", "[]": "not a JSON object", "null": "not a JSON object", "\xff\x00\xfe": "UTF-8",
			`{"status": "paused"}`: `status is "paused"`, `{"work": {"type": "chore"}}`: "work.type", `{"steps": {}}`: "not a list",
			`{"steps": [{"id": 1}]}`: "title is missing",
			`{"steps": [{"id": 1, "title": "A", "verification": "humen"}]}`:   `verification is "humen"`,
			`{"steps": [{"id": 1, "title": "A"}, {"id": "1", "title": "B"}]}`: "in step 2",
		} {
			_, err := task.Parse([]byte(text), "x")
			require.ErrorContains(t, err, want, text)
		}
	})
}

func TestRender(t *testing.T) {
	t.Run("WritesDshTrellissOwnFilesAsTheyWere", func(t *testing.T) {
		for _, folder := range []string{"feat-11-04-search-titles", "refactor-11-07-split-commands", "archive/2026-10/feat-10-21-numbered-list"} {
			data, err := os.ReadFile(filepath.Join(sample, ".trellis/tasks", folder, "task.json"))
			require.NoError(t, err)
			require.Equal(t, string(data)+"\n", string(parse(t, folder, string(data)).Render(data)))
		}
	})
	t.Run("KeepsWhatItDoesNotKnowInItsPlace", func(t *testing.T) {
		old := `{"id": 12345678901234567890, "title": "A <b>", "description": "", "work": {"lane": 1.50}, "steps": [{"owner": null, "id": "a", "title": "B"}]}`
		c := parse(t, "x", old)
		c.Steps[0].Status = task.InProgress
		//nolint:testifylint // the order of the members is the point
		require.Equal(t, `{"id":12345678901234567890,"title":"A<b>","description":"",`+
			`"work":{"lane":1.50,"type":"feat","mode":"standard","stage":"prd","execution_lane":"standard"},`+
			`"steps":[{"owner":null,"id":"a","title":"B","status":"in_progress","verification":"none"}],"status":"planning"}`,
			strings.Join(strings.Fields(string(c.Render([]byte(old)))), ""))
	})
}

func TestRenderLeavesWhatHasNotChanged(t *testing.T) {
	old := `{"title": "A", "status": "review", "description": {"en": "B"}, "steps": [{"id": 1, "title": "C", "spec": ["D"], "blockedReason": "Once."}]}`
	rendered := strings.Join(strings.Fields(string(parse(t, "x", old).Render([]byte(old)))), "")
	for _, field := range []string{`"status":"review"`, `"description":{"en":"B"}`, `"id":1`, `"spec":["D"]`, `"blockedReason":"Once."`} {
		require.Contains(t, rendered, field)
	}
}

func TestAPlannedStepWithABlankTitleIsAudited(t *testing.T) {
	planned := task.Task{Card: task.Card{Type: "feat"}}
	planned.Observe(task.Record{
		Nodes:  map[string]string{"design": task.Completed},
		Output: func(string) string { return `{"steps": [{"id": "a", "title": " ", "verification": "human"}]}` },
	})
	require.NotNil(t, planned.Audit())
}

func TestATaskThatBeginsAgainLeavesItsBranchsWorkBehind(t *testing.T) {
	again := task.Task{Card: task.Card{Type: task.Plain}, Branched: true, Scope: []string{"a.go"}}
	again.Begin("second", false)
	require.False(t, again.Branched || again.Owns("a.go"))
}

func TestSlugs(t *testing.T) {
	day := time.Date(2027, time.January, 4, 12, 0, 0, 0, time.UTC)
	slug := func(title string) string { return task.NewSlug("feat", title, day, func(string) bool { return false }) }

	require.Equal(t, "feat-01-04-export-the-bills-as-csv", slug(" Export the bills, as CSV! "))
	require.Equal(t, "feat-01-04-etc-passwd", slug("../../etc/passwd"))
	require.Equal(t, "feat-01-04-"+strings.Repeat("a", 31), slug(strings.Repeat("a", 31)+" b"))
	require.Regexp(t, `^feat-01-04-task-[0-9a-f]{6}$`, slug("导出账单"))
	require.NotEqual(t, slug("导出账单"), slug("导入账单"))
	require.Equal(t, "feat-01-04-a-3", task.NewSlug("feat", "a", day, func(slug string) bool { return !strings.HasSuffix(slug, "3") }))

	for slug, month := range map[string]string{"feat-12-30-x": "2026-12", "feat-01-02-x": "2027-01", "11-05-upstream": "2026-11", "feat-x": "other"} {
		require.Equal(t, month, task.Month(slug, day))
	}
}

func TestTheAuditNamesTheFirstClassThatApplies(t *testing.T) {
	steps := []task.Step{
		{ID: "a", Status: task.Blocked, BlockedReason: "No key."},
		{ID: "b", Status: task.Verifying},
		{ID: "c", Status: task.Completed, Verification: task.ByPerson, Verified: true, VerifiedBy: task.ByCommand},
		{ID: "d", Status: task.Completed, Verification: task.ByCommand, Waived: "No need."},
		{ID: "e", Status: task.Completed, Verification: task.Unchecked},
	}
	for i, want := range []string{task.GateBlocked, task.GateIncomplete, task.GateUnverified} {
		gate := (&task.Task{Card: task.Card{Steps: steps[i:]}}).Audit()
		require.Equal(t, want, gate.Name)
		require.Len(t, gate.Items, 1)
	}
	require.Nil(t, (&task.Task{Card: task.Card{Steps: steps[3:]}}).Audit())
}

func TestAPlanSaysOnlyWhatIsToBeDone(t *testing.T) {
	planned := task.Task{Card: task.Card{Type: "feat", Status: task.Planning}}
	planned.Observe(task.Record{Status: "waiting", Nodes: map[string]string{"design": "waiting"}, Output: func(string) string {
		return `{"steps": [{"id": "a", "title": "A", "verification": "human", "status": "completed", "verified": true, "verifiedBy": "human"}]}`
	}})
	require.Equal(t, []task.Step{{ID: "a", Title: "A", Status: task.Pending, Verification: task.ByPerson}}, planned.Steps)
}

func TestAStepWhoseCheckNeverRanIsNotVerified(t *testing.T) {
	step := task.Step{ID: "a", Title: "A", Status: task.Pending, Verification: task.ByCommand}
	worked := task.Task{Card: task.Card{Type: "feat", Status: task.InProgress}, Given: []task.Step{step}}
	worked.Observe(task.Record{Status: "completed", Nodes: map[string]string{"impl": "completed", "impl[a]": "completed", "impl[a]/verify": "completed"}})
	require.Equal(t, task.GateUnverified, worked.ClosingGate().Name)
}

func TestThePersonsMovesOfAStep(t *testing.T) {
	working := task.Task{Card: task.Card{Type: "feat", Status: task.InProgress, ExecutionStatus: "waiting"}}
	for name, test := range map[string]struct {
		step task.Step
		want string
	}{
		"pending":                  {task.Step{Status: task.Pending}, "blocked"},
		"in progress":              {task.Step{Status: task.InProgress}, "blocked"},
		"awaiting a sign-off":      {task.Step{Status: task.Verifying, Verification: task.ByPerson, Review: "r"}, "completed in_progress"},
		"awaiting an approval":     {task.Step{Status: task.Verifying, Verification: task.ByCommand, Review: "r"}, "in_progress"},
		"whose command is running": {task.Step{Status: task.Verifying, Verification: task.ByCommand}, ""},
		"blocked by its agent":     {task.Step{Status: task.Blocked, Review: "r"}, "in_progress"},
		"blocked by its command":   {task.Step{Status: task.Blocked, Review: "r", Evidence: &task.Evidence{}}, "in_progress completed"},
		"completed and unverified": {task.Step{Status: task.Completed, Verification: task.ByCommand}, "completed"},
		"completed and verified":   {task.Step{Status: task.Completed, Verification: task.ByCommand, Verified: true}, ""},
	} {
		require.Equal(t, test.want, strings.Join(working.StepMoves(test.step), " "), name)
	}
}

func TestKeysMayBeInAnyCase(t *testing.T) {
	const file = `{"Title": "Search", "STATUS": "Completed", "Work": {"Type": "Issue"}}`
	content := parse(t, "feat-01-02-search", file)
	require.Equal(t, []string{"Search", task.Completed, "issue"}, []string{content.Title, content.Status, content.Type})
	require.NotContains(t, string(content.Render([]byte(file))), "Title", "dsh-trellis reads only its own spelling")
}

func TestLimits(t *testing.T) {
	for says, file := range map[string]string{
		"more than 100 deep":   `{"x": ` + strings.Repeat("[", 100) + strings.Repeat("]", 100) + `}`,
		"more than 1000 steps": `{"steps": [` + strings.Repeat("{},", 1000) + `{}]}`,
	} {
		_, err := task.Parse([]byte(file), "feat-01-02-search")
		require.ErrorContains(t, err, says)
	}
}
