package httpapi

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"baton/backend/service"
)

// heartbeat lets a page tell a quiet stream from a dead one.
const heartbeat = 10 * time.Second

// changes streams them. It opens with an empty one, sent once it is watching: a client that
// reads the state again on every event therefore misses nothing, however long it was away.
func changes(watchFor func(context.Context) <-chan service.Change) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		watch := watchFor(r.Context())
		beats := time.NewTicker(heartbeat)
		defer beats.Stop()

		w.Header().Set("Content-Type", "text/event-stream")
		message := changed(service.Change{Opened: []service.Review{}, Closed: []string{}})
		for {
			if _, err := fmt.Fprint(w, message); err != nil || http.NewResponseController(w).Flush() != nil {
				return
			}
			select {
			case change, open := <-watch:
				if !open {
					return
				}
				message = changed(change)
			case <-beats.C:
				message = ":\n\n"
			}
		}
	}
}

func changed(change service.Change) string {
	data, _ := json.Marshal(change) // plain data always encodes
	return fmt.Sprintf("event: changed\ndata: %s\n\n", data)
}
