//go:build linux

package soak

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"baton/backend/testrig"
)

// fewestKills is what a kind of job must get to be worth preparing.
const fewestKills = 6

type maker func(*testing.T, *rand.Rand) *job

func TestKills(t *testing.T) {
	t.Parallel()
	left := *kills
	for _, kind := range []struct {
		name    string
		percent int // of the kills; 0 takes the rest
		prepare func(*testing.T) maker
	}{
		{"deliveries", 25, func(t *testing.T) maker { return newHost(t, testrig.Delivery(t, cleanQA)).delivery }},
		{"tasks", 18, func(t *testing.T) maker { return newHost(t, testrig.Tracks(t)).feature }},
		{"agents", 3, func(*testing.T) maker {
			return func(t *testing.T, _ *rand.Rand) *job {
				j, _ := agents(t, true)
				return j
			}
		}},
		{"rehearsals", 10, func(*testing.T) maker { return func(t *testing.T, _ *rand.Rand) *job { return rehearsal(t) } }},
		{"checks", 0, func(*testing.T) maker {
			return func(t *testing.T, random *rand.Rand) *job { return checks(t, random.IntN(2) == 0) }
		}},
	} {
		quota := *kills * kind.percent / 100
		if kind.percent == 0 {
			quota = left
		}
		if quota < fewestKills {
			continue
		}
		left -= quota
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			newJob, random := kind.prepare(t), dice(t)
			for number := 1; quota > 0; number++ {
				before := quota
				t.Run(fmt.Sprint(number), func(t *testing.T) {
					k := &killer{job: newJob(t, random), random: random, quota: &quota}
					k.seeThrough(k.take)
					k.report("Kills")
					figures.add("Kills: jobs: "+kind.name, 1)
					figures.add("Kills: in "+kind.name, before-quota)
				})
				if t.Failed() && quota == before {
					return
				}
			}
		})
	}
}

// killer takes a job's steps, and kills their commands until its quota is used up.
type killer struct {
	*job
	random *rand.Rand
	quota  *int
	streak int // of kills, which buy the next command more time so that the job moves on
}

func (k *killer) take(s *step) {
	if *k.quota == 0 {
		k.calmly(s)
		return
	}
	witnessed, served := len(k.witness()), s.decision != nil && k.random.IntN(3) == 0
	var c *command
	if served {
		c = k.decideByServer(s)
	} else {
		pulse := k.pulse()
		c = k.start(s.args)
		k.awaitMoment(s, c, pulse)
	}
	if !c.kill() {
		k.streak = 0
		k.ended(s, c)
		k.look()
		return
	}
	*k.quota--
	k.streak++
	finished := len(k.finished)
	k.look()
	if len(k.finished) > finished {
		k.streak = 0
	}
	moment := k.moment(s, served, witnessed)
	k.history = append(k.history, fmt.Sprintf("%q: killed %s\n", s.args, moment))
	figures.add("Kills", 1)
	figures.add("Kills: struck "+moment, 1)
}

// awaitMoment waits for a random time, from the command's start or from some later sign of work.
// The windows differ widely, so that neither brief phases nor late ones escape.
func (k *killer) awaitMoment(s *step, c *command, pulse int) {
	windows := []time.Duration{30 * time.Millisecond, 100 * time.Millisecond, 300 * time.Millisecond, 900 * time.Millisecond}
	window := windows[k.random.IntN(len(windows))] * time.Duration(3+k.streak) / 3
	delay := time.Duration(k.random.Int64N(int64(window)))
	switch aim := k.random.IntN(6); {
	case s.kind == landing || len(k.order) == 0 || aim < 2:
	case aim < 5:
		goal := pulse + 1 + k.random.IntN(3)
		c.await(func() bool { return k.pulse() >= goal })
	default: // an execution's copies are removed just before its branch is committed
		c.await(k.hasCopies)
		c.await(func() bool { return !k.hasCopies() })
		delay /= 4
	}
	select {
	case <-c.done:
	case <-time.After(delay):
	}
}

func (k *killer) hasCopies() bool {
	copies, _ := filepath.Glob(filepath.Join(k.data, "executions", "*", "copies"))
	return len(copies) > 0
}

// await returns once something holds, or the command has ended.
func (c *command) await(holds func() bool) {
	for !holds() {
		select {
		case <-c.done:
			return
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// decideByServer makes a decision as the window does, and returns within 5 ms of its acknowledgement.
// A command acknowledges only by ending, after which there is nothing to kill.
func (k *killer) decideByServer(s *step) *command {
	output, input, err := os.Pipe()
	require.NoError(k.t, err)
	defer output.Close()
	c := k.start([]string{"serve", "--port", "0"}, func(cmd *exec.Cmd) { cmd.Stdout = input })
	require.NoError(k.t, input.Close())
	var server testrig.Server
	require.NoError(k.t, json.NewDecoder(output).Decode(&server))
	if err := server.Call(k.t.Context(), "Decide", s.decision, new(string)); err != nil {
		k.fail(unfinished, "%q: %v", s.args, err)
	} else {
		k.acknowledge(s)
	}
	time.Sleep(time.Duration(k.random.Int64N(int64(5 * time.Millisecond))))
	return c
}

// moment tells from what a kill has left when it struck.
func (k *killer) moment(s *step, served bool, witnessedBefore int) string {
	merging := slices.ContainsFunc(k.witness()[witnessedBefore:], func(node string) bool {
		_, completed := k.finished[node]
		return !completed && (node == "left" || node == "right")
	})
	switch e := k.execution; {
	case served:
		return "within 5 ms of a decision's acknowledgement"
	case e.ID == "":
		return "before the execution was stored"
	case s.kind == landing:
		return "in landing, committing a task or archiving it"
	case s.decision != nil && k.acknowledged[s.decision.Review] == "":
		return "before a decision was stored"
	case e.Status == "completed" && e.Branch != nil:
		return "around a branch's commit"
	case merging:
		return "between a check's end in a copy and the record of its merge"
	}
	return "elsewhere in running"
}
