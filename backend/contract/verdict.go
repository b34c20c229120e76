package contract

import (
	"fmt"
	"slices"
	"strings"

	"baton/backend/workflow"
)

const acceptingLine = "Acceptance verdict: ✅ Pass"

// VerdictLines are the lines of which one must end a verdict file.
const VerdictLines = "`" + acceptingLine + "`, `Acceptance verdict: ⚠️ Conditional pass`, " +
	"`Acceptance verdict: ❌ Fail` or `Acceptance verdict: 📝 Not applicable`"

var verdictLabels = []string{"acceptance verdict", "overall verdict", "final verdict", "verdict", "验收结论", "整体结论"}

var verdicts = []struct {
	name, marks string
	words       []string
}{
	{workflow.VerdictAccepted, "✅✔✓", []string{"pass", "passed", "accept", "accepted", "approved", "通过", "验收通过"}},
	{workflow.VerdictConditional, "⚠", []string{"conditional pass", "conditional", "conditionally accepted", "有条件通过"}},
	{workflow.VerdictRejected, "❌✖✗✘", []string{"fail", "failed", "reject", "rejected", "not accepted", "不通过", "未通过", "验收不通过"}},
	{workflow.VerdictNotApplicable, "📝", []string{"not applicable", "not_applicable", "n/a", "需求不适用", "不适用"}},
}

// readVerdict reads a file's last line, and nothing else: a label, a colon, and one verdict whose
// mark, if it has one, agrees with its words. A remark in brackets may follow.
func readVerdict(text string) (string, error) {
	_, last := cutLastLine(text)
	label, said, _ := strings.Cut(plain(last), ":")
	if slices.Contains(verdictLabels, strings.Trim(label, decoration+"-")) {
		said = strings.Trim(withoutRemark(strings.TrimRight(said, decoration+".。")), decoration)
		for _, verdict := range verdicts {
			if slices.Contains(verdict.words, strings.Trim(said, verdict.marks+decoration)) {
				return verdict.name, nil
			}
		}
	}
	return "", fmt.Errorf("ends in %s, which is not one clear verdict. Make its last line exactly one of %s.", excerpt(last), VerdictLines)
}

// withoutRemark removes one bracketed remark from the end of a phrase.
func withoutRemark(phrase string) string {
	start, depth := 0, 0
	for i, r := range phrase {
		switch r {
		case '(', '[':
			if depth++; depth == 1 {
				start = i
			}
		case ')', ']':
			if depth--; depth == 0 && i == len(phrase)-1 {
				return phrase[:start]
			}
		}
	}
	return phrase
}
