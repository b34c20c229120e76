package isolation

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/workspace/snapshot/snapshottest"
)

func BenchmarkCopy(b *testing.B) {
	for _, size := range []int{100, 30_000} {
		r := plain(b, nil)
		snapshottest.Generate(b, r.dir, size)
		snapshottest.Commit(b, r.dir)
		r.take()
		round := 0
		measure := func(name string, prepare, timed func()) {
			b.Run(fmt.Sprint(size, "/", name), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					round++
					prepare()
					b.StartTimer()
					timed()
				}
			})
		}
		edit := func(dir string, file int) { r.write(dir, files{snapshottest.File(file): fmt.Sprintln(dir, round)}) }
		fill := func() { r.fill(fmt.Sprint(round), Setup{}) }

		measure("first fill", func() {
			_, err := r.copy().Remove(b.Context(), owner)
			require.NoError(b, err)
		}, fill)
		measure("next fill", func() { edit(r.dir, 0) }, fill)
		measure("merge", func() { fill(); edit(r.dir, 1); edit(r.work(), 2) }, func() { r.merge() })
	}
}
