package service_test

import (
	"fmt"
	"testing"

	"baton/backend/service"
)

func agents(count int) []string {
	nodes := make([]string, count)
	for i := range nodes {
		nodes[i] = fmt.Sprintf("n%d: %s", i, agentNode)
	}
	return nodes
}

// BenchmarkHistory reads from 10,000 stored executions of five nodes each.
func BenchmarkHistory(b *testing.B) {
	d := newDesk(b)
	request := service.RunRequest{Workflow: d.write("flow.yaml", chain("", agents(5)...)), Rehearse: true}
	ids := make([]string, 10_000)
	for i := range ids {
		ids[i] = must(d.Run(b.Context(), request))
		must(d.Wait(b.Context(), ids[i]))
	}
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

// BenchmarkRun is for profiling the path that every attempt takes.
func BenchmarkRun(b *testing.B) {
	d := newDesk(b)
	flow := chain("", agents(200)...)
	for b.Loop() {
		d.rehearse(flow)
	}
}
