// Package memory keeps what the window must know before its page has loaded.
package memory

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync"

	"baton/backend/atomicfile"
)

// The smallest window in which every page works.
const (
	MinWidth  = 860
	MinHeight = 520
)

// Window is how the person last left the window.
type Window struct {
	Width     int    `json:"width"` // when it is not maximized
	Height    int    `json:"height"`
	Maximized bool   `json:"maximized"`
	Language  string `json:"language"` // "" follows the system
}

// Memory is a Window on disk. It is safe for concurrent use.
type Memory struct {
	path   string
	mu     sync.Mutex
	window Window
}

// Open reads the file in dir. One that is missing or damaged gives the defaults.
func Open(dir string) *Memory {
	m := &Memory{path: filepath.Join(dir, "window.json")}
	data, _ := os.ReadFile(m.path)
	const widest = 1 << 14
	if w := &m.window; json.Unmarshal(data, w) != nil || w.Width < MinWidth || w.Height < MinHeight || max(w.Width, w.Height) > widest {
		w.Width, w.Height = 1280, 800
	}
	return m
}

func (m *Memory) Window() Window {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.window
}

// Update applies a change, and saves it if it makes a difference.
func (m *Memory) Update(change func(*Window)) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	before := m.window
	if change(&m.window); m.window == before {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(m.path), 0o700); err != nil {
		return err
	}
	data, _ := json.Marshal(m.window) // plain data always encodes
	return atomicfile.Write(m.path, data, 0o600)
}
