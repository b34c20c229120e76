// Package api is everything that the pages can ask of Baton. The exported methods of API are bound
// in the window and offered over HTTP by `baton serve`. Each takes and returns JSON values, and
// fails with an *Error. After changing one, or a type that it uses, run `go generate ./app/api`.
package api

//go:generate go run ./tsgen

import (
	"context"
	"sync/atomic"

	"baton/backend/service"
)

// API passes the pages' calls to the service.
type API struct {
	ctx   context.Context // bound methods cannot take one
	svc   *service.Service
	shell Shell

	importing atomic.Pointer[runningImport]
}

// New returns the API of a service. Its calls end when ctx does.
func New(ctx context.Context, svc *service.Service, shell Shell) *API {
	return &API{ctx: ctx, svc: svc, shell: shell}
}
