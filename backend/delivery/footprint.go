package delivery

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"
)

// DefaultRoot is the folder, within a project, for the documents of its deliveries.
const DefaultRoot = "docs/baton"

// AgentsFile is where coding agents look for a project's rules.
const AgentsFile = "AGENTS.md"

const (
	memoryFile = "memory.md"
	blockBegin = "<!-- baton:begin -->"
	blockEnd   = "<!-- baton:end -->"
)

// Shares reports whether a file is one that several deliveries add lines to, so that both sides of a conflict are kept.
func (d *Delivery) Shares(file string) bool { return file == d.Memory || file == AgentsFile }

// Label writes meta.json beside the delivery's documents in dir, if it has any, once.
func (d *Delivery) Label(dir string) error {
	meta, _ := json.MarshalIndent(map[string]any{ //nolint:errchkjson // it is only text
		"id": d.Key(), "execution": d.Execution, "title": d.Title, "tier": d.Plan.Tier, "created_at": d.CreatedAt.Format(time.RFC3339),
	}, "", "  ")
	return within(dir, func(root *os.Root) error {
		name := path.Join(d.Folder, "meta.json")
		if info, err := root.Lstat(name); err == nil && info.Size() > 0 { // a crash can leave it empty
			return nil
		}
		return root.WriteFile(name, append(meta, '\n'), 0o666)
	})
}

// PointToMemory appends Baton's one block to the AGENTS.md in dir, if there is a memory file and no block yet.
// A link, or a file that is not UTF-8, is left alone.
func (d *Delivery) PointToMemory(dir string) error {
	return within(dir, func(root *os.Root) error {
		if _, err := root.Stat(d.Memory); err != nil {
			return err
		}
		if info, err := root.Lstat(AgentsFile); err == nil && !info.Mode().IsRegular() {
			return nil
		}
		text, err := root.ReadFile(AgentsFile)
		if err != nil && !errors.Is(err, fs.ErrNotExist) || bytes.Contains(text, []byte(blockBegin)) || bytes.IndexByte(text, 0) >= 0 {
			return err
		}
		block := fmt.Sprintf("%s\nThis project's conventions and stack decisions are in `%s`. Read it when you need them.\n%s\n", blockBegin, d.Memory, blockEnd)
		switch {
		case bytes.HasSuffix(text, []byte("\n")):
			block = "\n" + block
		case len(text) > 0:
			block = "\n\n" + block
		}
		if bytes.Contains(text, []byte("\r\n")) {
			block = strings.ReplaceAll(block, "\n", "\r\n")
		}
		// Rewriting the file could lose what it holds, to a crash or a full disk.
		file, err := root.OpenFile(AgentsFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		if err != nil {
			return err
		}
		_, err = file.WriteString(block)
		return errors.Join(err, file.Close())
	})
}

// within has use work inside dir, where what does not exist needs nothing done to it.
func within(dir string, use func(*os.Root) error) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := use(root); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
