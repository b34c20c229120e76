// Package document reads the text of docx, xlsx, pptx and PDF files, as Markdown.
//
// Agents write these files, and a parser can be made to loop, overflow its stack or fill memory. So
// each is read by a short-lived copy of this program, which ends itself at a limit.
package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"
)

// The limits of one reading.
const (
	MaxBytes     = 32 << 20 // of the file
	maxTextBytes = 4 << 20
	maxMemory    = 512 << 20
	maxTime      = 20 * time.Second
)

// UnreadableError says why a file gives no text.
type UnreadableError struct{ Reason string }

func (e *UnreadableError) Error() string { return "Its text cannot be read: " + e.Reason + "." }

// Named reports whether a file's name is that of a document.
func Named(name string) bool {
	return slices.Contains([]string{".docx", ".xlsx", ".pptx", ".pdf"}, strings.ToLower(path.Ext(name)))
}

// readers bounds the memory of all readings together.
var readers = make(chan struct{}, 2)

// Text returns the text of a document. If the fault is the document's, the error is an *UnreadableError.
func Text(content io.Reader) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	readers <- struct{}{}
	defer func() { <-readers }()

	ctx, cancel := context.WithTimeout(context.Background(), 2*maxTime) // in case the reader cannot end itself
	defer cancel()
	var text bytes.Buffer
	reader := exec.CommandContext(ctx, self)
	reader.Env, reader.Stdin, reader.Stdout = []string{readerVariable + "=1"}, content, &text
	err = reader.Run()
	switch exit, ended := errors.AsType[*exec.ExitError](err); {
	case ended && exit.ExitCode() == refusedCode:
		return "", &UnreadableError{text.String()}
	case ended:
		return "", &UnreadableError{"it is damaged"}
	case err != nil:
		return "", fmt.Errorf("read a document: %w", err)
	}
	return text.String(), nil
}
