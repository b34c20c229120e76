package acp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"baton/backend/agent"
	"baton/backend/process"
)

// farewell is how long a process whose input has ended gets to save its conversation and exit.
const farewell = 2 * time.Second

var errStopped = errors.New("the agent's process has been stopped")

// peer is one process of the agent. It hands each message to the run that owns its session.
type peer struct {
	options Options
	ctx     context.Context // its cause says why the process is gone
	end     context.CancelCauseFunc
	workers sync.WaitGroup
	output  *output
	ready   chan struct{} // closed after the handshake, which sets the fields below
	gone    chan struct{} // closed when nothing of the process is left

	tree  *process.Tree
	input io.Closer
	conn  *sdk.Connection
	hello sdk.InitializeResponse

	spoiled atomic.Bool // it holds a session that it would not close

	mu   sync.Mutex
	runs map[sdk.SessionId]*run
}

func newPeer(life context.Context, options Options) *peer {
	p := &peer{options: options, output: newOutput(), ready: make(chan struct{}), gone: make(chan struct{}), runs: map[sdk.SessionId]*run{}}
	p.ctx, p.end = context.WithCancelCause(life)
	return p
}

// name is the agent as messages call it.
func (p *peer) name() string { return "`" + strings.Join(p.options.Command, " ") + "`" }

// serve runs the process until it dies or p.ctx ends.
func (p *peer) serve(env []string, dir string) {
	defer close(p.gone)
	stdin, stdout, err := p.start(env, dir)
	if err != nil {
		p.end(&agent.SetupError{Message: fmt.Sprintf("%s cannot be started: %v. Install it, or correct the agent's command in Baton's settings.", p.name(), err)})
		return
	}
	messages, sink := io.Pipe()
	p.input, p.conn = stdin, sdk.NewConnection(p.handle, lossyWriter{stdin}, messages)
	p.conn.SetLogger(slog.New(slog.DiscardHandler))
	p.workers.Go(func() {
		fault := p.output.sift(p.ctx, stdout, sink)
		if fault == nil {
			p.tree.Stop()
			fault = exited(p.tree.Wait())
		}
		p.fail(fault)
	})
	p.workers.Go(p.greet)

	select {
	case <-p.ctx.Done():
	case <-p.conn.Done():
		p.fail(errors.New("sent more than Baton could take in"))
	}
	_, _ = stdin.Close(), sink.Close()
	p.tree.Stop()
	_ = stdout.Close()
	p.workers.Wait()
}

// start makes its own pipes, because exec closes those that it makes before they have been read out.
func (p *peer) start(env []string, dir string) (stdin, stdout *os.File, err error) {
	program, err := process.LookPath(env, p.options.Command[0])
	if err != nil {
		return nil, nil, err
	}
	reads, stdin, inErr := os.Pipe()
	stdout, writes, outErr := os.Pipe()
	defer reads.Close()
	defer writes.Close()
	if err = errors.Join(inErr, outErr); err == nil {
		cmd := exec.Command(program, p.options.Command[1:]...)
		cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, env, reads, writes, p.output
		p.tree, err = p.options.Processes.Start(cmd)
	}
	if err != nil {
		_, _ = stdin.Close(), stdout.Close()
	}
	return stdin, stdout, err
}

func (p *peer) greet() {
	err := p.call(p.ctx, sdk.AgentMethodInitialize, sdk.InitializeRequest{
		ProtocolVersion:    sdk.ProtocolVersionNumber,
		ClientCapabilities: sdk.ClientCapabilities{Elicitation: &sdk.ElicitationCapabilities{Form: &sdk.ElicitationFormCapabilities{}}},
	}, &p.hello)
	switch {
	case err != nil:
		p.fail(fmt.Errorf("refused to start (%s)", said(err)))
	case p.hello.ProtocolVersion != sdk.ProtocolVersionNumber:
		p.fail(fmt.Errorf("speaks version %d of ACP, and Baton speaks version %d", p.hello.ProtocolVersion, sdk.ProtocolVersionNumber))
	default:
		close(p.ready)
	}
}

func (p *peer) awaitReady(ctx context.Context) error {
	select {
	case <-p.ready:
		return nil
	case <-p.ctx.Done():
		return context.Cause(p.ctx)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *peer) greeted() bool {
	select {
	case <-p.ready:
		return true
	default:
		return false
	}
}

func exited(status error) error {
	if status == nil {
		return errors.New("exited")
	}
	return fmt.Errorf("exited (%w)", status)
}

// fail ends the process for what it did. One that never spoke ACP would do no better next time.
func (p *peer) fail(fault error) {
	if p.greeted() {
		p.end(fmt.Errorf("%s %w. Try again.%s", p.name(), fault, p.output.lastWords()))
		return
	}
	p.end(&agent.SetupError{Message: fmt.Sprintf("%s %v. Check in a terminal that this command starts an ACP agent, or correct it in Baton's settings.%s",
		p.name(), fault, p.output.lastWords())})
}

// stop returns when nothing of the process is left. With patience, it may first exit by itself.
func (p *peer) stop(patience bool) {
	if patience && p.greeted() {
		_ = p.input.Close()
		select {
		case <-p.gone:
		case <-time.After(farewell):
		}
	}
	p.end(errStopped)
	<-p.gone
}

type response struct {
	result json.RawMessage
	err    error
}

// send makes a request in the background, since an agent that has stopped reading blocks the writer.
// The error is the agent's *sdk.RequestError, or why the process is gone.
func (p *peer) send(method string, params any) <-chan response {
	answered := make(chan response, 1)
	go func() {
		result, err := sdk.SendRequest[json.RawMessage](p.conn, p.ctx, method, params)
		if err != nil && p.ctx.Err() != nil {
			err = context.Cause(p.ctx)
		}
		answered <- response{result, err}
	}()
	return answered
}

// call makes a request that should not take long, and gives up on a process that leaves it open.
func (p *peer) call(ctx context.Context, method string, params, result any) error {
	select {
	case r := <-p.send(method, params):
		if r.err == nil && result != nil && len(r.result) > 0 {
			if err := json.Unmarshal(r.result, result); err != nil {
				return fmt.Errorf("the answer to %s is not ACP: %w", method, err)
			}
		}
		return r.err
	case <-time.After(p.options.answerLimit):
		p.fail(fmt.Errorf("did not answer %s in %v", method, p.options.answerLimit))
		return context.Cause(p.ctx)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// claim routes a session's messages to r, and reports whether no other run has it.
func (p *peer) claim(session sdk.SessionId, r *run) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.runs[session] != nil {
		return false
	}
	p.runs[session] = r
	return true
}

func (p *peer) release(session sdk.SessionId) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.runs, session)
}

// handle takes the agent's messages. Those of a session with no run, such as the history that
// loading one replays, are dropped or refused.
func (p *peer) handle(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	var about struct{ SessionID sdk.SessionId }
	_ = json.Unmarshal(params, &about)
	p.mu.Lock()
	r := p.runs[about.SessionID]
	p.mu.Unlock()
	if r != nil && r.enter() {
		defer r.handlers.Done()
	} else {
		r = nil
	}

	switch method {
	case sdk.ClientMethodSessionUpdate:
		defer p.output.handled()
		if r != nil {
			r.update(params)
		}
		return nil, nil
	case sdk.ClientMethodSessionRequestPermission:
		if r == nil {
			return cancelled, nil
		}
		return decoded(ctx, r, params, r.permit)
	case sdk.ClientMethodElicitationCreate:
		if r == nil {
			return formCancelled, nil
		}
		return decoded(ctx, r, params, r.elicit)
	case qwenDrainMethod:
		if r == nil {
			return qwenDrained(nil), nil
		}
		return qwenDrained(r.takeMessages()), nil
	}
	return nil, sdk.NewMethodNotFound(method)
}

// decoded answers a request that may wait for a person, for no longer than the run lasts.
func decoded[T any](ctx context.Context, r *run, params json.RawMessage, answer func(context.Context, T) any) (any, *sdk.RequestError) {
	var request T
	if err := json.Unmarshal(params, &request); err != nil {
		return nil, sdk.NewInvalidParams(err.Error())
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.ctx, cancel)()
	return answer(ctx, request), nil
}

// lossyWriter hides a broken pipe, so that a request fails with the reason that the process is gone.
type lossyWriter struct{ to io.Writer }

func (w lossyWriter) Write(data []byte) (int, error) {
	_, _ = w.to.Write(data)
	return len(data), nil
}
