package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// display returns a writer to f through which no text can command a terminal, be it f itself or
// one at the far end of a pipe.
func display(f *os.File) io.Writer {
	carriageReturn := runes.Predicate(func(r rune) bool { return r == '\r' })
	return transform.NewWriter(f, transform.Chain(runes.Remove(carriageReturn), runes.Map(inert)))
}

// inert replaces a control character with a visible one.
func inert(r rune) rune {
	const controlPictures = '\u2400'
	switch {
	case r == '\n' || r == '\t':
		return r
	case r < ' ':
		return controlPictures + r
	case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
		return unicode.ReplacementChar
	default:
		return r
	}
}

// print writes a command's result: value under --json, and otherwise whatever text writes.
func (c *cli) print(value any, text func(io.Writer)) error {
	if c.json {
		encoder := json.NewEncoder(c.exact())
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	buffer := bufio.NewWriter(c.stdout)
	text(buffer)
	return buffer.Flush()
}

// printDocument is print for a text that a file or a pipe must get byte for byte.
func (c *cli) printDocument(value any, text string) error {
	if c.json {
		return c.print(value, nil)
	}
	_, err := fmt.Fprint(c.exact(), text, when(isTerminal(os.Stdout) && !strings.HasSuffix(text, "\n"), "\n"))
	return err
}

// exact is standard output, unaltered unless it is a terminal.
func (c *cli) exact() io.Writer {
	if isTerminal(os.Stdout) {
		return c.stdout
	}
	return os.Stdout
}

// printLine is print for a result that a person needs only one line of.
func (c *cli) printLine(value any, format string, args ...any) error {
	return c.print(value, func(w io.Writer) { fmt.Fprintf(w, format+"\n", args...) })
}

// note writes a line of progress or an error.
func (c *cli) note(format string, args ...any) { fmt.Fprintf(c.stderr, format+"\n", args...) }

// quiet reports whether a script has run the command, and wants no progress.
func (c *cli) quiet() bool { return c.json && !isTerminal(os.Stderr) }

// noteSlow has a writer of its own, as the command's is not safe for concurrent use.
func noteSlow(step string, spent time.Duration) {
	fmt.Fprintf(display(os.Stderr), "%s… %s\n", step, spent.Round(time.Second))
}

// printList prints items as a table, or says what to do if there are none.
func printList[T any](c *cli, items []T, ifEmpty, header string, row func(T) []any) error {
	return c.print(items, func(w io.Writer) {
		if len(items) == 0 {
			c.note("%s", ifEmpty)
		}
		writeTable(w, items, header, row)
	})
}

// writeTable writes a line for each item, under a header with one word for each column.
func writeTable[T any](w io.Writer, items []T, header string, row func(T) []any) {
	if len(items) == 0 {
		return
	}
	var padded strings.Builder
	table := tabwriter.NewWriter(&padded, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.ReplaceAll(header, " ", "\t"))
	for _, item := range items {
		var cells []string
		for _, cell := range row(item) {
			cells = append(cells, brief(fmt.Sprint(cell)))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	table.Flush()
	for line := range strings.Lines(padded.String()) {
		fmt.Fprintln(w, strings.TrimRight(line, " \n"))
	}
}

// brief fits text on part of one line.
func brief(text string) string {
	const limit = 100
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > limit {
		return string(line[:limit-1]) + "…"
	}
	return string(line)
}

// writeQuoted sets text off from Baton's own words, under a heading.
func writeQuoted(w io.Writer, heading, text string) {
	fmt.Fprintf(w, "\n%s:\n", heading)
	writeBehindMargin(w, text)
}

func writeBehindMargin(w io.Writer, text string) {
	for line := range strings.Lines(strings.TrimRight(text, "\n") + "\n") {
		fmt.Fprint(w, margin, line)
	}
}

const margin = "  │ "

func localTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// when returns text if the condition holds.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
