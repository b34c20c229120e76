package contract_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"baton/backend/contract"
	"baton/backend/workflow"
)

const unreadable = "unreadable"

func verdictOf(t *testing.T, text string) string {
	t.Helper()
	result, err := contract.Check(&workflow.Node{Contract: workflow.Contract{Verdict: "r.md"}}, wrote(t, "ok", map[string]string{"r.md": text}))
	if err != nil {
		assert.Empty(t, result.Verdict)
		return unreadable
	}
	return result.Verdict
}

// defectsOf spells a report's defects as "ID SEVERITY STATE; ...".
func defectsOf(t *testing.T, text string) string {
	t.Helper()
	result, err := contract.Check(&workflow.Node{Contract: workflow.Contract{Defects: "r.md"}}, wrote(t, "ok", map[string]string{"r.md": text}))
	if err != nil {
		return unreadable
	}
	var rows []string
	for _, defect := range result.Defects {
		rows = append(rows, defect.ID+" "+defect.Severity+" "+map[bool]string{true: "open", false: "closed"}[defect.Open])
	}
	return strings.Join(rows, "; ")
}

func TestSamples(t *testing.T) {
	data, err := os.ReadFile("testdata/expected.json")
	require.NoError(t, err)
	var samples map[string]struct {
		Verdict, Why string
		Defects      json.RawMessage
	}
	require.NoError(t, json.Unmarshal(data, &samples))
	require.Len(t, samples, 29)

	for name, sample := range samples {
		t.Run(name, func(t *testing.T) {
			read, want := verdictOf, sample.Verdict
			if sample.Defects != nil {
				read, want = defectsOf, unreadable
				var defects []struct{ ID, Severity, State string }
				if json.Unmarshal(sample.Defects, &defects) == nil {
					var rows []string
					for _, defect := range defects {
						rows = append(rows, defect.ID+" "+defect.Severity+" "+defect.State)
					}
					want = strings.Join(rows, "; ")
				}
			}
			saved, err := os.ReadFile(filepath.Join("testdata", name))
			require.NoError(t, err)
			assert.Equal(t, want, read(t, string(saved)), sample.Why)

			wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(string(saved), "\n", " \t\r\n"))
			require.NoError(t, err)
			if !strings.Contains(string(saved), "\r") {
				assert.Equal(t, want, read(t, wide), "as UTF-16, with trailing blanks and CRLF")
			}
		})
	}
}

func TestVerdict(t *testing.T) {
	for line, want := range map[string]string{
		"- Overall verdict: ✅ PASS.":                       workflow.VerdictAccepted,
		"Verdict: pass":                                    workflow.VerdictAccepted,
		"Acceptance\u00a0verdict : `✅ Pass` (see (a))":     workflow.VerdictAccepted,
		"整体结论: ❌ 不通过（AC-3 未通过）。":                           workflow.VerdictRejected,
		"Acceptance verdict: ✅":                            unreadable,
		"Acceptance verdict: ✅ Conditional pass":           unreadable,
		"Acceptance verdict: ❌ Pass":                       unreadable,
		"Acceptance verdict: ✅ Pass?":                      unreadable,
		"Acceptance verdict: ✅ Pass if the tests run":      unreadable,
		"Acceptance verdict: ✅ Pass (ui) / ❌ Fail (api)":   unreadable,
		"Acceptance verdict: ~~✅ Pass~~":                   unreadable,
		"> Acceptance verdict: ✅ Pass":                     unreadable,
		"The last round said Acceptance verdict: ✅ Pass":   unreadable,
		"```\nAcceptance verdict: ✅ Pass\n```":             unreadable,
		"\xd1\xe9\xca\xd5\nAcceptance verdict: Pass":       unreadable,
		strings.Repeat("x\n", 1<<19) + "Verdict: accepted": unreadable,
	} {
		assert.Equal(t, want, verdictOf(t, "# Report\n\n"+line+"\n"), "%.80q", line)
	}
}

func TestDefects(t *testing.T) {
	const table = "| ID | Severity | Status |\n|---|---|---|\n"
	for name, test := range map[string]struct{ report, want string }{
		"RowsOutrankACleanStatement":  {"No defects found\n\n" + table + "| A | P1 | Open |", "A P1 open"},
		"ATableRightBelowText":        {"Defects:\n" + table + "| A | P1 | |", "A P1 open"},
		"ATableWithinAList":           {"- Found:\n\n  ID | Sev\n  --|--\n  A | p0", "A P0 open"},
		"AVerdictRightBelowTheTable":  {table + "| A | P3 | Open |\nAcceptance verdict: ✅ Pass", "A P3 open"},
		"ADefectListedTwice":          {table + "| A | P1 | Fixed |\n| A | P1 | Open |", "A P1 open"},
		"StatusesThatDisagree":        {"| ID | Severity | Status | Result |\n|-|-|-|-|\n| A | P1 | Fixed | Fail |", "A P1 open"},
		"AnIDThatOnlyOpensLikeOBS":    {table + "| OBSOLETE-1 | P1 | |\n| OBS2 | P3 | |", "OBSOLETE-1 P1 open"},
		"ACleanStatementInARow":       {table + "| - | No defects found | - |", ""},
		"ALabelledCleanStatement":     {"**Result:** ✅ No defects found.", ""},
		"AnEmptyTableAlone":           {table + "| - | - | - |", unreadable},
		"AQualifiedCleanStatement":    {"No defects found in the API, but the page crashes.", unreadable},
		"ACleanStatementAboutOnePart": {"Login: no defects found.\nCart: it crashes.", unreadable},
		"AQuotedCleanStatement":       {"> No defects found\n\n```\nNo defects found\n```", unreadable},
		"ARowAfterABlankLine":         {table + "| A | P3 | |\n\n| B | P0 | Open |", unreadable},
		"AMalformedTable":             {"No defects found\n\n| ID | Severity | Status |\n|---|---|\n| A | P0 | Open |", unreadable},
		"AFencedTable":                {"No defects found\n\n```\n" + table + "| A | P0 | Open |\n```", unreadable},
		"TwoSeverities":               {table + "| A | P3 → P1 | |", unreadable},
		"ASeverityOutOfRange":         {table + "| A | P10 | |", unreadable},
		"ARowWithNoID":                {table + "| | P0 | Open |", unreadable},
		"ATableWithNoIDs":             {"| Severity | What |\n|-|-|\n| P0 | Crash |", unreadable},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, defectsOf(t, test.report)) })
	}
	for state, statuses := range map[string][]string{
		"closed": {"Fixed", "**Resolved** (in 3f2a)", "✅ verified in round 2", "已关闭", "Fixed (no longer reproduces)", "已修复，不再复现", "验证通过", "已验证"},
		"open":   {"", "Unfixed", "Fixed?", "Fixed partially", "Fixed, but it is slow", "Verified: still broken", "~~Fixed~~", "❌ Fixed", "Closed, won't fix", "已修复一部分", "Fixed: no longer fails, but hangs", "验证不通过", "已验证，仍然复现", "No longer fixed"},
	} {
		for _, status := range statuses {
			assert.Equal(t, "A P1 "+state, defectsOf(t, table+"| A | P1 | "+status+" |"), status)
		}
	}
}

func BenchmarkDefects(b *testing.B) {
	for _, rows := range []int{10, 10_000} {
		var report strings.Builder
		report.WriteString(contract.DefectHeader + "\n|-|-|-|-|-|-|-|\n")
		for i := range rows {
			fmt.Fprintf(&report, "| BUG-%d | P2 | Open | cart | Add an item | One item | Two items |\n", i)
		}
		node, work := &workflow.Node{Contract: workflow.Contract{Defects: "r.md"}}, wrote(b, "ok", map[string]string{"r.md": report.String()})
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			for b.Loop() {
				if _, err := contract.Check(node, work); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestMarkdownPastItsLimitsIsText(t *testing.T) {
	const table = "| ID | Severity |\n|---|---|\n| B-1 | P1 |\n"
	t.Run("EndlessLists", func(t *testing.T) {
		assert.Equal(t, "B-1 P1 open", defectsOf(t, strings.Repeat("- ", 100_000)+"x\n\n"+table))
	})
	t.Run("ATableTooDeepHidesNoDefect", func(t *testing.T) {
		quoted := func(depth int) string {
			return "No defects found\n" + strings.ReplaceAll("\n"+table, "\n|", "\n"+strings.Repeat(">", depth)+"|")
		}
		assert.Equal(t, "B-1 P1 open", defectsOf(t, quoted(40)))
		assert.Equal(t, unreadable, defectsOf(t, quoted(41)))
	})
	t.Run("NorDoesOneOfEmptyCells", func(t *testing.T) {
		wide := "|ID|Severity" + strings.Repeat("|a", 998) + "|\n" + strings.Repeat("|-", 1000) + "|\n" + strings.Repeat("|B|P1|\n", 1000)
		assert.Equal(t, unreadable, defectsOf(t, "No defects found\n\n"+wide))
	})
}
