//go:build desktop

package desktop

import (
	"context"
	"sync"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"baton/backend/service"
)

// window is what Baton asks of Wails once it is running.
type window struct {
	started chan<- context.Context
	wails   func() context.Context // the context that Wails's functions take; it waits for start-up
}

func newWindow() *window {
	started := make(chan context.Context, 1)
	return &window{started: started, wails: sync.OnceValue(func() context.Context { return <-started })}
}

func (w *window) forward(changes <-chan service.Change) {
	for change := range changes {
		runtime.EventsEmit(w.wails(), "changed", change)
	}
}

func (w *window) raise() {
	runtime.WindowUnminimise(w.wails())
	runtime.Show(w.wails())
}

// navigate brings the window forward, at the page with this hash.
func (w *window) navigate(hash string) {
	w.raise()
	runtime.EventsEmit(w.wails(), "navigate", hash)
}

func (w *window) pickFolder(title string) (string, error) {
	return runtime.OpenDirectoryDialog(w.wails(), runtime.OpenDialogOptions{Title: title, CanCreateDirectories: true})
}

func (w *window) pickFiles(title string, multiple bool) ([]string, error) {
	options := runtime.OpenDialogOptions{Title: title}
	if multiple {
		return runtime.OpenMultipleFilesDialog(w.wails(), options)
	}
	path, err := runtime.OpenFileDialog(w.wails(), options)
	if path == "" {
		return nil, err
	}
	return []string{path}, err
}

func (w *window) openURL(url string) { runtime.BrowserOpenURL(w.wails(), url) }
