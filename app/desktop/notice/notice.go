// Package notice words the desktop notification for a review.
package notice

import (
	"cmp"
	"strings"
	"unicode"

	"baton/backend/service"
)

const maxLine = 140 // characters

var titles = map[string]string{
	"task":       "A task is waiting",
	"question":   "An agent has a question",
	"permission": "An agent asks for permission",
	"trouble":    "An agent needs help",
	"guard":      "A guard has halted an agent",
	"budget":     "A token budget is used up",
}

// Linux's notification servers read markup in a body, and Windows's can pass it through XML and
// PowerShell. No escape suits all three, so their special characters give way to look-alikes.
var lookAlikes = strings.NewReplacer("<", "‹", ">", "›", "&", "＆", "$", "＄", "`", "'", `\`, "∖")

// Of returns the title and the body of a review's notification.
func Of(review service.Review) (title, body string) {
	return cmp.Or(titles[review.Kind], "A review is waiting"), line(review.Workflow+": "+review.Node) + "\n" + line(review.Message)
}

func line(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	runes := []rune(lookAlikes.Replace(strings.Join(words, " ")))
	if len(runes) > maxLine {
		runes = append(runes[:maxLine-1], '…')
	}
	return string(runes)
}
