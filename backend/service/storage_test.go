//go:build unix

package service_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/testrig"
)

func TestTheDatabaseDoesNotGrowWithStreamedOrLongText(t *testing.T) {
	var thoughts strings.Builder
	for i := range 4000 {
		fmt.Fprintf(&thoughts, "%x ", sha256.Sum256([]byte{byte(i), byte(i >> 8)}))
	}
	testrig.Setenv(t, testrig.Env(t, testrig.NewModel(t, testrig.Script{testrig.On("", testrig.Reply{Reasoning: thoughts.String(), Text: "Short."})})))
	d := newDesk(t)
	execution := d.run(chain("", "a: "+agentNode, "c: type: check, run: seq 1 200000"))
	require.Len(t, execution.Attempts[1].Output, 1288895)
	require.NoError(t, d.Close())
	require.Greater(t, sizeOf(t, filepath.Join(d.dirs.Data, "executions", "*", "1.jsonl")), int64(thoughts.Len()))
	empty := newDesk(t)
	require.NoError(t, empty.Close())
	require.Less(t, sizeOf(t, d.database()+"*")-sizeOf(t, empty.database()+"*"), int64(thoughts.Len()/4))
}

func TestTheLogStaysBoundedAndDeletingReturnsSpace(t *testing.T) {
	d := newDesk(t)
	changes := d.another(service.Options{Resident: true}).Watch(t.Context())
	go func() {
		for range changes { // an open window, which reads after every change
		}
	}()
	request := service.RunRequest{Workflow: d.write("flow.yaml", chain("", "a: "+agentNode)), Rehearse: true}
	var ids []string
	for range 1000 {
		ids = append(ids, must(d.Run(t.Context(), request)))
		must(d.Wait(t.Context(), ids[len(ids)-1]))
		require.Less(t, sizeOf(t, d.database()+"-wal"), int64(16<<20))
	}

	page := must(d.Executions(t.Context(), service.ListRequest{Limit: 2, Before: ids[500]}))
	require.Equal(t, []string{ids[499], ids[498]}, []string{page[0].ID, page[1].ID})

	full := sizeOf(t, d.database())
	require.NoError(t, d.Delete(t.Context(), ids))
	require.Less(t, sizeOf(t, d.database()+"*"), full/10)
	require.Empty(t, must(filepath.Glob(filepath.Join(d.dirs.Data, "executions", "*"))))
}

func TestADamagedExecutionBlocksNoOtherAndCanBeDeleted(t *testing.T) {
	d := newDesk(t)
	damaged := d.run(chain("", "long: type: check, run: seq 1 100000", "h: type: human_task, instructions: Look., timeout: 1s"))
	require.NoError(t, os.RemoveAll(filepath.Join(d.dirs.Data, "contents")))
	time.Sleep(time.Until(*damaged.Waiting[0].Deadline))

	require.Equal(t, "waiting", d.rehearse(gated).Status)
	require.ErrorContains(t, second(d.decide(damaged, service.Decision{Action: "accept"})), "stored content")
	require.NoError(t, d.Delete(t.Context(), []string{damaged.ID}))
}

func TestDeletingKeepsWhatAReworkInherits(t *testing.T) {
	d := newDesk(t)
	parent := d.run(chain("", "long: type: check, run: seq 1 100000", "last: type: check, run: 'true'"))
	child := d.settle(d.Rework(t.Context(), service.ReworkRequest{Execution: parent.ID, Node: "last", Reason: "again"}))
	contents := filepath.Join(d.dirs.Data, "contents", "*")

	requireRefusal(t, d.Delete(t.Context(), []string{parent.ID, d.rehearse(gated).ID}), "has not ended")
	require.NoError(t, d.Delete(t.Context(), []string{parent.ID}))
	requireRefusal(t, second(d.Execution(t.Context(), parent.ID)), "no execution")
	require.Equal(t, child, must(d.Execution(t.Context(), child.ID)))
	grandchild := d.settle(d.Rework(t.Context(), service.ReworkRequest{Execution: child.ID, Node: "last", Reason: "again", Original: true}))
	require.Equal(t, parent.Attempts[0].Output, grandchild.Attempts[0].Output)

	require.NoError(t, d.Delete(t.Context(), []string{child.ID, grandchild.ID}))
	require.Zero(t, sizeOf(t, contents))
}
