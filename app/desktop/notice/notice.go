// Package notice words desktop notifications and the entries of the tray's menu.
package notice

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"baton/app/desktop/words"
	"baton/backend/delivery"
	"baton/backend/service"
)

// In characters.
const (
	maxLine  = 140
	maxEntry = 60
)

var reviewTitles = map[string]string{
	"task":       "A task is waiting",
	"route":      "A route must be chosen",
	"dead_end":   "The work has no way on",
	"conflict":   "Changes are in conflict",
	"command":    "A command needs approval",
	"question":   "An agent has a question",
	"permission": "A permission is needed",
	"trouble":    "An agent needs help",
	"guard":      "A guard has halted an agent",
	"check":      "A check has failed",
	"intake":     "A delivery waits to start",
	"landing":    "A delivery is ready to land",
	"budget":     "A token budget is used up",
}

// The message of these kinds is someone's own words. That of the others is Baton's, in English,
// and their title says the same.
var quoted = []string{"task", "question", "permission", "trouble"}

var endTitles = map[string]string{
	"completed": "An execution has completed",
	"failed":    "An execution has failed",
	"stopped":   "An execution was stopped",
}

// Linux's notification servers read markup in a body, Windows's can pass it through XML and
// PowerShell, and menus read & and _ as marks. No escape suits them all, so their special
// characters give way to look-alikes.
var lookAlikes = strings.NewReplacer("<", "‹", ">", "›", "&", "＆", "$", "＄", "`", "'", `\`, "∖")

// OfReview returns the title and the body of a review's notification.
func OfReview(in words.Language, review service.Review) (title, body string) {
	kind := review.Kind
	body = line(place(in, review), maxLine)
	if slices.Contains(quoted, kind) && !strings.HasSuffix(review.Message, " waits for you.") { // a task without instructions
		body += "\n" + line(review.Message, maxLine)
	}
	return in.Say(cmp.Or(reviewTitles[kind], "A review is waiting")), body
}

// OfEnd returns the title and the body of an ended execution's notification.
func OfEnd(in words.Language, execution service.ExecutionSummary) (title, body string) {
	return in.Say(endTitles[execution.Status]), strings.TrimSpace(line(execution.Workflow, maxLine) + "\n" + line(execution.Title, maxLine))
}

// Entry names a review in the tray's menu.
func Entry(in words.Language, review service.Review) string {
	return strings.ReplaceAll(line(place(in, review), maxEntry), "_", "ˍ")
}

func place(in words.Language, review service.Review) string {
	switch key := strings.TrimPrefix(review.Workflow, "Delivery "); review.Kind {
	case delivery.Intake:
		return in.Say("Start %s", key)
	case delivery.Landing:
		return in.Say("Land %s", key)
	}
	return strings.TrimSuffix(review.Workflow+": "+review.Node, ": ")
}

func line(text string, most int) string {
	parts := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	runes := []rune(lookAlikes.Replace(strings.Join(parts, " ")))
	if len(runes) > most {
		runes = append(runes[:most-1], '…')
	}
	return string(runes)
}
