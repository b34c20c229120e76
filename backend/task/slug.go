package task

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
)

const maxName = 32

// NewSlug names a task that is created now: TYPE-MM-DD-NAME, numbered if that is taken. dsh-trellis
// takes only ASCII, so a title that loses letters to that is told from others by a digest.
func NewSlug(kind, title string, now time.Time, taken func(slug string) bool) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.Join(words, "-")
	if len(name) < 8 && strings.ContainsFunc(title, func(r rune) bool { return r > unicode.MaxASCII }) {
		name = fmt.Sprintf("%s-%.3x", cmp.Or(name, "task"), sha256.Sum256([]byte(title)))
	}
	name = cmp.Or(strings.TrimRight(name[:min(len(name), maxName)], "-"), "task")
	base := kind + now.Format("-01-02-") + name
	slug := base
	for number := 2; taken(slug); number++ {
		slug = base + "-" + strconv.Itoa(number)
	}
	return slug
}

var slugDate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[a-z]+-)?(0[1-9]|1[0-2])-[0-3]\d-`) })

// Month is where in the archive a task goes: its slug's month, in the last year in which that had
// begun when the task was first seen.
func Month(slug string, seen time.Time) string {
	match := slugDate().FindStringSubmatch(slug)
	if match == nil {
		return "other"
	}
	year := seen.Year()
	if match[1] > seen.Format("01") {
		year--
	}
	return fmt.Sprintf("%d-%s", year, match[1])
}
