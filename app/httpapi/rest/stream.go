package rest

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"sync"
	"time"

	"baton/backend/service"
)

const (
	pingPeriod = 25 * time.Second

	// One event is usually followed by more. When they stop, waking less often saves a battery.
	busyPoll  = 50 * time.Millisecond
	quietPoll = 3 * busyPoll
	quietAge  = 5 * time.Second

	pageRetention = 4 * quietPoll
)

// hub lets streams that stand at the same place share one reading of the feed. Nothing is queued for any
// of them: each asks for what follows its own place, so one that stalls holds up nobody and misses nothing.
type hub struct {
	svc *service.Service

	mu      sync.Mutex
	streams int
	feed    *service.Feed // nil while there are none
	pages   map[place]*page
	swept   time.Time
}

type place struct{ execution, id string }

// page is a service.FeedPage, ready to send.
type page struct {
	text []byte
	next string
	more bool
	read time.Time // the beat on which it was
}

func (h *hub) join() (leave func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.streams++; h.streams == 1 {
		h.feed, h.pages = h.svc.Feed(), map[place]*page{}
	}
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.streams--; h.streams == 0 {
			h.feed, h.pages = nil, nil
		}
	}
}

func (h *hub) begin(ctx context.Context, execution, lastID string) (at place, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if at.execution = execution; lastID == "" {
		at.id, err = h.feed.Head(ctx, execution)
	} else {
		at.id, err = h.feed.After(ctx, lastID)
	}
	return at, err
}

func (h *hub) after(ctx context.Context, at place) (*page, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	beat := time.Now().Truncate(busyPoll)
	if !beat.Equal(h.swept) {
		h.swept = beat
		maps.DeleteFunc(h.pages, func(at place, p *page) bool { return p.next == at.id || beat.Sub(p.read).Abs() > pageRetention })
	}
	if p := h.pages[at]; p != nil {
		return p, nil
	}
	read, err := h.feed.Read(ctx, at.execution, at.id)
	if err != nil {
		return nil, err
	}
	p := &page{next: read.Next, more: read.More, read: beat}
	for _, event := range read.Events {
		data, _ := json.Marshal(event.Event) // plain data always encodes
		// The data comes first, for scripts that know a message by how it begins.
		p.text = fmt.Appendf(p.text, "data: %s\nid: %s\n\n", data, event.ID)
	}
	h.pages[at] = p
	return p, nil
}

func (s *server) events(w http.ResponseWriter, r *http.Request) {
	defer s.hub.join()()
	ctx := r.Context()
	at, err := s.hub.begin(ctx, r.URL.Query().Get("executionId"), r.Header.Get("Last-Event-ID"))
	var p *page
	if err == nil {
		p, err = s.hub.after(ctx, at)
	}
	if err != nil {
		fail(w, err)
		return
	}

	w.Header().Set("Content-Type", "text/event-stream")
	// With this id, a client that is cut off before its first event misses nothing either.
	_, _ = fmt.Fprintf(w, ": connected\nid: %s\n\n", at.id) // the flush fails too
	pings := time.NewTicker(pingPeriod)
	defer pings.Stop()
	for last := time.Now(); err == nil; p, err = s.hub.after(ctx, at) {
		if _, err := w.Write(p.text); err != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
		if at.id = p.next; len(p.text) > 0 {
			last = time.Now()
		}
		if p.more {
			continue
		}
		select {
		case <-nextBeat(last):
		case <-pings.C:
			_, _ = fmt.Fprint(w, ": ping\n\n")
		case <-ctx.Done():
			return
		}
	}
}

// nextBeat comes at the same moment for all streams, which is what keeps them at the same place.
func nextBeat(lastEvent time.Time) <-chan time.Time {
	period := busyPoll
	if time.Since(lastEvent) > quietAge {
		period = quietPoll
	}
	return time.After(time.Until(time.Now().Truncate(period).Add(period)))
}
