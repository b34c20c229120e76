package workflow

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Suggest returns the known word that is closest to this one, or "" if none is close.
func Suggest(word string, known []string) string {
	word = strings.ToLower(word)
	length := utf8.RuneCountInString(word)
	best, beyond := "", max(min(length/2, 2), length/3, 1)+1
	for _, candidate := range known {
		if gap := utf8.RuneCountInString(candidate) - length; max(gap, -gap) >= beyond {
			continue
		}
		if distance := slips(word, strings.ToLower(candidate)); distance < beyond {
			best, beyond = candidate, distance
		}
	}
	if best != "" || length < 3 {
		return best
	}
	for _, candidate := range known {
		if strings.Contains(strings.ToLower(candidate), word) {
			return candidate
		}
	}
	return ""
}

// slips is the edit distance, with a pair of swapped letters counted as one edit.
func slips(a, b string) int {
	distance := levenshtein.ComputeDistance(a, b)
	if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		return 1
	}
	return distance
}

// DidYouMean is a remark to put at the end of a sentence about an unknown word, or "".
func DidYouMean(word string, known []string) string {
	if closest := Suggest(word, known); closest != "" {
		return fmt.Sprintf(" (did you mean %q?)", closest)
	}
	return ""
}
