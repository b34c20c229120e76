package guard

import (
	"fmt"
	"math/bits"
	"strings"
)

const (
	span      = 64       // bytes in a phrase; a power of two
	remembers = 16 << 10 // phrases in a generation, and so about the longest loop that is found
	recent    = 256      // bytes kept for quoting

	// A run must weigh as much as 500 letters. Rules, padding and rows of zeros repeat in healthy
	// text, so anything but a letter counts for little.
	letterWeight = 32
	leastWeight  = 500 * letterWeight
)

// repetition finds text that has stopped saying anything new. Every span bytes in a row, blanks
// left out, are a phrase; a run is a stretch in which each phrase has been seen before. A loop is a
// run many times as long as the number of different phrases in it. Working on bytes makes this the
// same for any language, and however the stream is cut.
type repetition struct {
	*window // nil until there is text

	run                      int // numbers the runs
	length, distinct, weight int // of this run
}

type window struct {
	seen, older map[uint64]int // the last run that each phrase was in
	hash        uint64
	phrase      [span]byte
	raw         [recent]byte
	at, rawAt   uint
	symbol      bool // within a character from U+2000 to U+2FFF: punctuation, arrows, box drawing
}

func (r *repetition) observe(text string, settings Settings) *Finding {
	if r.window == nil {
		r.window = &window{seen: map[uint64]int{}, older: map[uint64]int{}}
	}
	for i := range len(text) {
		weight := r.push(text[i])
		if weight == 0 {
			continue
		}
		last, seen := r.recall(r.run)
		if !seen {
			r.endRun()
			continue
		}
		if last != r.run {
			r.distinct++
		}
		r.length++
		r.weight += weight
		if r.weight >= leastWeight && r.length+span >= (settings.RepeatedText-1)*r.distinct {
			r.endRun()
			message := fmt.Sprintf("The agent said the same thing %d times over: %s.", settings.RepeatedText, quote(r.lately()))
			return &Finding{RepeatedText, message, true}
		}
	}
	return nil
}

func (r *repetition) endRun() {
	r.run++
	r.length, r.distinct, r.weight = 0, 0, 0
}

// push moves the window on by one byte and returns its weight, which is zero for a blank.
func (w *window) push(b byte) int {
	w.raw[w.rawAt%recent] = b
	w.rawAt++
	if b <= ' ' {
		return 0
	}
	if 'A' <= b && b <= 'Z' {
		b += 'a' - 'A'
	}
	leaving := &w.phrase[w.at%span]
	w.hash = w.hash*base + uint64(b) - uint64(*leaving)*baseToSpan
	*leaving = b
	w.at++

	if b >= 0xC0 {
		w.symbol = b == 0xE2
	}
	if 'a' <= b && b <= 'z' || b >= 0x80 && !w.symbol {
		return letterWeight
	}
	return 1
}

// The rolling hash is a polynomial in base, modulo 2^64.
const base = 0x9E3779B97F4A7C15

var baseToSpan = func() uint64 {
	power := uint64(base)
	for range bits.TrailingZeros(span) {
		power *= power
	}
	return power
}()

// recall notes that the current phrase is in this run, and returns the one that it was last in.
func (w *window) recall(run int) (last int, seen bool) {
	if last, seen = w.seen[w.hash]; !seen {
		last, seen = w.older[w.hash]
		if len(w.seen) == remembers {
			clear(w.older)
			w.seen, w.older = w.older, w.seen
		}
	}
	w.seen[w.hash] = run
	return last, seen
}

func (w *window) lately() string {
	at := w.rawAt % recent
	return strings.TrimLeft(string(w.raw[at:])+string(w.raw[:at]), "\x00")
}
