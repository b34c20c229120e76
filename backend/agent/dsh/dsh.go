// Package dsh runs turns on DeepSeek Harness. All turns share one host, which the Agent starts or
// attaches to, and each has a session of its own there.
//
// DSH has had two wire protocols: the legacy one of 0.1.0 and 0.1.1, and the current one. Each is a
// wire; everything above that interface is shared.
package dsh

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"baton/backend/agent"
	"baton/backend/process"
)

// hostLifetime is how many turns a host serves before it is replaced, when it is next idle. DSH has
// no way to unload a session, and each keeps about 2 MB.
const hostLifetime = 200

var errClosed = errors.New("DSH has been shut down, because Baton is closing")

// Options say which DSH to use.
type Options struct {
	Command   []string // starts DSH; empty is dsh on the PATH
	URL       string   // attaches to a running host instead
	Env       func() []string
	Processes *process.Supervisor

	// Fallback makes an ACP agent from a command and its environment. It takes over when a current
	// DSH does not answer as expected. It may be nil.
	Fallback func(command, env []string) agent.Agent

	jobWait time.Duration // in place of the constant, for tests
}

// Agent is an agent.Agent on one DSH host.
type Agent struct {
	options Options
	ctx     context.Context // ends with Close
	close   context.CancelCauseFunc
	workers sync.WaitGroup

	mu       sync.Mutex
	latest   *launch
	fallback *fallback
}

// launch is one attempt to have a host. Its results are set when done is closed.
type launch struct {
	done  chan struct{}
	setup *setup
	host  *host
	err   error

	users, served int // guarded by Agent.mu
}

// New returns an Agent that does nothing until it is used.
func New(options Options) *Agent {
	a := &Agent{options: options}
	a.ctx, a.close = context.WithCancelCause(context.Background())
	return a
}

func (a *Agent) Models(ctx context.Context) (models []agent.Model, err error) {
	instead, err := a.withHost(ctx, func(h *host) error {
		offered, err := h.refreshCatalog(ctx)
		models = offered.list()
		return err
	})
	if instead != nil {
		return instead.writer.Models(ctx)
	}
	return models, err
}

func (a *Agent) Run(ctx context.Context, turn agent.Turn, report func(agent.Event)) (reply string, err error) {
	// DSH would create a missing folder.
	if info, err := os.Stat(turn.Dir); err != nil || !info.IsDir() || !filepath.IsAbs(turn.Dir) {
		return "", &agent.SetupError{Message: fmt.Sprintf("The folder %s does not exist. Create it, or choose another.", turn.Dir)}
	}
	instead, err := a.withHost(ctx, func(h *host) (err error) {
		reply, err = newRun(h, turn, report, a.options.jobWait).do(ctx)
		return err
	})
	if instead != nil {
		return instead.run(ctx, turn, report)
	}
	return reply, err
}

func (a *Agent) Close() error {
	a.mu.Lock()
	a.close(errClosed)
	instead := a.fallback
	a.mu.Unlock()
	a.workers.Wait()
	if instead != nil {
		return instead.close()
	}
	return nil
}

// withHost calls use with a living host, or returns the fallback that should do the work instead.
func (a *Agent) withHost(ctx context.Context, use func(*host) error) (*fallback, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	l, instead := a.join()
	if l == nil {
		return instead, context.Cause(a.ctx)
	}
	var err error
	select {
	case <-ctx.Done():
	case <-l.done:
		if err = l.err; err == nil {
			err = l.host.explain(ctx, use(l.host))
		}
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return a.leave(l, err)
}

func (a *Agent) join() (*launch, *fallback) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case a.ctx.Err() != nil:
		return nil, nil
	case a.fallback != nil:
		return nil, a.fallback
	case a.latest == nil || !a.latest.starting() && a.latest.living() == nil:
		l := &launch{done: make(chan struct{})}
		a.latest = l
		// The start outlasts a caller who gives up, since others may be waiting for it.
		a.workers.Go(func() {
			l.setup, l.host, l.err = openHost(a.ctx, a.options)
			close(l.done)
			if l.err == nil {
				l.host.serve()
			}
		})
	}
	a.latest.users++
	return a.latest, nil
}

func (a *Agent) leave(l *launch, err error) (*fallback, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	l.users--
	l.served++
	var instead *fallback
	if strange, ok := errors.AsType[*mismatchError](err); ok {
		if a.fallback == nil && a.options.Fallback != nil && l.setup != nil && l.setup.hasACP && a.ctx.Err() == nil {
			a.fallback = newFallback(a.options.Fallback, l.setup, strange)
		}
		instead = a.fallback
		err = &agent.SetupError{Message: fmt.Sprintf("%s. Check that `dsh web` works in a terminal, and update DSH and Baton.", strange)}
	}
	// A host reads its environment and settings once, so what the person mends needs a new one.
	_, needsMending := errors.AsType[*agent.SetupError](err)
	if h := l.living(); h != nil && l.users == 0 && (needsMending || h.tree != nil && l.served >= hostLifetime) {
		h.end(errors.New("the host is being replaced"))
	}
	return instead, err
}

func (l *launch) starting() bool {
	select {
	case <-l.done:
		return false
	default:
		return true
	}
}

func (l *launch) living() *host {
	if l.starting() || l.err != nil || l.host.ctx.Err() != nil {
		return nil
	}
	return l.host
}
