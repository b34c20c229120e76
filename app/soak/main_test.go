//go:build linux

package soak

import (
	"flag"
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"testing"
)

var (
	kills = flag.Int("kills", 30, "how many processes to kill")
	fills = flag.Int("fills", 4, "how many commands are to meet a full disk")
	seed  = flag.Uint64("seed", rand.Uint64N(1e9), "of the random choices; the machine's timing adds its own")
)

// figures is the table that a run prints.
var figures = tally{counts: map[string]int{}}

type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(row string, n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts[row] += n
}

func TestMain(m *testing.M) {
	flag.Parse()
	fmt.Println("Seed", *seed)
	code := m.Run()
	for _, row := range slices.Sorted(maps.Keys(figures.counts)) {
		fmt.Printf("%-72s%6d\n", row, figures.counts[row])
	}
	os.Exit(code)
}

// dice gives each test random choices of its own.
func dice(t *testing.T) *rand.Rand {
	name := fnv.New64()
	name.Write([]byte(t.Name()))
	return rand.New(rand.NewPCG(*seed, name.Sum64()))
}
