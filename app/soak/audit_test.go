//go:build linux

package soak

import (
	"database/sql"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite" // the driver

	"baton/app/internal/leftovers"
	"baton/backend/service"
)

// The ways in which Baton can break a promise.
const (
	lost       = "acknowledged decisions lost"
	repeated   = "finished nodes repeated"
	stray      = "processes left"
	locked     = "locks left"
	corrupt    = "integrity checks failed"
	unfinished = "jobs not brought to their proper end"
)

var promises = []string{lost, repeated, stray, locked, corrupt, unfinished}

// grace is how long processes may outlive the Baton that started them.
const grace = 5 * time.Second

type fault struct{ promise, detail string }

func (j *job) fail(promise, format string, args ...any) {
	j.faults = append(j.faults, fault{promise, fmt.Sprintf(format, args...)})
}

// auditDecisions takes a decision that Baton has once shown as made for acknowledged, too.
func (j *job) auditDecisions() {
	recorded := map[string]string{}
	for _, review := range j.execution.Decided {
		recorded[review.ID] = review.Reason
	}
	for review, reason := range j.acknowledged {
		if j.execution.Delivery != "" && strings.HasPrefix(review, j.execution.Delivery) {
			if j.execution.Branch.Status == "open" {
				j.fail(lost, "the branch is still open after %s", review)
			}
		} else if recorded[review] != reason {
			j.fail(lost, "%s is not decided as it was", review)
		}
	}
	maps.Copy(j.acknowledged, recorded)
}

func (j *job) auditRepeats() {
	witnessed, times := j.witness(), map[string]int{}
	reached := 0
	for _, node := range witnessed {
		times[node]++
		stage := slices.IndexFunc(j.order, func(nodes string) bool { return slices.Contains(strings.Fields(nodes), node) })
		if stage < reached {
			j.fail(repeated, "%s worked after a node that follows it: %v", node, witnessed)
		}
		reached = max(reached, stage)
	}
	completed := map[string]bool{}
	for _, attempt := range j.execution.Attempts {
		node := attempt.Node
		if completed[node] {
			j.fail(repeated, "%s has an attempt after one that completed", node)
		}
		if completed[node] = attempt.Status == "completed"; completed[node] {
			if _, known := j.finished[node]; !known {
				j.finished[node] = times[node]
			}
		}
	}
	for node, then := range j.finished {
		if times[node] != then || !completed[node] {
			j.fail(repeated, "%s had completed, and has not stayed so: %v", node, witnessed)
		}
	}
}

func (h *home) database() string { return filepath.Join(h.data, "baton.db") }

func (j *job) auditDatabase() {
	database, err := sql.Open("sqlite", "file:"+j.database()+"?mode=rw")
	require.NoError(j.t, err)
	defer database.Close()
	var result string
	if err := database.QueryRowContext(j.t.Context(), "PRAGMA integrity_check").Scan(&result); result != "ok" {
		j.fail(corrupt, "%s %v", result, err)
	}
}

func (j *job) auditProcesses() {
	for deadline := time.Now().Add(grace); ; time.Sleep(20 * time.Millisecond) {
		left := leftovers.Under(j.t, j.root)
		if len(left) == 0 {
			return
		}
		if time.Now().After(deadline) {
			j.fail(stray, "%q", left)
			return
		}
	}
}

// auditLocks looks for both kinds: git's lock is a file that exists, and Baton's a file that is held.
func (j *job) auditLocks() {
	require.NoError(j.t, filepath.WalkDir(j.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".lock") {
			return err
		}
		lock := flock.New(path)
		if free, _ := lock.TryLock(); !free || strings.Contains(path, "/.git/") {
			j.fail(locked, "%s", path)
		}
		return lock.Close()
	}))
}

func (j *job) auditEnd() {
	for script, want := range j.end {
		if got := j.sh(script); got != want {
			j.fail(unfinished, "`%s` prints %q, not %q", script, got, want)
		}
	}
	if j.read("README.md") != ownEdit {
		j.fail(unfinished, "the user's edit is gone")
	}
	witnessed := j.witness()
	for node := range strings.FieldsSeq(strings.Join(j.order, " ")) {
		if _, completed := j.finished[node]; !completed || !slices.Contains(witnessed, node) {
			j.fail(unfinished, "%s did not work", node)
		}
	}
}

func TestEveryAuditCanFail(t *testing.T) {
	t.Parallel()
	j := checks(t, false)
	j.calmly(j.next())
	early := j.read(j.database())
	j.seeThrough(j.calmly)
	require.Empty(t, j.faults)
	finds := func(promise string, audit func()) {
		t.Helper()
		j.faults = nil
		audit()
		require.True(t, slices.ContainsFunc(j.faults, func(f fault) bool { return f.promise == promise }), "%s: %v", promise, j.faults)
	}

	j.write("left.txt", "")
	finds(unfinished, j.auditEnd)
	j.write("left.txt", "left")
	j.write("README.md", "# Shop\n")
	finds(unfinished, j.auditEnd)

	j.write(".git/index.lock", "")
	finds(locked, j.auditLocks)
	require.NoError(t, os.Remove(j.path(".git/index.lock")))
	held := flock.New(j.database() + ".lock")
	require.NoError(t, held.Lock())
	finds(locked, j.auditLocks)
	require.NoError(t, held.Close())

	// A database that has forgotten its last commits loses decisions, and has nodes run again.
	j.write(j.database(), early)
	finds(lost, j.look)
	j.run(decide(deciding, service.Decision{Review: j.execution.Waiting[0].ID, Action: "accept"}).args...)
	j.finished = map[string]int{} // so that the witness alone must tell
	finds(repeated, j.look)

	j.spoil("entries")
	finds(corrupt, j.auditDatabase)

	sleeper := exec.CommandContext(t.Context(), "sleep", "600")
	sleeper.Env = j.env
	require.NoError(t, sleeper.Start())
	t.Cleanup(func() { _ = sleeper.Wait() })
	finds(stray, j.auditProcesses)
}
