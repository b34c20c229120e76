package snapshot

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"baton/backend/workspace/git"
)

// saved is a snapshot in the store.
type saved struct {
	ID   ID
	Tree string
}

// edit changes a tree, in the language of git fast-import.
type edit struct{ out *bufio.Writer }

// commit stores the base tree, or an empty one, as changed by fill. Equal contents get equal IDs.
func commit(ctx context.Context, store git.Call, base string, unseen []string, fill func(*edit) error) (saved, error) {
	importing, abandon := context.WithCancel(ctx)
	defer abandon()
	script, input := io.Pipe()
	filled := make(chan error, 1)
	go func() {
		err := writeCommit(bufio.NewWriterSize(input, 64<<10), base, unseen, func(e *edit) error {
			return cmp.Or(fill(e), ctx.Err())
		})
		if err != nil && !errors.Is(err, io.ErrClosedPipe) {
			abandon()
		} else {
			err = nil // git stopped reading, and says why
		}
		_ = input.Close()
		filled <- err
	}()
	store.Stdin = script
	// Otherwise glibc returns zlib's buffers to the system after every file, and faults them back in.
	store.Env = []string{"MALLOC_TRIM_THRESHOLD_=16777216", "MALLOC_MMAP_THRESHOLD_=4194304"}
	output, err := store.Text(importing, "fast-import", "--quiet", "--done", "--depth=0")
	_ = script.Close()
	if err := cmp.Or(<-filled, err); err != nil {
		return saved{}, fmt.Errorf("store the snapshot: %w", err)
	}
	answers := slices.DeleteFunc(strings.Fields(output), func(word string) bool { return !isID(word) })
	if len(answers) != 2 {
		return saved{}, fmt.Errorf("store the snapshot: git answered %q", output)
	}
	return saved{Tree: answers[0], ID: answers[1]}, nil
}

func writeCommit(out *bufio.Writer, base string, unseen []string, fill func(*edit) error) error {
	var message strings.Builder
	for _, path := range unseen {
		message.WriteString(strconv.Quote(path) + "\n")
	}
	fmt.Fprintf(out, "commit refs/new\nmark :1\ncommitter Baton <> 0 +0000\ndata %d\n%s\n", message.Len(), &message)
	if base != "" {
		fmt.Fprintf(out, "M 040000 %s \"\"\n", base)
	}
	if err := fill(&edit{out}); err != nil {
		return err
	}
	// The reset leaves git with no ref to write.
	_, _ = out.WriteString("ls \"\"\n\nget-mark :1\nreset refs/new\n\ndone\n")
	return out.Flush()
}

var pathEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// Errors stick to the writer, so the last write or the flush reports them.

// distinguish adds an object that no tree holds, since two gits that write the same pack at the same
// time collide on its name.
func (e *edit) distinguish() {
	unique := rand.Text()
	_ = e.store(unique, Entry{}, []byte(unique))
	e.remove(unique)
}

func (e *edit) remove(path string) {
	fmt.Fprintf(e.out, "D \"%s\"\n", pathEscapes.Replace(path))
}

func (e *edit) set(path string, entry Entry) {
	fmt.Fprintf(e.out, "M %s %s \"%s\"\n", entry.Mode(), entry.Object, pathEscapes.Replace(path))
}

func (e *edit) store(path string, entry Entry, content []byte) error {
	fmt.Fprintf(e.out, "M %s inline \"%s\"\ndata %d\n", entry.Mode(), pathEscapes.Replace(path), len(content))
	_, err := e.out.Write(content)
	return err
}
