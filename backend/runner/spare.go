package runner

import (
	"context"
	"slices"
	"strings"
	"sync"

	"baton/backend/workspace/isolation"
)

// spare is the copy of a node whose work has been delivered. It stays that node's until another needs one.
type spare struct {
	copy      *isolation.Copy
	tenancy   *sync.Mutex
	committed chan struct{} // closed with the attempt's end; until then a crash would bring the node back to it
	item      bool          // of a map, whose items are too many to each keep a copy
}

type spares struct {
	mu   sync.Mutex
	list []*spare
}

func (s *spares) add(offered *spare) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list = append(s.list, offered)
}

// withdraw is for a node that has come back to its copy, and holds the tenancy.
func (s *spares) withdraw(tenancy *sync.Mutex) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list = slices.DeleteFunc(s.list, func(other *spare) bool { return other.tenancy == tenancy })
}

// take returns the latest spare, which has the least to catch up on, with its tenancy held. It may be nil.
func (s *spares) take() *spare {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, candidate := range slices.Backward(s.list) {
		if candidate.tenancy.TryLock() {
			s.list = slices.Delete(s.list, i, i+1)
			return candidate
		}
	}
	return nil
}

// offer makes the copy a spare, unless it holds dependencies or a build that a next round could use.
func (c *isolated) offer(ctx context.Context) {
	item := strings.Contains(c.Path, "[")
	if c.Rounds > 0 && !item {
		if built, _ := c.project.IgnoresFolder(ctx, c.kept); built {
			return
		}
	}
	offered := &spare{c.copy, c.tenancy, make(chan struct{}), item}
	c.holds = append(c.holds, func() { close(offered.committed) })
	c.driver.spares.add(offered)
}

// fill fills the copy, out of a spare if it has to be made anew.
func (c *isolated) fill(options isolation.FillOptions) error {
	var taken *spare
	options.Cache = c.driver.copiesOf(c.execution.ID)
	options.Spare = func() *isolation.Copy {
		if taken = c.driver.spares.take(); taken == nil {
			return nil
		}
		select {
		case <-taken.committed:
			return taken.copy
		case <-c.ctx.Done():
			return nil
		}
	}
	err := c.copy.Fill(c.ctx, options)
	if taken != nil {
		if taken.item && err == nil {
			_, _ = taken.copy.Remove(context.WithoutCancel(c.ctx), c.execution.ID) // if it was not used up; the end of the execution tries again
		}
		taken.tenancy.Unlock()
	}
	return err
}
