package process

import (
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// MarkVariable is the environment variable that lists the trees a process belongs to. There is
// more than one when a Baton runs inside another's check or agent.
const MarkVariable = "BATON_TREES"

const (
	ownerBits  = 42
	serialBits = 20
)

// owner is the random name of one Supervisor.
type owner uint64

// mark names one tree: its owner, then a serial number.
type mark uint64

var serial atomic.Uint64

// newOwner sets the top bit, so that no mark is a small or a round number.
func newOwner() owner {
	return owner(1<<ownerBits | rand.Uint64N(1<<ownerBits)) //nolint:gosec // a name, not a secret
}

func parseOwner(text string) (owner, bool) {
	number, err := strconv.ParseUint(text, 16, 64)
	return owner(number), err == nil && number>>ownerBits == 1
}

func (o owner) String() string { return strconv.FormatUint(uint64(o), 16) }

func (o owner) newMark() mark { return mark(uint64(o)<<serialBits | serial.Add(1)%(1<<serialBits)) }

func (o owner) ownsAny(marks []mark) bool {
	return slices.ContainsFunc(marks, func(m mark) bool { return owner(m>>serialBits) == o })
}

// variable is the environment entry for the root of the tree m.
func (m mark) variable() string {
	return MarkVariable + "=" + strings.TrimSpace(os.Getenv(MarkVariable)+" "+strconv.FormatUint(uint64(m), 16))
}

func inheritedMarks() []mark { return parseMarks(os.Getenv(MarkVariable)) }

func parseMarks(list string) []mark {
	var marks []mark
	for word := range strings.FieldsSeq(list) {
		if number, err := strconv.ParseUint(word, 16, 64); err == nil {
			marks = append(marks, mark(number))
		}
	}
	return marks
}
