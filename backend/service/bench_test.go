package service_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/store"
)

func agents(count int) []string {
	nodes := make([]string, count)
	for i := range nodes {
		nodes[i] = fmt.Sprintf("n%d: %s", i, agentNode)
	}
	return nodes
}

func (d *desk) history() []string {
	request := service.RunRequest{Workflow: d.write("flow.yaml", chain("", agents(5)...)), Rehearse: true}
	ids := make([]string, 10_000)
	for i := range ids {
		ids[i] = must(d.Run(d.tb.Context(), request))
		must(d.Wait(d.tb.Context(), ids[i]))
	}
	return ids
}

// BenchmarkHistory reads from 10,000 stored executions of five nodes each.
func BenchmarkHistory(b *testing.B) {
	d := newDesk(b)
	ids := d.history()
	b.Run("list", func(b *testing.B) {
		for i := 0; b.Loop(); i += 997 {
			must(d.Executions(b.Context(), service.ListRequest{Before: ids[100+i%9900]}))
		}
	})
	b.Run("open", func(b *testing.B) {
		for i := 0; b.Loop(); i += 997 {
			must(d.Execution(b.Context(), ids[i%len(ids)]))
		}
	})
}

// BenchmarkBackup backs up a database of 10,000 executions of five nodes each.
func BenchmarkBackup(b *testing.B) {
	d := newDesk(b)
	d.history()
	require.NoError(b, d.Close())
	stored := must(store.Open(b.Context(), d.dirs.Data))
	defer stored.Close()
	for b.Loop() {
		require.NoError(b, os.RemoveAll(filepath.Join(d.dirs.Data, store.BackupsDir)))
		require.NoError(b, stored.BackUp(b.Context()))
	}
	size, _ := stored.Size()
	b.ReportMetric(float64(size>>20), "MB")
}

// BenchmarkRun is for profiling the path that every attempt takes.
func BenchmarkRun(b *testing.B) {
	d := newDesk(b)
	flow := chain("", agents(200)...)
	for b.Loop() {
		d.rehearse(flow)
	}
}
