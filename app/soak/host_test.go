//go:build linux

package soak

import (
	"slices"
	"testing"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/require"

	"baton/backend/testrig"
)

func TestAHostKilledMidTurn(t *testing.T) {
	t.Parallel()
	const building = "Carry the plan out"
	j, model := agents(t, false, testrig.On(building, testrig.Say("Half of an").HeldUntil("never")).Only(1))
	s := j.next()
	c := j.start(s.args)
	model.Await(t, building, 1)

	children, err := (&process.Process{Pid: int32(c.Process.Pid)}).Children()
	require.NoError(t, err)
	at := slices.IndexFunc(children, func(child *process.Process) bool {
		args, _ := child.CmdlineSlice()
		return slices.Contains(args, "--no-open")
	})
	require.NoError(t, children[at].Kill())

	<-c.done
	j.ended(s, c)
	j.look()
	require.Len(t, j.execution.Attempts, 3)
	require.Regexp(t, `DSH stopped unexpectedly \(signal: killed.*Baton starts it again`, *j.execution.Attempts[1].Error)
	require.Equal(t, "Built.", j.execution.Attempts[2].Output)
	j.seeThrough(j.calmly)
	j.report("Hosts killed mid-turn")
	figures.add("Hosts killed mid-turn", 1)
}
