package service_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"baton/backend/paths"
	"baton/backend/service"
	"baton/backend/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// desk is a Service with state of its own, and a project folder.
type desk struct {
	*service.Service
	tb      testing.TB
	dirs    paths.Dirs
	project string
}

func newDesk(tb testing.TB) *desk {
	tb.Helper()
	d := &desk{tb: tb, dirs: paths.Under(tb.TempDir()), project: tb.TempDir()}
	return d.another(service.Options{})
}

// another opens the same state again, as a second process would.
func (d *desk) another(options service.Options) *desk {
	options.Dirs = d.dirs
	svc, err := service.Open(d.tb.Context(), options)
	require.NoError(d.tb, err)
	d.tb.Cleanup(func() { require.NoError(d.tb, svc.Close()) })
	return &desk{svc, d.tb, d.dirs, d.project}
}

func (d *desk) database() string { return filepath.Join(d.dirs.Data, store.FileName) }

func (d *desk) write(name, content string) string {
	path := filepath.Join(d.project, name)
	require.NoError(d.tb, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(d.tb, os.WriteFile(path, []byte(content), 0o600))
	return path
}

const agentNode = "type: agent, identity: Worker, role: Work., access: read"

// chain is a workflow whose nodes, each "id: keys", run one after another.
func chain(top string, nodes ...string) string {
	var text, edges strings.Builder
	last := "start"
	for _, node := range nodes {
		id, keys, _ := strings.Cut(node, ": ")
		fmt.Fprintf(&text, "  %s: {%s}\n", id, keys)
		fmt.Fprintf(&edges, "  - {from: %s, to: %s}\n", last, id)
		last = id
	}
	return fmt.Sprintf("baton: 1\nname: Chain\n%s\nnodes:\n  start: {type: start}\n  end: {type: end}\n%sedges:\n%s  - {from: %s, to: end}\n", top, &text, &edges, last)
}

// settle waits until an execution ends or only waits, and returns it.
func (d *desk) settle(id string, err error) service.Execution {
	d.tb.Helper()
	require.NoError(d.tb, err)
	_, err = d.Wait(d.tb.Context(), id)
	require.NoError(d.tb, err)
	return must(d.Execution(d.tb.Context(), id))
}

func (d *desk) run(flow string) service.Execution {
	d.tb.Helper()
	return d.settle(d.Run(d.tb.Context(), service.RunRequest{Workflow: d.write("flow.yaml", flow), Dir: d.project, Request: "the request"}))
}

func (d *desk) rehearse(flow string) service.Execution {
	d.tb.Helper()
	return d.settle(d.Run(d.tb.Context(), service.RunRequest{Workflow: d.write("flow.yaml", flow), Rehearse: true, Request: "the request"}))
}

func (d *desk) decide(execution service.Execution, decision service.Decision) (string, error) {
	decision.Review = execution.Waiting[0].ID
	return d.Decide(d.tb.Context(), decision)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func second[T any](_ T, err error) error { return err }

func requireRefusal(tb testing.TB, err error, message string) {
	tb.Helper()
	var refusal *service.InputError
	require.ErrorAs(tb, err, &refusal)
	require.ErrorContains(tb, refusal, message)
	ownWords := regexp.MustCompile("`npm .*?`").ReplaceAllString(refusal.Message, "")
	require.NotRegexp(tb, ` --[a-z]`, ownWords, "the window shows it, so flags belong in Usage")
}

func sizeOf(tb testing.TB, pattern string) (total int64) {
	tb.Helper()
	for _, path := range must(filepath.Glob(pattern)) {
		total += must(os.Stat(path)).Size()
	}
	return total
}
