package notice_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"baton/app/desktop/notice"
	"baton/app/desktop/words"
	"baton/backend/service"
)

func TestOfReview(t *testing.T) {
	for name, test := range map[string]struct{ kind, message, title, rest string }{
		"SaysThatAReviewWaits":       {"output", "Review the output of planner.", "A review is waiting", ""},
		"OmitsATasksStandardMessage": {"task", "Sign-off waits for you.", "A task is waiting", ""},
		"QuotesAQuestion":            {"question", "哪个颜色？", "An agent has a question", "\n哪个颜色？"},
		"KeepsMarkupAsText":          {"task", "<b>$(a)</b> & `b` %d", "A task is waiting", "\n‹b›＄(a)‹/b› ＆ 'b' %d"},
		"JoinsLines":                 {"task", "one\r\n\x00two\n", "A task is waiting", "\none two"},
		"CutsALongMessage":           {"task", strings.Repeat("é", 500), "A task is waiting", "\n" + strings.Repeat("é", 139) + "…"},
	} {
		t.Run(name, func(t *testing.T) {
			title, body := notice.OfReview(words.English, service.Review{Workflow: "Ship", Node: "planner", Kind: test.kind, Message: test.message})
			assert.Equal(t, test.title, title)
			assert.Equal(t, "Ship: planner"+test.rest, body)
		})
	}
}

func TestADeliverysOwnReviewSaysWhatItAsks(t *testing.T) {
	review := service.Review{Workflow: "Delivery req-3", Node: "triage", Kind: "intake", Message: "Unless you pick another tier…"}
	title, body := notice.OfReview(words.English, review)
	assert.Equal(t, "A delivery waits to start / Start req-3", title+" / "+body)
	review.Node, review.Kind = "end", "landing"
	assert.Equal(t, "合入 req-3", notice.Entry(words.Chinese, review))
}

func TestOfEnd(t *testing.T) {
	title, body := notice.OfEnd(words.Chinese, service.ExecutionSummary{Workflow: "Ship", Status: "failed", Title: "<i>Cart"})
	assert.Equal(t, "执行失败", title)
	assert.Equal(t, "Ship\n‹i›Cart", body)
}

func TestAnEntryHasNoMnemonic(t *testing.T) {
	assert.Equal(t, "R＆D: runˍtests", notice.Entry(words.English, service.Review{Workflow: "R&D", Node: "run_tests"}))
}
