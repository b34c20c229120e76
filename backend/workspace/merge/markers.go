package merge

import (
	"bytes"
	"regexp"
	"strings"
)

// The labels tell Baton's markers from those that a file merely quotes.
const (
	oursLabel   = "in the project"
	theirsLabel = "in this copy"
	usualWidth  = 7
)

var marker = regexp.MustCompile(`(?m)^(<{7,} ` + oursLabel + `|>{7,} ` + theirsLabel + `)\s*$`)

// Markers counts the lines of text that open or close a conflicting hunk.
func Markers(text []byte) int {
	if !bytes.Contains(text, []byte("< "+oursLabel)) && !bytes.Contains(text, []byte("> "+theirsLabel)) {
		return 0 // much quicker than the pattern
	}
	return len(marker.FindAllIndex(text, -1))
}

// widthFor returns a width of marker whose separator none of the texts has as a line of its own.
func widthFor(texts ...[]byte) int {
	width := usualWidth
	for all := bytes.Join(texts, []byte("\n")); hasLine(all, strings.Repeat("=", width)); {
		width++
	}
	return width
}

func hasLine(text []byte, want string) bool {
	for line := range bytes.Lines(text) {
		if string(bytes.TrimSpace(line)) == want {
			return true
		}
	}
	return false
}

// Separated reports whether text still has the line between the two sides of one of the clash's hunks.
func (c Clash) Separated(text []byte) bool {
	return c.Width > 0 && hasLine(text, strings.Repeat("=", c.Width))
}

// Pick settles the marked hunks of text for one side. It leaves alone a hunk that lacks a marker.
func (c Clash) Pick(text []byte, ours bool) []byte {
	width := max(c.Width, usualWidth)
	hunk := regexp.MustCompile(`(?ms)^` + strings.Repeat("<", width) + " " + oursLabel + `\r?\n(.*?)^` +
		strings.Repeat("=", width) + `\r?\n(.*?)^` + strings.Repeat(">", width) + " " + theirsLabel + `(?:\r?\n|\z)`)
	return hunk.ReplaceAllFunc(text, func(whole []byte) []byte {
		sides := hunk.FindSubmatch(whole)
		switch {
		case marker.Match(sides[1]) || marker.Match(sides[2]):
			return whole
		case ours:
			return sides[1]
		}
		return sides[2]
	})
}
