package prompt

import (
	"fmt"
	"strings"
)

// diagnosedOutput is how many bytes from the end of a failed attempt's output its Diagnosis holds.
const diagnosedOutput = 1000

// Diagnosis returns what the next attempt, and a person, are told about one that did not count.
// class is the kind of failure, such as "contract", and detail says what happened.
func Diagnosis(attempt int, class, detail, lastOutput string) string {
	packet := fmt.Sprintf("Attempt %d did not count (%s):\n%s", attempt, class, strings.TrimSpace(detail))
	lastOutput = strings.TrimSpace(lastOutput)
	if lastOutput == "" {
		return packet
	}
	return packet + "\n\nIts output ended with:\n" + strings.ToValidUTF8(lastOutput[max(len(lastOutput)-diagnosedOutput, 0):], "")
}
