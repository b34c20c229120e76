// Package rest answers the HTTP API of dsh-workflow, by translating to and from the service. docs/http.md
// lists where the two differ. Whoever mounts it checks the token.
package rest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"sync"

	"baton/backend/artifact"
	"baton/backend/remedy"
	"baton/backend/service"
)

const maxBody = 8 << 20

// server holds what the routes share.
type server struct {
	svc *service.Service
	hub *hub

	// A review is asked again once what it shows has changed. Where a script made that change itself,
	// this leads from the id that the script holds to the new one.
	successors sync.Map
}

// route is one operation. Both the mux and the OpenAPI document are made from these.
type route struct {
	pattern string // the method, the path and, after a ?, the query parameters joined by &
	name    string
	summary string
	fails   []int // beside the statuses that any request can meet
	in, out reflect.Type
	serve   http.HandlerFunc
}

// none is the body of a request that has none.
type none struct{}

// Mount adds the routes to a mux.
func Mount(mux *http.ServeMux, svc *service.Service) {
	for _, route := range (&server{svc: svc, hub: &hub{svc: svc}}).routes() {
		pattern, _, _ := strings.Cut(route.pattern, "?")
		mux.HandleFunc(pattern, route.serve)
	}
}

// operation makes a route of a function from a request's JSON to its answer's.
func operation[In, Out any](pattern, name, summary string, answer func(*http.Request, In) (Out, error), fails ...int) route {
	return route{pattern, name, summary, fails, reflect.TypeFor[In](), reflect.TypeFor[Out](), func(w http.ResponseWriter, r *http.Request) {
		var in In
		var out Out
		err := decode(http.MaxBytesReader(w, r.Body, maxBody), &in)
		if err == nil {
			out, err = answer(r, in)
		}
		if err != nil {
			fail(w, err)
		} else {
			Respond(w, http.StatusOK, out)
		}
	}}
}

func decode(body io.Reader, into any) error {
	data, err := io.ReadAll(body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return refuse(http.StatusRequestEntityTooLarge, "A body can hold at most %d MiB. Put longer text in the working directory, and refer to it.", maxBody>>20)
	}
	if err != nil {
		return invalid("The body was cut off (%v). Send it again.", err)
	}
	text, isText := artifact.Decode(data)
	if !isText {
		return invalid("The body is neither UTF-8 nor UTF-16 with a byte order mark. Send it as UTF-8.")
	}
	if strings.TrimSpace(text) == "" {
		text = "{}"
	}
	return unmarshal([]byte(text), into)
}

func unmarshal(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return invalid("%s cannot be a JSON %s. /api/openapi.json gives its type.", wrong.Field, wrong.Value)
	}
	if err != nil {
		return invalid("The body must be a JSON object (%v).", err)
	}
	return nil
}

// Respond answers with JSON.
func Respond(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller has gone
}

// Failure is the body of every answer but a 200.
type Failure struct { //nolint:errname // its name in the OpenAPI document
	Message string  `json:"error"`
	Issues  []Issue `json:"issues,omitempty"`
	Removed *bool   `json:"removed,omitempty"` // false, for a preset that is not there

	status int
}

func (f *Failure) Error() string { return f.Message }

func refuse(status int, format string, args ...any) *Failure {
	return &Failure{Message: fmt.Sprintf(format, args...), status: status}
}

func invalid(format string, args ...any) error { return refuse(http.StatusBadRequest, format, args...) }

// refusedAs gives a status to an error with which the service refused. It passes any other through.
func refusedAs(status int, err error) error {
	if refusal, ok := errors.AsType[*service.InputError](err); ok {
		return &Failure{Message: refusal.Message, Issues: issuesOf(refusal.Problems), status: status}
	}
	return err
}

// missing is for a look-up, which the service refuses only when there is no such thing.
func missing(err error) error { return refusedAs(http.StatusNotFound, err) }

func refused(err error) bool {
	_, is := errors.AsType[*service.InputError](err)
	return is
}

func fail(w http.ResponseWriter, err error) {
	failure, ok := errors.AsType[*Failure](refusedAs(http.StatusBadRequest, err))
	if !ok {
		failure = refuse(http.StatusInternalServerError, "%s", remedy.Add(err.Error()))
	}
	Respond(w, failure.status, failure)
}

// unlessEmpty is a text that JSON shows as null when there is none.
func unlessEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
