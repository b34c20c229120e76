package runner

import (
	"slices"
	"strings"
	"sync"

	"baton/backend/agent"
	"baton/backend/workspace/watch"
)

// maxLivePaths is how many changed paths one attempt's live view shows. Its record has them all.
const maxLivePaths = 2000

// liveView shows the files of one folder as they change, in the transcript of whichever attempt is
// writing there. It plays no part in the record.
type liveView struct {
	watcher *watch.Watcher

	mu     sync.Mutex
	writer *attempt
	shown  map[string]bool
}

// showFiles starts the attempt's live view. The working directory's watcher outlasts the attempt,
// as setting one up takes a walk of the whole folder.
func (a *attempt) showFiles() (end func()) {
	d := a.driver
	if a.execution.Rehearsal || a.Node.Access.ReadOnly {
		return func() {}
	}
	view := &d.view
	if a.dir != a.execution.Dir {
		view = &liveView{}
	}
	view.follow(a)
	if view.watcher == nil {
		view.watcher = watch.Start(a.dir, []string{d.DataDir}, view.changed, func(reason string) {
			if d.first("reduced view") {
				a.warn("The live view of changing files is reduced: " + reason + ". The record of changes is not affected.")
			}
		})
	}
	if view != &d.view {
		return view.close
	}
	return func() { view.follow(nil) }
}

func (v *liveView) follow(writer *attempt) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.writer, v.shown = writer, map[string]bool{}
}

func (v *liveView) changed(paths []string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		known := v.shown[path] || len(v.shown) >= maxLivePaths
		if !known {
			v.shown[path] = true
		}
		return known
	})
	if v.writer != nil && len(paths) > 0 {
		v.writer.transcript.Write(agent.Event{Kind: agent.Files, Text: strings.Join(paths, "\n")})
	}
}

func (v *liveView) close() {
	if v.watcher != nil {
		v.watcher.Close()
		v.watcher = nil
	}
}
