// Package transcript owns the record of what an agent streamed: one file of JSON lines for each
// attempt, which any process can read in pages while it grows.
//
// A long event takes several lines, and so may span pages. Neighbouring events with the same kind
// and call are pieces of one, except for notices.
package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"
	"unicode/utf8"

	"baton/backend/agent"
)

const (
	flushDelay = 10 * time.Millisecond

	// JSON takes at most six bytes for one, so with these limits every line fits in a page.
	maxPiece = 8 << 10
	maxLabel = 512
)

// Writer appends events to a transcript. It is safe for concurrent use.
type Writer struct {
	path string

	mu     sync.Mutex
	last   agent.Event // the event that may still grow; its text is in text
	text   []byte
	lines  bytes.Buffer // encoded, but not yet in the file
	timer  *time.Timer  // set while anything is unwritten
	file   *os.File
	closed bool
	err    error
}

// NewWriter returns a Writer that creates the file at path, and its folder, once it has an event.
func NewWriter(path string) *Writer { return &Writer{path: path} }

// Write records an event, which is in the file some 10 ms later. It ignores Session and Usage
// events, which are accounts, and everything after Close.
func (w *Writer) Write(event agent.Event) {
	if event.Kind == agent.Session || event.Kind == agent.Usage || streamed(event) && event.Text == "" {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed || w.err != nil {
		return
	}
	if !streamed(event) || !continues(w.last, event) {
		w.encodeLast()
		w.last = event
	}
	w.text = append(w.text, event.Text...)

	if len(w.text)+w.lines.Len() >= pageSize {
		w.flush()
	} else if w.timer == nil {
		w.timer = time.AfterFunc(flushDelay, func() {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.flush()
		})
	}
}

// Close writes what is left, and returns the first error of any write.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return w.err
	}
	w.closed = true
	w.flush()
	if w.file != nil {
		w.fail(w.file.Close())
	}
	return w.err
}

func streamed(event agent.Event) bool {
	return event.Kind == agent.Text || event.Kind == agent.Reasoning
}

// continues reports whether next is a further piece of last.
func continues(last, next agent.Event) bool {
	return last.Kind == next.Kind && last.Call == next.Call && last.Failed == next.Failed &&
		(streamed(next) || next.Call != "")
}

func (w *Writer) encodeLast() {
	if w.last.Kind == "" {
		return
	}
	encoder := json.NewEncoder(&w.lines)
	encoder.SetEscapeHTML(false)
	piece, rest := w.last, string(w.text)
	piece.Tool, _ = cut(piece.Tool, maxLabel)
	piece.Call, _ = cut(piece.Call, maxLabel)
	for more := true; more; more = rest != "" {
		piece.Text, rest = cut(rest, maxPiece)
		w.fail(encoder.Encode(piece))
	}
	w.last, w.text = agent.Event{}, w.text[:0]
}

// cut splits text after at most limit bytes, between two characters.
func cut(text string, limit int) (head, rest string) {
	if len(text) <= limit {
		return text, ""
	}
	at := limit
	for at > limit-utf8.UTFMax && !utf8.RuneStart(text[at]) {
		at--
	}
	return text[:at], text[at:]
}

// wholeCharacters returns the length of text without an unfinished character at its end.
func wholeCharacters(text []byte) int {
	for at := max(len(text)-utf8.UTFMax+1, 0); at < len(text); at++ {
		if !utf8.FullRune(text[at:]) {
			return at
		}
	}
	return len(text)
}

func (w *Writer) flush() {
	if w.timer != nil {
		w.timer.Stop()
		w.timer = nil
	}
	// A command's output may be cut within a character, whose start must wait for the rest.
	last, started := w.last, ""
	if streamed(last) && !w.closed {
		whole := wholeCharacters(w.text)
		w.text, started = w.text[:whole], string(w.text[whole:])
	}
	w.encodeLast()
	if started != "" {
		w.last, w.text = last, append(w.text, started...)
	}
	if w.lines.Len() == 0 || w.err != nil {
		return
	}
	if w.file == nil {
		var err error
		if w.file, err = openToAppend(w.path); err != nil {
			w.fail(err)
			return
		}
	}
	_, err := w.lines.WriteTo(w.file)
	w.fail(err)
}

func (w *Writer) fail(err error) {
	if err != nil && w.err == nil {
		w.err = fmt.Errorf("write the transcript: %w", err)
	}
}

func openToAppend(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && info.Size() > 0 {
		_, err = file.WriteString("\n") // an earlier writer may have died in the middle of a line
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
