// Package watch reports files as they change, for a live view. It may miss some, so nothing that is
// recorded may depend on it.
package watch

import (
	"errors"
	"fmt"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// MaxWatches is the most that one Watcher takes from the system, which editors need too. A folder
	// takes one, outermost first. On macOS so does each file in it.
	MaxWatches = 8000

	batchEvery = 100 * time.Millisecond
)

var errTooManyFolders = fmt.Errorf("the project needs more than %d file watches, so its deepest folders are not followed", MaxWatches)

// Watcher follows one folder and those within it.
type Watcher struct {
	changed func([]string)
	reduced func(string)
	stop    chan struct{}

	calling sync.Mutex // held during a callback
	closed  bool
	warned  bool
}

// Start returns at once, and then calls changed, at most ten times a second, with the sorted relative
// paths of files that were written, added or removed. It leaves out .git, node_modules, the skip
// directories and folders that a .gitignore names. If it cannot follow everything it calls reduced,
// once, with the reason. Callbacks come one at a time, and must not call Close.
func Start(dir string, skip []string, changed func(relPaths []string), reduced func(reason string)) *Watcher {
	w := &Watcher{changed: changed, reduced: reduced, stop: make(chan struct{})}
	go w.run(dir, skip, time.Now())
	return w
}

// Close ends the callbacks. It does not wait for the system to release the watches, which is slow.
func (w *Watcher) Close() {
	w.calling.Lock()
	defer w.calling.Unlock()
	if !w.closed {
		w.closed = true
		close(w.stop)
	}
}

func (w *Watcher) run(dir string, skip []string, began time.Time) {
	system, err := fsnotify.NewWatcher()
	if err != nil {
		w.warn(err)
		return
	}
	defer system.Close()
	// On some systems adding a watch waits for events to be read, so those have a goroutine of their own.
	events := &inbox{arrived: make(chan struct{}, 1)}
	go events.fill(system, w.warn)

	t, err := newTree(system, dir, skip, began, w.warn)
	if err != nil {
		w.warn(err)
		return
	}
	always := make(chan struct{})
	close(always)
	var due <-chan time.Time
	for {
		var work <-chan struct{}
		if len(t.queue) > 0 {
			work = always
		}
		select {
		case <-w.stop:
			return
		case <-work:
			t.watchNext()
		case <-events.arrived:
			t.absorb(events.take())
		case <-due:
			due = nil
			w.report(t.takeChanged())
		}
		if due == nil && len(t.changed) > 0 {
			due = time.After(batchEvery)
		}
	}
}

func (w *Watcher) report(paths []string) {
	w.calling.Lock()
	defer w.calling.Unlock()
	if !w.closed && len(paths) > 0 {
		w.changed(paths)
	}
}

func (w *Watcher) warn(err error) {
	w.calling.Lock()
	defer w.calling.Unlock()
	if !w.closed && !w.warned {
		w.warned = true
		w.reduced(explain(err))
	}
}

func explain(err error) string {
	switch {
	case errors.Is(err, syscall.ENOSPC):
		return "the system has no file watches left; close a program that holds many, or raise fs.inotify.max_user_watches"
	case errors.Is(err, syscall.EMFILE), errors.Is(err, syscall.ENFILE):
		return "the system has no file watchers or open files left; close some programs, or raise the limit on " +
			"open files or, on Linux, fs.inotify.max_user_instances"
	case errors.Is(err, fsnotify.ErrEventOverflow):
		return "files changed faster than the system could report them"
	}
	return err.Error()
}

// inbox holds events until the tree is ready for them, merging those of one path.
type inbox struct {
	arrived chan struct{}
	mu      sync.Mutex
	events  map[string]fsnotify.Op
}

func (b *inbox) fill(system *fsnotify.Watcher, failed func(error)) {
	for {
		select {
		case err, open := <-system.Errors:
			if !open {
				return
			}
			if errors.Is(err, fsnotify.ErrEventOverflow) || exhausted(err) {
				failed(err)
			}
		case event, open := <-system.Events:
			if !open {
				return
			}
			if event.Op != fsnotify.Chmod { // indexers and virus scanners cause a stream of these
				b.put(event)
			}
		}
	}
}

func (b *inbox) put(event fsnotify.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.events == nil {
		b.events = map[string]fsnotify.Op{}
	}
	b.events[event.Name] |= event.Op
	select {
	case b.arrived <- struct{}{}:
	default:
	}
}

func (b *inbox) take() (events map[string]fsnotify.Op) {
	b.mu.Lock()
	defer b.mu.Unlock()
	events, b.events = b.events, nil
	return events
}

func exhausted(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)
}
