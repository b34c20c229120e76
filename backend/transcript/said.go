package transcript

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"baton/backend/agent"
)

// Piece is a stretch of an agent's text or reasoning.
type Piece struct {
	agent.Event
	End int64     // the offset from which to read on
	By  time.Time // it had been said by then
}

// Said returns about a page of the text and reasoning after an offset, the offset after that page, and
// whether it was full. Unlike a Page, it can be left off after any piece.
func Said(path string, offset int64) (pieces []Piece, end int64, full bool, err error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() <= offset {
		return nil, offset, false, nil
	}
	var file *os.File
	if err == nil {
		file, err = os.Open(path)
	}
	if err != nil {
		return nil, offset, false, fmt.Errorf("read the transcript: %w", err)
	}
	defer func() { _ = file.Close() }()

	lines := bufio.NewReader(io.NewSectionReader(file, offset, info.Size()-offset))
	for end = offset; end-offset < pageSize; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, offset, false, fmt.Errorf("read the transcript: %w", err)
		}
		end += int64(len(line))
		var event agent.Event
		if json.Unmarshal(line, &event) == nil && streamed(event) {
			pieces = append(pieces, Piece{event, end, info.ModTime()})
		}
	}
	return pieces, end, end-offset >= pageSize, nil
}
