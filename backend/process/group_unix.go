//go:build linux || darwin

package process

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// proc is a living process. Its pid and start time together never name another.
type proc struct {
	pid, parent, group int
	started            uint64
}

// group finds the members of one tree.
type group struct {
	root  proc
	mark  mark
	untie func() // undoes what ties the tree's life to Baton's
}

func startGroup(cmd *exec.Cmd, m mark) (*group, error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	// With no terminal, a prompt for a password fails instead of hanging, and Ctrl-C is Baton's.
	cmd.SysProcAttr.Setsid = true
	untie, err := startTied(cmd, m)
	if err != nil {
		return nil, err
	}
	root, _ := inspect(cmd.Process.Pid)
	root.pid = cmd.Process.Pid
	return &group{root: root, mark: m, untie: untie}, nil
}

func (g *group) awaitRoot() { awaitExit(g.root.pid) }

func (g *group) release() { g.untie() }

func (g *group) marked(p proc) bool {
	return p.started >= g.root.started && slices.Contains(marksOf(p.pid), g.mark)
}

// end runs before the root is collected, so its pid, which names its process group, is not free.
func (g *group) end(hurried <-chan struct{}) {
	_ = endAll(func(p proc) bool { return p.group == g.root.pid || g.marked(p) }, hurried)
}

func (g *group) endBranches(entries []string) {
	wanted := func(entry string) bool { return slices.Contains(entries, entry) }
	_ = endAll(func(p proc) bool { return g.marked(p) && slices.ContainsFunc(environOf(p.pid), wanted) }, nil)
}

func endLeftovers(of owner) error {
	return endAll(func(p proc) bool { return of.ownsAny(marksOf(p.pid)) }, nil)
}

// endAll ends the chosen processes and their descendants, including any that they start meanwhile.
func endAll(chosen func(proc) bool, hurried <-chan struct{}) error {
	asked := map[int]uint64{}
	wasAsked := func(p proc) bool {
		started, ok := asked[p.pid]
		return ok && started == p.started
	}
	killAt := time.Now().Add(grace)
	for pause := time.Millisecond; ; pause = min(2*pause, 5*poll) {
		table, err := processTable()
		if err != nil {
			return fmt.Errorf("list processes: %w", err)
		}
		members := withDescendants(table, func(p proc) bool { return wasAsked(p) || chosen(p) })
		if len(members) == 0 {
			return nil
		}
		overdue := time.Since(killAt)
		for _, p := range members {
			if overdue >= 0 {
				p.signal(syscall.SIGKILL)
			} else if !wasAsked(p) {
				p.signal(syscall.SIGTERM)
			}
			asked[p.pid] = p.started
		}
		if overdue > killWait {
			return fmt.Errorf("process %d cannot be killed; end it yourself", members[0].pid)
		}
		select {
		case <-hurried:
			hurried, killAt = nil, time.Now()
		case <-time.After(pause):
		}
	}
}

func withDescendants(table []proc, chosen func(proc) bool) []proc {
	children := map[int][]proc{}
	var queue []proc
	for _, p := range table {
		children[p.parent] = append(children[p.parent], p)
		if chosen(p) {
			queue = append(queue, p)
		}
	}
	members := map[int]proc{}
	for ; len(queue) > 0; queue = queue[1:] {
		if p := queue[0]; members[p.pid] != p {
			members[p.pid] = p
			queue = append(queue, children[p.pid]...)
		}
	}
	// Parents go first, so that a shell does not run its next command when a child dies.
	return slices.SortedFunc(maps.Values(members), func(a, b proc) int {
		return cmp.Or(cmp.Compare(a.started, b.started), cmp.Compare(a.pid, b.pid))
	})
}

func (p proc) signal(signal syscall.Signal) {
	// On Linux the handle pins the process, so the check below cannot go stale.
	handle, err := os.FindProcess(p.pid)
	if err != nil {
		return
	}
	if now, alive := inspect(p.pid); alive && now.started == p.started {
		_ = handle.Signal(signal)
	}
	_ = handle.Release()
}

// uninterrupted repeats a system call that a signal cut short.
func uninterrupted(call func() error) {
	for errors.Is(call(), syscall.EINTR) {
		continue
	}
}
