// Package acp runs turns on any agent that speaks the Agent Client Protocol.
//
// The protocol cannot say which processes belong to which session. So each turn has a process of its
// own, which ends with it, and a conversation is continued from what the agent has saved. The
// exception is qwen-code, which labels what it starts: its turns share a process.
package acp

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

const (
	answerLimit = 90 * time.Second // for anything but a prompt; a command such as npx may first download the agent
	idleLimit   = 30 * time.Second // a shared process is too large to keep for longer
)

var errClosed = errors.New("the agent has been shut down, because Baton is closing")

// Options say which agent to use.
type Options struct {
	Command   []string // the program and its arguments
	Env       func() []string
	Processes *process.Supervisor

	// Sandboxed is an agent that Command or Env already confines to the turn's access. Its mode is
	// left alone, whatever it asks for goes to a person, and it starts outside the project, where
	// no .env file can undo that.
	Sandboxed bool

	answerLimit, idleLimit time.Duration // in place of the constants, for tests
}

// Agent is an agent.Agent on one ACP program.
type Agent struct {
	options Options
	ctx     context.Context // ends with Close
	close   context.CancelCauseFunc
	workers sync.WaitGroup

	mu      sync.Mutex
	scratch string           // an empty folder, for what belongs to no project
	shared  map[string]*pool // by qwenScope
}

// pool counts the turns on one peer. Agent.mu guards it.
type pool struct {
	*peer
	scope string
	users int
	idle  *time.Timer
}

// New returns an Agent that does nothing until it is used.
func New(options Options) *Agent {
	if options.answerLimit == 0 {
		options.answerLimit = answerLimit
	}
	if options.idleLimit == 0 {
		options.idleLimit = idleLimit
	}
	a := &Agent{options: options, shared: map[string]*pool{}}
	a.ctx, a.close = context.WithCancelCause(context.Background())
	return a
}

// Models is empty for an agent that offers no choice.
func (a *Agent) Models(ctx context.Context) (models []agent.Model, err error) {
	a.mu.Lock()
	dir, err := a.scratchDir()
	a.mu.Unlock()
	if err != nil {
		return nil, err
	}
	err = a.withPeer(ctx, dir, func(p *peer) error {
		s, err := p.openSession(ctx, "", dir)
		if err == nil {
			models = s.models()
			p.closeSession(ctx, s.id)
		}
		return err
	})
	return models, err
}

func (a *Agent) Run(ctx context.Context, turn agent.Turn, report func(agent.Event)) (reply string, err error) {
	if info, err := os.Stat(turn.Dir); err != nil || !info.IsDir() || !filepath.IsAbs(turn.Dir) {
		return "", &agent.SetupError{Message: fmt.Sprintf("The folder %s does not exist. Create it, or choose another.", turn.Dir)}
	}
	err = a.withPeer(ctx, turn.Dir, func(p *peer) (err error) {
		reply, err = newRun(ctx, p, turn, report).do()
		return err
	})
	if err != nil {
		return "", err
	}
	return reply, nil
}

func (a *Agent) Close() error {
	a.mu.Lock()
	a.close(errClosed)
	for _, p := range a.shared {
		p.keep()
	}
	a.mu.Unlock()
	a.workers.Wait()
	return nil
}

// withPeer calls use with a process that is ready to work in dir.
func (a *Agent) withPeer(ctx context.Context, dir string, use func(*peer) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	p, err := a.join(dir)
	if err != nil {
		return err
	}
	if err = p.awaitReady(ctx); err == nil {
		err = use(p.peer)
	}
	// A process reads its environment and login once, so what the person mends needs a new one.
	// After a halt, only the end of the process proves that nothing of the turn is left.
	_, mendable := errors.AsType[*agent.SetupError](err)
	a.leave(p, !mendable && ctx.Err() == nil && !p.spoiled.Load())
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (a *Agent) join(dir string) (*pool, error) {
	if len(a.options.Command) == 0 {
		return nil, &agent.SetupError{Message: "The agent has no command. Give it one in Baton's settings, such as qwen --acp."}
	}
	env, scope := a.options.Env(), qwenScope(dir)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.ctx.Err() != nil {
		return nil, errClosed
	}
	p := a.shared[scope]
	if p == nil || p.ctx.Err() != nil {
		var err error
		sharing := isQwen(a.options.Command)
		if sharing || a.options.Sandboxed {
			if dir, err = a.scratchDir(); err != nil {
				return nil, err
			}
		}
		p = &pool{peer: newPeer(a.ctx, a.options), scope: scope}
		a.workers.Go(func() { p.serve(env, dir) })
		if sharing {
			a.shared[scope] = p
		}
	}
	p.keep()
	p.users++
	return p, nil
}

// leave ends a process that is not shared, or no longer, once its last turn is over.
func (a *Agent) leave(p *pool, fit bool) {
	a.mu.Lock()
	if !fit || a.ctx.Err() != nil {
		a.retire(p)
	}
	p.users--
	last, shared := p.users == 0, a.shared[p.scope] == p
	if last && shared {
		p.idle = time.AfterFunc(a.options.idleLimit, func() { a.expire(p) })
	}
	a.mu.Unlock()
	if last && !shared {
		p.stop(fit)
	}
}

func (a *Agent) expire(p *pool) {
	a.mu.Lock()
	unused := p.users == 0
	if unused {
		a.retire(p)
	}
	a.mu.Unlock()
	if unused {
		p.stop(true)
	}
}

// retire keeps further turns from joining p.
func (a *Agent) retire(p *pool) {
	if a.shared[p.scope] == p {
		delete(a.shared, p.scope)
	}
}

func (a *Agent) scratchDir() (_ string, err error) {
	if a.scratch == "" {
		a.scratch, err = a.options.Processes.TempDir()
	}
	return a.scratch, err
}

func (p *pool) keep() {
	if p.idle != nil {
		p.idle.Stop()
	}
}
