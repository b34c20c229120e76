package store

import (
	"path/filepath"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"baton/backend/engine"
	"baton/backend/store/db"
	"baton/migrations"
)

func TestAStopwatchStandsStillUntilEveryQuestionIsSettled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		watches := stopwatches{}
		watches.start(1)
		time.Sleep(time.Second)
		require.Equal(t, time.Second, watches.lap(1))

		time.Sleep(2 * time.Second)
		watches.observe(engine.Asked{Attempt: 1, Question: 1}, nil)
		watches.observe(engine.Asked{Attempt: 1, Question: 2}, nil)
		time.Sleep(time.Hour)
		watches.observe(engine.Decided{}, []engine.Effect{engine.Reply{Attempt: 1, Question: 1}})
		time.Sleep(time.Hour)
		watches.observe(engine.Retracted{Attempt: 1, Question: 2}, nil)
		time.Sleep(4 * time.Second)
		require.Equal(t, 6*time.Second, watches.lap(1))
	})
}

func TestTheLedgerIsFilledFromEarlierHistory(t *testing.T) {
	dir := t.TempDir()
	first, err := migrations.Files.ReadFile("00001_initial.sql")
	require.NoError(t, err)
	path := filepath.Join(dir, FileName)
	require.NoError(t, upgrade(t, path, fstest.MapFS{"00001_initial.sql": {Data: first}}))

	pool, err := connect(path)
	require.NoError(t, err)
	noon := time.Date(2026, 3, 9, 12, 0, 0, 0, time.Local).UnixMicro()
	_, err = pool.ExecContext(t.Context(), `
		INSERT INTO workflows VALUES ('w', 'w', TRUE, TRUE, 'w', 1);
		INSERT INTO revisions VALUES ('w', 1, 'w', 0, x'', NULL, x'');
		INSERT INTO executions VALUES
		  (1, 'real', 'w', 1, '', '', '/worktree', '/shop', NULL, '', FALSE, NULL, '', FALSE, 'completed', FALSE, '', NULL, 0, 0),
		  (2, 'play', 'w', 1, '', '', '/scratch', '/shop', NULL, '', TRUE, NULL, '', FALSE, 'completed', FALSE, '', NULL, 0, 0);
		INSERT INTO spending VALUES ('/shop', 'Dev', 'm', 15, 20, 0, 1, 3, 1);
		WITH metered (tokens) AS (SELECT CAST('{"input":10,"cache_read":20,"cache_write":0,"output":1}' AS BLOB))
		INSERT INTO attempts (id, node, type, role, model, inherited, status, calls, tokens, visit, try, started_at, ended_at)
		SELECT *, 1, 1, ?1, ?1 + 7 FROM (VALUES
		  ((1 << 32) + 1, 'dev[a/b]', 'agent', 'Dev', 'm', FALSE, 'completed', 2, (SELECT tokens FROM metered)),
		  ((1 << 32) + 2, 'dev/inner', 'agent', 'Dev', 'm', FALSE, 'interrupted', 0, NULL),
		  ((1 << 32) + 3, 'plan', 'agent', 'Dev', 'm', TRUE, 'completed', 0, NULL),
		  ((1 << 32) + 4, 'tests', 'check', '', '', FALSE, 'completed', 0, NULL),
		  ((2 << 32) + 1, 'dev', 'agent', 'Dev', 'm', FALSE, 'completed', 2, (SELECT tokens FROM metered)))`, noon)
	require.NoError(t, err)
	require.NoError(t, migrate(t.Context(), pool, path, migrations.Files))
	defer func() { require.NoError(t, pool.Close()) }()

	for monthly, period := range map[bool]string{false: "2026-03-09", true: "2026-03"} {
		rows, err := db.New(pool).Ledger(t.Context(), db.LedgerParams{Monthly: monthly, Until: "2027"})
		require.NoError(t, err)
		require.Equal(t, []db.Ledger{
			{Monthly: monthly, Dir: "/shop", Role: "Dev", Model: "m", Input: 5, Calls: 1}, // of an execution that was deleted
			{Monthly: monthly, Period: period, Dir: "/shop", Stage: "dev", Role: "Dev", Model: "m", Input: 10, CacheRead: 20, Output: 1, Calls: 2, Attempts: 2, Unmetered: 1, Worked: 7},
			{Monthly: monthly, Period: period, Dir: "/shop", Stage: "tests", IsCheck: true, Attempts: 1, Worked: 7},
		}, rows)
	}
}
