package transcript

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"baton/backend/agent"
)

// Files returns the paths that a transcript's Files events name, sorted and each once.
func Files(path string) ([]string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read the transcript: %w", err)
	}
	defer func() { _ = file.Close() }()

	var listed strings.Builder
	opening := []byte(`{"kind":"` + agent.Files + `"`) // spares decoding all the rest
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, pageSize), pageSize)
	for lines.Scan() {
		var piece agent.Event
		if !bytes.HasPrefix(lines.Bytes(), opening) || json.Unmarshal(lines.Bytes(), &piece) != nil {
			continue
		}
		listed.WriteString(piece.Text)
		if len(piece.Text) <= maxPiece-utf8.UTFMax { // a full piece may end within a path
			listed.WriteByte('\n')
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("read the transcript: %w", err)
	}
	paths := strings.FieldsFunc(listed.String(), func(r rune) bool { return r == '\n' })
	slices.Sort(paths)
	return slices.Compact(paths), nil
}
