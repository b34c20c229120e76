// Package httpapi offers the window's API and pages over HTTP, to this machine only.
//
//	POST /api/METHOD   takes the arguments as a JSON array; gives the result, or an api.Error
//	GET  /api/events   server-sent events named "changed", each a service.Change
//	GET  /             the pages, which hold no data
//
// Everything under /api/ needs the header "Authorization: Bearer TOKEN".
package httpapi

import (
	"context"
	"encoding/json"
	"io/fs"
	"net/http"

	"baton/app/api"
	"baton/backend/service"
)

// Handler serves methods, the stream of changes and the built pages in assets.
func Handler(methods *api.API, changes func(context.Context) <-chan service.Change, assets fs.FS, token string) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /api/{method}", authorized(token, calls(methods)))
	mux.Handle("GET /api/events", authorized(token, events(changes)))
	mux.Handle("GET /", pages(assets))
	return local(mux)
}

func pages(assets fs.FS) http.Handler {
	if _, err := fs.Stat(assets, "index.html"); err != nil {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "This program was built without its pages. Build it with build/compile.sh.", http.StatusNotFound)
		})
	}
	return http.FileServerFS(assets)
}

func respond(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller has gone
}

func refuse(w http.ResponseWriter, status int, message string) {
	respond(w, status, api.Error{Message: message, Refused: true})
}
