package delivery_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/delivery"
)

// FuzzTriage holds that a triage which counts has a known tier and intent, and asks only what is worth asking.
func FuzzTriage(f *testing.F) {
	f.Add(`{"tier": "lite", "reasons": ["Small."], "intent": "requirement", "slug": "cart", "design": true}`)
	f.Add(`{"tier": "lite", "reasons": ["Small."], "intent": "requirement", "Tier": "huge", "INTENT": "none"}`)
	f.Add("```json\n" + `{"tier": "full", "reasons": ["Large."], "intent": "feedback", "questions": [
		{"question": "Who?", "readings": ["a", "b"], "changes": "c", "rework": "d"}, {"question": "Why?", "readings": ["a", "a", " "]}]}` + "\n```")
	f.Fuzz(func(t *testing.T, reply string) {
		triage, err := delivery.ReadTriage(reply)
		if err != nil {
			return
		}
		require.Contains(t, []string{"patch", "lite", "tech", "medium", "full"}, triage.Tier)
		require.Contains(t, []string{"requirement", "exploration", "feedback"}, triage.Intent)
		require.NotEmpty(t, triage.Reasons)
		require.LessOrEqual(t, len(triage.Questions), 3)
		for _, question := range triage.Questions {
			require.NotEmpty(t, strings.TrimSpace(question.Question))
			require.Greater(t, len(question.Readings), 1)
		}
	})
}
