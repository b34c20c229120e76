package dsh

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"baton/backend/agent"
	"baton/backend/testrig"
)

func runReader(b *testing.B, a *Agent, dir string) error {
	_, err := a.Run(b.Context(), agent.Turn{Title: "Bench", Dir: dir, ReadOnly: true, Prompt: "Go."}, func(agent.Event) {})
	return err
}

// BenchmarkChainOf20 has Baton and a bare client take turns, each on a host of its own, so that a
// busy machine slows both alike.
func BenchmarkChainOf20(b *testing.B) {
	model, dir := testrig.NewModel(b, nil), b.TempDir()
	a := newAgent(b, testrig.Env(b, model), Options{})
	bare := testrig.NewBareClient(b, testrig.StartHost(b, testrig.Env(b, model)))
	pair := func() (ours, theirs time.Duration) {
		start := time.Now()
		require.NoError(b, runReader(b, a, dir))
		ours = time.Since(start)
		bare.Session(dir, "Go.")
		return ours, time.Since(start) - ours
	}
	pair()

	var ours, theirs time.Duration
	for b.Loop() {
		for range 20 {
			one, other := pair()
			ours, theirs = ours+one, theirs+other
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(ours.Milliseconds())/float64(b.N), "baton-ms/op")
	b.ReportMetric(float64(theirs.Milliseconds())/float64(b.N), "bare-ms/op")
	b.ReportMetric(float64(ours)/float64(theirs), "ratio")
}

func Benchmark16AtOnce(b *testing.B) {
	a, dir := newAgent(b, testrig.Env(b, testrig.NewModel(b, nil)), Options{}), b.TempDir()
	require.NoError(b, runReader(b, a, dir))
	for b.Loop() {
		var turns errgroup.Group
		for range 16 {
			turns.Go(func() error { return runReader(b, a, dir) })
		}
		require.NoError(b, turns.Wait())
	}
}

// BenchmarkStart is what the first turn waits for, unless the host was started ahead of it.
func BenchmarkStart(b *testing.B) {
	env := testrig.Env(b, testrig.NewModel(b, nil))
	for b.Loop() {
		a := newAgent(b, env, Options{})
		_, err := a.Models(b.Context())
		b.StopTimer()
		require.NoError(b, err)
		require.NoError(b, a.Close())
		b.StartTimer()
	}
}
