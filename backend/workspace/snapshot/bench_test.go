package snapshot_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"baton/backend/workspace/snapshot/snapshottest"
)

// BenchmarkSnapshot compares a first snapshot with a first git add, and a writing node that changes
// one file with git status. The two sides take turns, so that a busy machine slows both.
func BenchmarkSnapshot(b *testing.B) {
	for _, files := range []int{30_000, 300_000} {
		b.Run(fmt.Sprint("files=", files), func(b *testing.B) {
			f := setup(b)
			snapshottest.Generate(b, f.dir, files)
			f.git("init", "-q")
			survey := timed(func() {
				found, err := f.project.Survey(b.Context())
				require.NoError(b, err)
				require.False(b, found.TooLarge)
			})
			first := timed(func() { f.take() })
			add := timed(func() { f.git("add", "-A") })
			f.git("commit", "-q", "-m", "Add the files")
			time.Sleep(time.Second) // or git status rereads the files that are as new as its index
			f.git("update-index", "--refresh", "--force-write-index")

			var nodes, statuses []float64
			for b.Loop() {
				statuses = append(statuses, timed(func() { f.git("status") }))
				nodes = append(nodes, timed(func() {
					span := f.span(func() { f.write(snapshottest.File(files/2), fmt.Sprint("edit ", len(nodes))) })
					require.Len(b, f.changes(span), 1)
				}))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(survey, "survey-ms")
			b.ReportMetric(first, "first-ms")
			b.ReportMetric(first/add, "first/git-add")
			b.ReportMetric(median(nodes), "node-ms")
			b.ReportMetric(median(nodes)/median(statuses), "node/git-status")
		})
	}
}

func timed(do func()) (milliseconds float64) {
	began := time.Now()
	do()
	return time.Since(began).Seconds() * 1000
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
