package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"

	"baton/backend/agent"
)

const pageSize = 64 << 10

// Page is the events between two byte offsets of a transcript. Give Start to Before for the page
// above it and End to After for the page below. A missing file has one page, which is empty.
type Page struct {
	Events []agent.Event `json:"events"` // never nil
	Start  int64         `json:"start"`
	End    int64         `json:"end"`
}

// Tail returns the last page.
func Tail(path string) (Page, error) {
	page, err := Before(path, math.MaxInt64)
	if err == nil && len(page.Events) == 0 && page.Start > 0 { // a half-written line took up the page
		return Before(path, page.Start)
	}
	return page, err
}

// After returns the page that starts at offset. A half-written line is left for the next call.
func After(path string, offset int64) (Page, error) {
	return read(path, func(size int64) (int64, int64) {
		start := min(max(offset, 0), size)
		return start, min(start+pageSize, size)
	})
}

// Before returns the page that ends at offset.
func Before(path string, offset int64) (Page, error) {
	return read(path, func(size int64) (int64, int64) {
		end := min(max(offset, 0), size)
		return max(end-pageSize, 0), end
	})
}

// read returns the whole lines within the window that is chosen for the file's size.
func read(path string, window func(size int64) (start, end int64)) (Page, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Page{Events: []agent.Event{}}, nil
	}
	if err != nil {
		return Page{}, fmt.Errorf("read the transcript: %w", err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return Page{}, fmt.Errorf("read the transcript: %w", err)
	}
	start, end := window(info.Size())

	from := max(start-1, 0) // the byte before the window says whether it opens with a whole line
	data := make([]byte, end-from)
	if _, err := file.ReadAt(data, from); err != nil {
		return Page{}, fmt.Errorf("read the transcript: %w", err)
	}
	first, last := 0, bytes.LastIndexByte(data, '\n')+1
	if start > 0 {
		first = bytes.IndexByte(data, '\n') + 1
	}
	switch {
	case first < last:
		return Page{Events: decode(data[first:last]), Start: from + int64(first), End: from + int64(last)}, nil
	case end-start == pageSize && (last <= 1 || last == len(data)): // no Writer makes a line this long
		return Page{Events: []agent.Event{damaged()}, Start: start, End: end}, nil
	default:
		at := max(start, from+int64(last))
		return Page{Events: []agent.Event{}, Start: at, End: at}, nil
	}
}

func decode(lines []byte) []agent.Event {
	events := []agent.Event{}
	for line := range bytes.Lines(lines) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var event agent.Event
		if json.Unmarshal(line, &event) != nil {
			event = damaged()
		}
		if last := len(events) - 1; last >= 0 && continues(events[last], event) {
			events[last].Text += event.Text
		} else {
			events = append(events, event)
		}
	}
	return events
}

func damaged() agent.Event {
	return agent.Event{Kind: agent.Notice, Text: "This part of the transcript is damaged.", Failed: true}
}
