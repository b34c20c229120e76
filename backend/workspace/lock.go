package workspace

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const lockPoll = 20 * time.Millisecond

// queues holds a one-slot channel for each lock file. This process's writers to one directory line
// up there, so that they go in order and only the first of them polls.
var queues sync.Map

// Lock makes the caller the only writer of dir, of the folders within it and of those around it,
// among all goroutines and processes that use the same lockDir. If it has to wait it calls waiting
// once, unless that is nil, and it gives up with ctx's error. A process that dies releases its locks.
func Lock(ctx context.Context, lockDir, dir string, waiting func()) (release func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if dir, err = Resolve(dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(lockDir, 0o700); err != nil {
		return nil, fmt.Errorf("create the folder for locks: %w", err)
	}
	if waiting == nil {
		waiting = func() {}
	}
	waiting = sync.OnceFunc(waiting)

	locks := lockChain(lockDir, dir)
	own := locks[len(locks)-1]
	leave, err := queue(ctx, own.Path(), waiting)
	if err != nil {
		return nil, err
	}
	release = sync.OnceFunc(func() {
		for _, lock := range slices.Backward(locks) {
			_ = lock.Close()
		}
		leave()
	})
	for _, lock := range locks {
		try := lock.TryRLock
		if lock == own {
			try = lock.TryLock
		}
		if err := takeInTurn(ctx, lock.Path()+".next", try, waiting); err != nil {
			release()
			return nil, err
		}
	}
	return release, nil
}

// lockChain returns the locks of every folder from the root down to dir. Everyone takes them in
// this order, so no two writers can wait for each other.
func lockChain(lockDir, dir string) []*flock.Flock {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		dir = strings.ToLower(dir)
	}
	var above []*flock.Flock
	if parent := filepath.Dir(dir); parent != dir {
		above = lockChain(lockDir, parent)
	}
	name := fmt.Sprintf("%x.lock", sha256.Sum256([]byte(dir)))
	return append(above, flock.New(filepath.Join(lockDir, name)))
}

func queue(ctx context.Context, key string, waiting func()) (leave func(), err error) {
	entry, _ := queues.LoadOrStore(key, make(chan struct{}, 1))
	slot, _ := entry.(chan struct{})
	select {
	case slot <- struct{}{}:
	default:
		waiting()
		select {
		case slot <- struct{}{}:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return func() { <-slot }, nil
}

// takeInTurn takes a lock without overtaking a process that waits for it. Whoever has to wait holds
// the turnstile meanwhile, so a writer that releases the lock and wants it again goes to the back.
func takeInTurn(ctx context.Context, turnstile string, try func() (bool, error), waiting func()) error {
	next := flock.New(turnstile)
	defer func() { _ = next.Close() }()
	if nobodyWaits, _ := next.TryRLock(); nobodyWaits { // poll meets any error again, and reports it
		if locked, _ := try(); locked {
			return nil
		}
		_ = next.Unlock()
	}
	if err := poll(ctx, next.TryLock, waiting); err != nil {
		return err
	}
	return poll(ctx, try, waiting)
}

func poll(ctx context.Context, try func() (bool, error), waiting func()) error {
	for {
		locked, err := try()
		if err != nil {
			return fmt.Errorf("lock the working directory: %w", err)
		}
		if locked {
			return nil
		}
		waiting()
		select {
		case <-time.After(lockPoll):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
