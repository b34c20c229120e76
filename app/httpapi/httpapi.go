// Package httpapi offers the window's API and pages over HTTP, to this machine only.
//
//	POST /api/METHOD   takes the arguments as a JSON array; gives the result, or an api.Error
//	GET  /api/changes  server-sent events named "changed", each a service.Change
//	     /api/...      the routes of package rest, for scripts
//	GET  /             the pages, which hold no data
//
// Everything under /api/ needs the header "Authorization: Bearer TOKEN".
package httpapi

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/url"

	"baton/app/api"
	"baton/app/httpapi/rest"
	"baton/backend/service"
)

// Handler serves methods, the routes for scripts, the stream of changes and the built pages in assets.
func Handler(methods *api.API, svc *service.Service, assets fs.FS, token string) http.Handler {
	guarded := http.NewServeMux()
	rest.Mount(guarded, svc)
	guarded.Handle("POST /api/{method}", calls(methods))
	guarded.Handle("GET /api/changes", changes(svc.Watch))
	guarded.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		refuse(w, http.StatusNotFound, fmt.Sprintf("The API has no %s %s. /api/openapi.json lists what it has.", r.Method, r.URL.Path))
	})

	mux := http.NewServeMux()
	mux.Handle("/api/", authorized(token, guarded))
	mux.Handle("/", openingWorkflows(pages(assets)))
	return local(mux)
}

// openingWorkflows takes /?wf=ID, by which dsh-workflow opened a workflow, to its editor.
func openingWorkflows(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		id := query.Get("wf")
		if id == "" {
			next.ServeHTTP(w, r)
			return
		}
		query.Del("wf")
		w.Header().Set("Location", (&url.URL{Path: "/", RawQuery: query.Encode()}).String()+"#/workflows/"+url.PathEscape(id))
		w.WriteHeader(http.StatusFound)
	})
}

func pages(assets fs.FS) http.Handler {
	if _, err := fs.Stat(assets, "index.html"); err != nil {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "This program was built without its pages. Build it with build/compile.sh.", http.StatusNotFound)
		})
	}
	return http.FileServerFS(assets)
}

// refuse words a refusal both for the pages and for scripts, as it may go to either.
func refuse(w http.ResponseWriter, status int, message string) {
	rest.Respond(w, status, map[string]any{"message": message, "refused": true, "error": message})
}
