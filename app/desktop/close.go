//go:build desktop

package desktop

import (
	"context"
	"log"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"baton/app/desktop/memory"
	"baton/app/desktop/tray"
	"baton/app/desktop/words"
)

// quit is for the person who wants Baton gone, and not only its window.
func (w *window) quit() {
	w.quitting.Store(true)
	runtime.Quit(w.wails())
}

// stays decides what comes of closing the window, which Wails does not tell from quitting. With no
// work running Baton ends. Otherwise it goes on in the tray, or asks.
func (w *window) stays(ctx context.Context) bool {
	if ctx.Err() != nil { // a signal
		return false
	}
	if !w.closing.TryLock() { // it is asking already
		return true
	}
	defer w.closing.Unlock()
	quitting := w.quitting.Swap(false)
	w.rememberSize()
	if running, _ := w.svc.Driving(ctx); running == 0 { // a broken store must not hold the window open
		return false
	}
	if quitting || !tray.Present() {
		return !w.confirmQuit()
	}
	runtime.WindowHide(w.wails())
	w.explainTray.Do(func() {
		w.notify(pageWorkbench, w.language().Say("Baton is still working"), w.language().Say("Open it or quit it from its tray icon."))
	})
	return true
}

func (w *window) confirmQuit() bool {
	w.raise()
	in := w.language()
	quit, err := confirm(w.wails(), in, in.Say("Quit Baton?"),
		in.Say("Work is still running. Quitting halts it, and you can resume it later. Quit now?"), in.Say("Quit"))
	return quit || err != nil
}

func confirm(wails context.Context, in words.Language, title, question, yes string) (bool, error) {
	cancel := in.Say("Cancel")
	answer, err := runtime.MessageDialog(wails, runtime.MessageDialogOptions{
		Type: runtime.QuestionDialog, Title: title, Message: question, Buttons: []string{yes, cancel}, CancelButton: cancel,
	})
	return answer == yes || answer == "Yes", err // only macOS takes the names of the buttons
}

func (w *window) rememberSize() {
	ctx := w.wails()
	if runtime.WindowIsMinimised(ctx) || runtime.WindowIsFullscreen(ctx) {
		return
	}
	maximized := runtime.WindowIsMaximised(ctx)
	width, height := runtime.WindowGetSize(ctx)
	if err := w.memory.Update(func(m *memory.Window) {
		if m.Maximized = maximized; !maximized {
			m.Width, m.Height = width, height
		}
	}); err != nil {
		log.Printf("Cannot remember the window's size: %v", err)
	}
}
