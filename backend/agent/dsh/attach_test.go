package dsh

import (
	"io"
	"net"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/agent"
	"baton/backend/agent/agenttest"
	"baton/backend/process"
	"baton/backend/testrig"
)

// cable is a network path to a host, which a test can pull out.
type cable struct {
	url string

	mu     sync.Mutex
	pulled bool
	open   []net.Conn
}

func newCable(t *testing.T, hostURL string) *cable {
	target, err := url.Parse(hostURL)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	c := &cable{url: strings.Replace(hostURL, target.Host, listener.Addr().String(), 1)}
	t.Cleanup(func() {
		_ = listener.Close()
		c.setPulled(true)
	})
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			c.carry(near, target.Host)
		}
	}()
	return c
}

func (c *cable) carry(near net.Conn, target string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	far, err := net.Dial("tcp", target)
	if err != nil {
		_ = near.Close()
		return
	}
	c.open = append(c.open, near, far)
	for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
		if c.pulled {
			_ = ends[0].Close()
			continue
		}
		go func() {
			_, _ = io.Copy(ends[0], ends[1])
			_ = ends[0].Close()
		}()
	}
}

func (c *cable) setPulled(pulled bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pulled = pulled; pulled {
		for _, conn := range c.open {
			_ = conn.Close()
		}
	}
}

func TestAttachedHost(t *testing.T) {
	onBothWires(t, func(t *testing.T, newEnv envFunc) {
		model := testrig.NewModel(t, nil)
		env := newEnv(t, model)
		hostURL := testrig.StartHost(t, env)
		cable := newCable(t, hostURL)
		rig := agenttest.Rig{Agent: newAgent(t, testrig.BareEnv(t), Options{URL: cable.url}), Model: model}

		t.Run("GetsEachMissedEventOnce", func(t *testing.T) {
			first := len(model.Requests())
			turn := rig.Turn(t)
			opening := testrig.Shell("echo one").HeldUntil("pulled")
			opening.Text = "Before. "
			model.SetScript(testrig.Script{
				testrig.On("Help unseen", testrig.Say("Helped.")),
				testrig.On(turn.Prompt, opening, delegate("subagent", "Help unseen").With("run_in_background", false),
					testrig.Say("During and after.").HeldUntil("plugged")),
			})
			a := rig.Start(t, turn)
			a.Await(agent.Text, "Before.")
			cable.setPulled(true)
			model.Release("pulled")
			model.Await(t, turn.Prompt, 3)
			cable.setPulled(false)
			a.Await(agent.ToolResult, "Helped.")
			model.Release("plugged")

			assert.Equal(t, "During and after.", a.Reply())
			assert.Equal(t, "Before. During and after.", a.Text(agent.Text))
			assert.Len(t, a.Events(agent.ToolCall), 2)
			assert.Len(t, a.Events(agent.ToolResult), 2)
			assertAllCounted(t, rig, first, a)
		})

		t.Run("AsksOnceAcrossAnOutage", func(t *testing.T) {
			turn := rig.Turn(t, testrig.Escalate("touch allowed"), testrig.Say("Done."))
			person := agenttest.Attend(&turn)
			a := rig.Start(t, turn)
			agenttest.Receive(t, person.Asked)
			cable.setPulled(true)
			person.Answers <- agent.Answer{}
			cable.setPulled(false)
			a.Reply()
			assert.Empty(t, person.Asked)
			assert.FileExists(t, filepath.Join(turn.Dir, "allowed"))
		})

		t.Run("WillNotReplaceTheUsersDefaultModel", func(t *testing.T) {
			turn := rig.Turn(t)
			turn.Model = flash
			rig.Finish(t, turn)
			turn.Model = pro
			agenttest.RequireSetupError(t, rig.Start(t, turn).Failure(), "would replace your default model")
			home := process.Getenv(env, "DSH_HOME")
			assert.NoFileExists(t, filepath.Join(home, "settings.yaml"))
			assert.NoFileExists(t, userPatch(home))
		})

		if bare, _, hasToken := strings.Cut(hostURL, "?"); hasToken {
			t.Run("NeedsTheTokenAndNeverShowsIt", func(t *testing.T) {
				for _, address := range []string{bare, bare + "?token=stale-secret"} {
					_, err := newAgent(t, env, Options{URL: address}).Models(t.Context())
					agenttest.RequireSetupError(t, err, "with its token")
					assert.NotContains(t, err.Error(), "stale-secret")
				}
			})
		} else {
			t.Run("HaltsWhenSomeoneElseApproves", func(t *testing.T) {
				turn := rig.Turn(t, testrig.Escalate("true"), testrig.Hang())
				person := agenttest.Attend(&turn)
				a := rig.Start(t, turn)
				agenttest.Receive(t, person.Asked)
				testrig.NewBareClient(t, hostURL).Approve()
				assert.ErrorContains(t, a.Failure(), "allowed in DSH and not in Baton")
				agenttest.Receive(t, person.Withdrawn)
			})
		}

		t.Run("SaysWhenNothingAnswers", func(t *testing.T) {
			cable.setPulled(true)
			_, err := newAgent(t, env, Options{URL: cable.url}).Models(t.Context())
			agenttest.RequireSetupError(t, err, "cannot be reached", "Start it with `dsh web`")
			assert.NotContains(t, err.Error(), "token=")
		})
	})
}
