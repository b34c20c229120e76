//go:build desktop

package desktop

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"baton/app/desktop/memory"
	"baton/app/desktop/tray"
	"baton/app/desktop/words"
	"baton/backend/service"
)

// window is what Baton asks of Wails once it is running.
type window struct {
	svc      *service.Service
	memory   *memory.Memory
	started  chan<- context.Context
	wails    func() context.Context // the context that Wails's functions take; it waits for start-up
	notifies func() bool
	pending  chan service.Change // for attend
	tray     sync.WaitGroup

	closing     sync.Mutex
	quitting    atomic.Bool
	explainTray sync.Once
}

func newWindow(svc *service.Service, remembered *memory.Memory) *window {
	started := make(chan context.Context, 1)
	w := &window{
		svc: svc, memory: remembered, pending: make(chan service.Change, backlog),
		started: started, wails: sync.OnceValue(func() context.Context { return <-started }),
	}
	w.notifies = sync.OnceValue(w.startNotifications)
	return w
}

// start sets going all that follows the store, until ctx ends.
func (w *window) start(ctx, wails context.Context) {
	w.started <- wails
	views := make(chan tray.View)
	go w.forward(w.svc.Watch(ctx))
	go w.attend(ctx, views)
	w.tray.Go(func() { tray.Run(views, w.raise) })
}

func (w *window) language() words.Language { return words.Choose(w.memory.Window().Language) }

func (w *window) raise() {
	runtime.WindowUnminimise(w.wails())
	runtime.Show(w.wails())
	runtime.WindowShow(w.wails())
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
