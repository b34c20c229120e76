package process

import (
	"errors"
	"os/exec"
	"runtime"
	"sync"
	"time"
)

// Together these keep a stop under five seconds.
const (
	grace     = 2 * time.Second         // between asking a process to end and killing it
	killWait  = 1500 * time.Millisecond // for killed processes to go
	pipeDrain = time.Second             // for output that something unkillable still holds open
	poll      = 10 * time.Millisecond
)

// Tree is a started program and everything that descends from it.
type Tree struct {
	group *group
	end   func() // ends every member, once
	hurry func() // cuts the grace short
	wait  func() error
}

// Start starts cmd as a tree that no Supervisor answers for. It is for a brief command that runs
// before Baton has opened its state: nothing reaps such a tree after a crash.
func Start(cmd *exec.Cmd) (*Tree, error) {
	return start(cmd, newOwner().newMark(), func(*Tree) {})
}

func start(cmd *exec.Cmd, m mark, gone func(*Tree)) (*Tree, error) {
	cmd.Env = append(cmd.Environ(), m.variable())
	if cmd.WaitDelay == 0 {
		cmd.WaitDelay = pipeDrain
	}

	tree := &Tree{}
	hurried, ended := make(chan struct{}), make(chan struct{})
	tree.hurry = sync.OnceFunc(func() { close(hurried) })
	tree.end = sync.OnceFunc(func() { tree.group.end(hurried) })
	tree.wait = sync.OnceValue(func() error {
		defer gone(tree)
		<-ended
		if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			return err
		}
		return nil
	})

	started := make(chan error)
	go func() {
		// Linux signals the root when the thread that started it ends, so that thread is kept.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var err error
		tree.group, err = startGroup(cmd, m)
		started <- err
		if err == nil {
			tree.group.awaitRoot()
			tree.end()
			tree.group.release()
			close(ended)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return tree, nil
}

// Wait waits for the root to exit and for whatever it left behind to be ended. It returns what
// exec.Cmd.Wait would, and may be called more than once.
func (t *Tree) Wait() error { return t.wait() }

// Stop asks every member to end, kills those that have not after a grace, and returns when none
// is alive.
func (t *Tree) Stop() {
	t.end()
	_ = t.wait()
}

// Kill is Stop without the grace.
func (t *Tree) Kill() {
	t.hurry()
	t.Stop()
}

// StopBranches stops the members that were started with one of these NAME=value entries in their
// environment, with their descendants. The rest of the tree runs on.
func (t *Tree) StopBranches(entries ...string) { t.group.endBranches(entries) }
