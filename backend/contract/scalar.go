package contract

import (
	"fmt"
	"math"
	"regexp/syntax"
	"slices"
	"strings"
)

// sampleNumber counts up from the lowest allowed value, or from 1, in steps that keep it valid.
func sampleNumber(rules object, whole bool, nth int) float64 {
	bound := func(keyword string, otherwise float64) float64 {
		if value, ok := rules[keyword].(float64); ok {
			return value
		}
		return otherwise
	}
	above, below := bound("exclusiveMinimum", math.Inf(-1)), bound("exclusiveMaximum", math.Inf(1))
	least, most := bound("minimum", above), bound("maximum", below)
	step := bound("multipleOf", 1)
	if whole && step < 1 {
		step = 1
	}
	low := max(math.Ceil(least/step), math.Floor(above/step)+1)
	high := min(math.Floor(most/step), math.Ceil(below/step)-1)
	if low > high { // no whole step fits between the bounds
		return least + (most-least)/2
	}
	return min(max(low, min(1, high-float64(nth)))+float64(nth), high) * step
}

var formats = [][2]string{
	{"date", "2000-01-01"}, {"date-time", "2000-01-01T00:00:00Z"}, {"time", "00:00:00Z"}, {"duration", "P1D"},
	{"email", "placeholder@example.com"}, {"hostname", "example.com"}, {"ipv4", "192.0.2.1"}, {"ipv6", "2001:db8::1"},
	{"uri", "https://example.com/"}, {"uuid", "00000000-0000-4000-8000-000000000000"},
}

func sampleText(rules object, at place) string {
	for _, format := range formats {
		if rules["format"] == format[0] {
			return format[1]
		}
	}
	least := count(rules, "minLength", 0)
	if pattern, ok := rules["pattern"].(string); ok {
		if parsed, err := syntax.Parse(pattern, syntax.Perl); err == nil {
			shortest := matching(parsed, at.index, 0)
			if lacking := least - len([]rune(shortest)); lacking > 0 {
				return matching(parsed, at.index, lacking)
			}
			return shortest
		}
	}
	text := []rune(fmt.Sprintf("placeholder-%s-%d", at.name, at.index+1))
	text = append(text, []rune(strings.Repeat("x", max(least-len(text), 0)))...)
	return string(text[max(len(text)-count(rules, "maxLength", len(text)), 0):])
}

// matching returns a text that a pattern matches, with up to extra further rounds of each repetition.
func matching(pattern *syntax.Regexp, nth, extra int) string {
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpCharClass:
		for _, wish := range []rune{'a' + rune(nth%26), 'A' + rune(nth%26), '1' + rune(nth%9)} {
			for bounds := range slices.Chunk(pattern.Rune, 2) {
				if bounds[0] <= wish && wish <= bounds[1] {
					return string(wish)
				}
			}
		}
		return string(pattern.Rune[:min(len(pattern.Rune), 1)])
	case syntax.OpCapture, syntax.OpAlternate:
		return matching(pattern.Sub[0], nth, extra)
	case syntax.OpStar:
		return strings.Repeat(matching(pattern.Sub[0], nth, 0), extra)
	case syntax.OpPlus:
		return strings.Repeat(matching(pattern.Sub[0], nth, 0), 1+extra)
	case syntax.OpRepeat:
		if pattern.Max >= 0 {
			extra = min(extra, pattern.Max-pattern.Min)
		}
		return strings.Repeat(matching(pattern.Sub[0], nth, 0), pattern.Min+extra)
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range pattern.Sub {
			text.WriteString(matching(part, nth, extra))
		}
		return text.String()
	}
	return ""
}
