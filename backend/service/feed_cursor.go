package service

import (
	"slices"
	"strconv"
	"strings"
)

// cursor is a place in the feed. It lists only the executions that are under way there, so it stays short
// however many have ended or wait. As text it is the wake, and then `~seq.entry.beat` for each
// stretch, followed by `.attempt.offset` for each transcript.
type cursor struct {
	wake      int64 // the last whose stretch has been begun
	stretches []*stretch
}

// stretch is a place in an execution's log, between a wake and the next entry that leaves it at rest.
type stretch struct {
	seq         int64
	entry, beat int64      // the next to send
	said        [][2]int64 // the attempts that have been read from, each with its offset
}

func (s *stretch) offset(attempt int) int64 {
	for _, said := range s.said {
		if said[0] == int64(attempt) {
			return said[1]
		}
	}
	return 0
}

// setOffset forgets an attempt whose offset is 0.
func (s *stretch) setOffset(attempt int, offset int64) {
	s.said = slices.DeleteFunc(s.said, func(said [2]int64) bool { return said[0] == int64(attempt) })
	if offset > 0 {
		at, _ := slices.BinarySearchFunc(s.said, attempt, func(said [2]int64, attempt int) int { return int(said[0]) - attempt })
		s.said = slices.Insert(s.said, at, [2]int64{int64(attempt), offset})
	}
}

func (c *cursor) String() string {
	text := strconv.AppendInt(nil, c.wake, 10)
	add := func(separator byte, number int64) { text = strconv.AppendInt(append(text, separator), number, 10) }
	for _, s := range c.stretches {
		add('~', s.seq)
		add('.', s.entry)
		add('.', s.beat)
		for _, said := range s.said {
			add('.', said[0])
			add('.', said[1])
		}
	}
	return string(text)
}

func parseCursor(text string) (*cursor, error) {
	c := &cursor{}
	for i, part := range strings.Split(text, "~") {
		var numbers []int64
		sound := true
		for digits := range strings.SplitSeq(part, ".") {
			number, err := strconv.ParseUint(digits, 10, 63)
			numbers, sound = append(numbers, int64(number)), sound && err == nil
		}
		switch {
		case sound && i == 0 && len(numbers) == 1:
			c.wake = numbers[0]
		case sound && i > 0 && len(numbers) >= 3 && len(numbers)%2 == 1 && numbers[1] > 0:
			s := &stretch{seq: numbers[0], entry: numbers[1], beat: numbers[2]}
			for pair := range slices.Chunk(numbers[3:], 2) {
				s.said = append(s.said, [2]int64(pair))
			}
			c.stretches = append(c.stretches, s)
		default:
			return nil, refuse("%.60q is not the id of an event. Give the last one that was received, or 0 for everything.", text)
		}
	}
	return c, nil
}
