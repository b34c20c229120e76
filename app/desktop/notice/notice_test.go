package notice_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"baton/app/desktop/notice"
	"baton/backend/service"
)

func TestOf(t *testing.T) {
	for name, test := range map[string]struct{ kind, message, title, line string }{
		"SaysThatAReviewWaits": {"output", "Read the plan.", "A review is waiting", "Read the plan."},
		"NamesAQuestion":       {"question", "哪个颜色？", "An agent has a question", "哪个颜色？"},
		"KeepsMarkupAsText":    {"output", "<b>$(a)</b> & `b`", "A review is waiting", "‹b›＄(a)‹/b› ＆ 'b'"},
		"JoinsLines":           {"output", "one\r\n\x00two\n", "A review is waiting", "one two"},
		"CutsALongMessage":     {"output", strings.Repeat("é", 500), "A review is waiting", strings.Repeat("é", 139) + "…"},
	} {
		t.Run(name, func(t *testing.T) {
			title, body := notice.Of(service.Review{Workflow: "Ship", Node: "planner", Kind: test.kind, Message: test.message})
			assert.Equal(t, test.title, title)
			assert.Equal(t, "Ship: planner\n"+test.line, body)
		})
	}
}
