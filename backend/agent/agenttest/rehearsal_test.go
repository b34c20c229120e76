package agenttest_test

import (
	"testing"

	"baton/backend/agent"
	"baton/backend/agent/agenttest"
	"baton/backend/agent/rehearsal"
	"baton/backend/testrig"
)

func TestRehearsal(t *testing.T) {
	agenttest.Run(t, agenttest.Subject{New: func(*testing.T, *testrig.Model) agent.Agent { return rehearsal.New() }, Simulated: true})
}
