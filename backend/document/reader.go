package document

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"time"
)

const (
	readerVariable = "BATON_DOCUMENT_READER"
	refusedCode    = 3 // standard output then holds the reason
)

// Whichever program links this package, tests included, can be its own reader.
func init() {
	if os.Getenv(readerVariable) != "" {
		serve()
	}
}

// serve turns standard input into text, and exits.
func serve() {
	out := os.Stdout
	os.Stdout = os.Stderr // whatever a parser prints is not text
	debug.SetMaxStack(maxMemory / 8)
	debug.SetMemoryLimit(maxMemory / 2)

	var text string
	ended := make(chan error)
	go func() { ended <- watch() }()
	go func() {
		var err error
		text, err = read(os.Stdin)
		ended <- err
	}()
	if err := <-ended; err != nil {
		_, _ = fmt.Fprint(out, err)
		os.Exit(refusedCode)
	}
	_, _ = out.WriteString(text) // only a parent that has gone refuses it
	os.Exit(0)
}

// watch returns once a limit has been passed.
func watch() error {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for began := time.Now(); time.Since(began) < maxTime; time.Sleep(10 * time.Millisecond) {
		if metrics.Read(heap); heap[0].Value.Uint64() > maxMemory {
			return fmt.Errorf("it needs over %d MB of memory", maxMemory>>20)
		}
	}
	return fmt.Errorf("it takes over %s", maxTime)
}

func read(content io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(content, MaxBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > MaxBytes {
		return "", fmt.Errorf("it is over %d MB", MaxBytes>>20)
	}
	var text strings.Builder
	switch err := convert(data, &text); {
	case err != nil:
		return "", fmt.Errorf("it is damaged or locked (%.200w)", err)
	case text.Len() > maxTextBytes:
		return "", fmt.Errorf("it holds over %d MB of text", maxTextBytes>>20)
	}
	clean := strings.ReplaceAll(strings.ToValidUTF8(text.String(), "\uFFFD"), "\x00", "")
	return strings.TrimSpace(clean) + "\n", nil
}

func convert(data []byte, text *strings.Builder) error {
	if bytes.HasPrefix(data, []byte("%PDF")) {
		return readPDF(data, text)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	links, err := linksOf(archive, "")
	if err != nil {
		return err
	}
	for _, link := range links {
		switch main := path.Base(link.Type) == "officeDocument"; {
		case main && strings.HasPrefix(link.Target, "word/"):
			return readPart(archive, link.Target, text)
		case main && strings.HasPrefix(link.Target, "ppt/"):
			return readSlides(archive, link.Target, text)
		case main:
			return readSheets(data, text)
		}
	}
	return errors.New("not a docx, xlsx or pptx file")
}

var cellEscaper = strings.NewReplacer("|", `\|`, "\r", "", "\n", " ")

// writeTable writes rows as a Markdown table, with the first as its head.
func writeTable(rows [][]string, text *strings.Builder) {
	columns := 0
	for _, row := range rows {
		columns = max(columns, len(row))
	}
	if columns == 0 {
		return
	}
	for i, row := range rows {
		text.WriteString("|")
		for _, cell := range row {
			text.WriteString(" " + cellEscaper.Replace(strings.TrimSpace(cell)) + " |")
		}
		if i == 0 { // only the head must be full, so a wider row changes no other line
			text.WriteString(strings.Repeat(" |", columns-len(row)) + "\n|" + strings.Repeat(" --- |", columns))
		}
		text.WriteString("\n")
	}
	text.WriteString("\n")
}
