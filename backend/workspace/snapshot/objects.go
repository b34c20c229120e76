package snapshot

import (
	"bufio"
	"cmp"
	"compress/zlib"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"baton/backend/workspace/git"
)

// What a small snapshot adds lies loose in the store, each object a file of its own. Reading such a
// file takes a hundredth of the time of starting git, which is left with what is in packs.

func loosePath(store git.Call, object string) string {
	return filepath.Join(store.GitDir, "objects", object[:2], object[2:])
}

func isLoose(store git.Call, object string) bool {
	return isID(object) && exists(loosePath(store, object))
}

func readLoose(store git.Call, object string, use func(size int64, content io.Reader) error) error {
	file, err := os.Open(loosePath(store, object))
	if err != nil {
		return fmt.Errorf("read a snapshot: %w", err)
	}
	defer file.Close()
	var size int64
	var content *bufio.Reader
	inflated, err := zlib.NewReader(file)
	if err == nil {
		content = bufio.NewReader(inflated)
		_, err = fmt.Fscanf(content, "%s %d\x00", new(string), &size)
	}
	if err != nil {
		return fmt.Errorf("read a snapshot: the object %s is damaged: %w", object, err)
	}
	return use(size, content)
}

// header is what a snapshot's commit says.
type header struct {
	tree   string
	unseen unseenPaths
}

func readHeaders(ctx context.Context, store git.Call, ids ...ID) ([]header, error) {
	headers := make([]header, len(ids))
	return headers, readObjects(ctx, store, ids, func(i int, object io.Reader) error {
		text, err := io.ReadAll(object)
		fields, message, _ := strings.Cut(string(text), "\n\n")
		headers[i].tree, _, _ = strings.Cut(strings.TrimPrefix(fields, "tree "), "\n")
		for line := range strings.SplitSeq(message, "\n") {
			if path, err := strconv.Unquote(line); err == nil {
				headers[i].unseen = append(headers[i].unseen, path)
			}
		}
		return err
	})
}

// measure fills in the sizes of stored files.
func measure(ctx context.Context, store git.Call, changes []Change) error {
	var entries []*Entry
	var objects strings.Builder
	for _, change := range changes {
		for _, entry := range []*Entry{change.Before, change.After} {
			switch {
			case entry == nil || entry.Omitted:
			case isLoose(store, entry.Object):
				if err := readLoose(store, entry.Object, func(size int64, _ io.Reader) error { entry.Size = size; return nil }); err != nil {
					return err
				}
			default:
				entries = append(entries, entry)
				objects.WriteString(entry.Object + "\n")
			}
		}
	}
	if len(entries) == 0 {
		return nil
	}
	store.Stdin = strings.NewReader(objects.String())
	output, err := store.Text(ctx, "cat-file", "--buffer", "--batch-check=%(objectsize)")
	if err != nil {
		return err
	}
	for i, line := range strings.Split(output, "\n") {
		if entries[i].Size, err = strconv.ParseInt(line, 10, 64); err != nil {
			return fmt.Errorf("read a snapshot: git says %q", line)
		}
	}
	return nil
}

// Read calls each, in order, with the place and the content of every entry that is not Omitted.
func (p *Project) Read(ctx context.Context, entries []Entry, each func(int, io.Reader) error) error {
	var objects []string
	var places []int
	for i, entry := range entries {
		if !entry.Omitted {
			objects, places = append(objects, entry.Object), append(places, i)
		}
	}
	if len(objects) == 0 {
		return nil
	}
	return p.Git(ctx, func(store git.Call) error {
		return readObjects(ctx, store, objects, func(i int, content io.Reader) error { return each(places[i], content) })
	})
}

func readObjects(ctx context.Context, store git.Call, objects []string, each func(int, io.Reader) error) error {
	if slices.ContainsFunc(objects, func(object string) bool { return !isLoose(store, object) }) {
		return readThroughGit(ctx, store, objects, each)
	}
	for i, object := range objects {
		err := readLoose(store, object, func(_ int64, content io.Reader) error { return each(i, content) })
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func readThroughGit(ctx context.Context, store git.Call, objects []string, each func(int, io.Reader) error) error {
	output, sink := io.Pipe()
	store.Stdin = strings.NewReader(strings.Join(objects, "\n") + "\n")
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		// An early end must not pass for the end of a file.
		sink.CloseWithError(cmp.Or(store.Pipe(ctx, sink, "cat-file", "--buffer", "--batch=%(objectsize)"), io.ErrUnexpectedEOF))
	}()
	defer func() { _ = output.Close(); <-ended }()

	reader := bufio.NewReaderSize(output, 64<<10)
	for i := range objects {
		header, err := reader.ReadString('\n')
		if err != nil {
			return fmt.Errorf("read a snapshot: %w", err)
		}
		size, err := strconv.ParseInt(strings.TrimSpace(header), 10, 64)
		if err != nil {
			return fmt.Errorf("read a snapshot, which may no longer be kept: git says %q", strings.TrimSpace(header))
		}
		content := &io.LimitedReader{R: reader, N: size}
		if err := each(i, content); err != nil {
			return err
		}
		if _, err := reader.Discard(int(content.N) + 1); err != nil {
			return fmt.Errorf("read a snapshot: %w", err)
		}
	}
	return nil
}
