//go:build linux

package soak

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// asUser has a process run as uid in a user namespace, where this user's files are its own.
func asUser(uid int, namespaces uintptr) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | namespaces,
		Pdeathsig:   syscall.SIGKILL,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: uid, HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: uid, HostID: os.Getgid(), Size: 1}},
	}
}

// inNamespace reports whether the test can mount file systems that nobody else sees. If not, it has
// run the test again where it can, and has taken over the figures.
func inNamespace(t *testing.T) bool {
	t.Parallel()
	if os.Getenv(namespaceVariable) != "" {
		return true
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run", "^"+t.Name()+"$", fmt.Sprint("-seed=", *seed), fmt.Sprint("-fills=", *fills))
	cmd.Env, cmd.SysProcAttr = append(os.Environ(), programVariable+"="+program(t), namespaceVariable+"=1"), asUser(0, syscall.CLONE_NEWNS)
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || strings.Contains(string(output), noMounts) {
		t.Skipf("%s: %v", noMounts, err)
	}
	for _, row := range regexp.MustCompile(`(?m)^(\S.*?)  +(\d+)$`).FindAllStringSubmatch(string(output), -1) {
		count, _ := strconv.Atoi(row[2])
		figures.add(row[1], count)
	}
	require.NoError(t, err, "%s", output)
	return false
}

const (
	namespaceVariable = "SOAK_IN_NAMESPACE"
	noMounts          = "this system gives no user namespace in which to mount a disk"
)

// mountData gives the data directory a small disk of its own, in memory.
func (h *home) mountData() {
	require.NoError(h.t, os.MkdirAll(h.data, 0o700))
	require.NoError(h.t, syscall.Mount("none", h.data, "tmpfs", 0, "size=16m"), noMounts)
	h.t.Cleanup(func() { require.NoError(h.t, syscall.Unmount(h.data, syscall.MNT_DETACH)) })
}

// fill leaves only some bytes free on that disk, until free is called.
func (h *home) fill(spare int64) (free func()) {
	var disk syscall.Statfs_t
	require.NoError(h.t, syscall.Statfs(h.data, &disk))
	ballast := filepath.Join(h.data, "ballast")
	require.NoError(h.t, os.WriteFile(ballast, make([]byte, max(0, int64(disk.Bavail)*disk.Bsize-spare)), 0o600))
	return func() { require.NoError(h.t, os.Remove(ballast)) }
}

func TestAFullDisk(t *testing.T) {
	if !inNamespace(t) {
		return
	}
	random := dice(t)
	for number, quota := 1, *fills; quota > 0 && number <= 10**fills; number++ {
		t.Run(fmt.Sprint(number), func(t *testing.T) {
			j := checks(t, random.IntN(2) == 0)
			j.mountData()
			j.retries = true
			j.seeThrough(func(s *step) {
				if quota == 0 {
					j.calmly(s)
				} else if j.onFullDisk(s, random) {
					quota--
					figures.add("Full disk: commands stopped by it", 1)
				}
			})
			j.report("Full disk")
			figures.add("Full disk: jobs", 1)
		})
	}
}

// onFullDisk takes a step with room for only part of its writes, and reports whether that stopped it.
func (j *job) onFullDisk(s *step, random *rand.Rand) bool {
	spare := random.Int64N([]int64{100 << 10, 400 << 10, 1200 << 10}[random.IntN(3)])
	free := j.fill(spare)
	c := j.run(s.args...)
	free()
	j.history = append(j.history, fmt.Sprintf("with %d bytes free, %s", spare, c))

	var said []string
	if code := c.code(); code == 0 || code == 3 {
		j.acknowledge(s)
	} else {
		said = append(said, c.stderr.String())
	}
	j.look()
	for _, review := range j.execution.Waiting {
		if review.Kind == "trouble" {
			said = append(said, review.Message)
		}
	}
	for _, message := range said {
		if !strings.Contains(message, "The disk is full. Free some space") {
			j.fail(unfinished, "this names no cause or no remedy: %s", message)
		}
	}
	return len(said) > 0
}

func TestAReadOnlyDataDirectory(t *testing.T) {
	if !inNamespace(t) {
		return
	}
	j := checks(t, false)
	j.mountData()
	j.calmly(j.next())
	j.calmly(j.next())
	refused := func(message string, adjust ...func(*exec.Cmd)) {
		t.Helper()
		for _, args := range [][]string{j.next().args, j.begin().args} {
			c := j.start(args, adjust...)
			require.Equal(t, 1, c.code(), c)
			require.Regexp(t, regexp.QuoteMeta(j.data)+".*"+message, c.stderr.String())
			figures.add("Read-only: commands stopped by it", 1)
		}
		doctor := j.start([]string{"doctor"}, adjust...)
		require.Zero(t, doctor.code())
		require.Regexp(t, `(?s)"ok": ?false.*`+message, doctor.stdout.String())
	}

	require.NoError(t, syscall.Mount("", j.data, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	refused("The disk is read-only. Make it writable")
	require.NoError(t, syscall.Mount("", j.data, "", syscall.MS_REMOUNT, ""))

	unprivileged := func(cmd *exec.Cmd) { cmd.SysProcAttr = asUser(1000, 0) }
	for _, what := range []string{"-R " + j.data, j.data, j.database()} {
		require.Empty(t, j.sh("chmod a-w "+what))
		refused("yours and writable", unprivileged)
		require.Empty(t, j.sh("chmod -R u+w "+j.data))
	}

	j.look()
	j.seeThrough(j.calmly)
	j.report("Read-only")
}
