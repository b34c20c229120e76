//go:build linux && webdriver

package windowtest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/process"
)

const (
	patience = time.Minute
	poll     = 50 * time.Millisecond
)

// This bus starts no services by itself, so the machine's own desktop programs stay out of the test.
const busConfig = `<busconfig><type>session</type><listen>unix:path=SOCKET</listen>
<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`

// desktop is a display of the test's own, on which nothing else runs.
type desktop struct {
	t       testing.TB
	dir     string
	session []string // the variables that lead to it
}

// newDesktop starts one that has no session bus.
func newDesktop(tb testing.TB) *desktop {
	d := &desktop{t: tb, dir: tb.TempDir()}
	display := firstLine(tb, d.command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1920x1080x24"))
	d.session = []string{
		"DISPLAY=:" + display, "GDK_BACKEND=x11", "XDG_RUNTIME_DIR=" + d.dir, "LC_ALL=C.UTF-8", "NO_AT_BRIDGE=1",
		"GSETTINGS_BACKEND=memory",
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + d.path("bus"),
	}
	return d
}

// startNotifications gives the desktop a session bus and a notification server.
func (d *desktop) startNotifications() {
	write(d.t, d.path("bus.xml"), strings.Replace(busConfig, "SOCKET", d.path("bus"), 1))
	firstLine(d.t, d.command("dbus-daemon", "--nofork", "--print-address", "--config-file", d.path("bus.xml")))

	// A test can click only the first notification, so the one about the tray does not stay.
	write(d.t, d.path("dunstrc"), "[urgency_normal]\ntimeout = 0\n[tray]\nsummary = \"Baton is still*\"\ntimeout = 100ms\n")
	log, err := os.Create(d.path("notifications"))
	require.NoError(d.t, err)
	defer log.Close()
	dunst := d.command("dunst", "-print", "-config", d.path("dunstrc"))
	dunst.Stdout = log
	serve(d.t, dunst)
	d.awaitNotifications("0")
}

func (d *desktop) awaitNotifications(count string) {
	d.t.Helper()
	require.EventuallyWithT(d.t, func(c *assert.CollectT) {
		output, _ := d.command("dunstctl", "count", "displayed").Output()
		assert.Equal(c, count, strings.TrimSpace(string(output)))
	}, patience, poll, "notifications on the screen")
}

func (d *desktop) awaitNotified(pattern string) {
	d.t.Helper()
	require.EventuallyWithT(d.t, func(c *assert.CollectT) { assert.Regexp(c, pattern, d.notifications()) }, patience, poll)
}

// notifications returns the server's record of all that it was sent.
func (d *desktop) notifications() string {
	log, err := os.ReadFile(d.path("notifications"))
	require.NoError(d.t, err)
	return string(log)
}

// chooseFolder types a path into GTK's folder dialog. The dialog gives no sign of when it is ready
// for the next key, so the keys are paced, and sent again for as long as it stays open.
func (d *desktop) chooseFolder(title, path string) {
	d.t.Helper()
	dialog := d.awaitWindow(title)
	d.screenshot("folder-dialog")
	require.Eventually(d.t, func() bool {
		// Home leaves the list of recent files, where Return does nothing. Delete drops a completion.
		_ = d.command("xdotool", "windowfocus", "--sync", dialog, "sleep", "0.5", "key", "alt+Home", "sleep", "0.5",
			"key", "ctrl+l", "ctrl+a", "type", "--args", "1", path, "sleep", "0.7", "key", "Delete", "sleep", "0.5",
			"key", "Return", "sleep", "1").Run()
		return d.window(title) == ""
	}, patience, poll, "the folder dialog stays open")
}

// answer presses the button of a question that has this mnemonic.
func (d *desktop) answer(title, key string) {
	d.t.Helper()
	dialog := d.awaitWindow(title)
	d.screenshot("question")
	require.Eventually(d.t, func() bool {
		_ = d.command("xdotool", "windowfocus", "--sync", dialog, "key", "alt+"+key, "sleep", "0.2").Run()
		return d.window(title) == ""
	}, patience, poll, "the question stays open")
}

// press sends keys to Baton's window as a keyboard does, so that they reach its menus.
func (d *desktop) press(keys string) {
	d.t.Helper()
	d.run("xdotool", "windowfocus", "--sync", d.awaitWindow("Baton"), "key", keys)
}

func (d *desktop) awaitWindow(title string) (id string) {
	d.t.Helper()
	require.Eventually(d.t, func() bool { id = d.window(title); return id != "" }, patience, poll, "no window is named %q", title)
	return id
}

// window returns the ids of the visible windows with that title, one on a line.
func (d *desktop) window(title string) string {
	ids, _ := d.command("xdotool", "search", "--onlyvisible", "--name", "^"+title+"$").Output() // it fails if there are none
	return strings.TrimSpace(string(ids))
}

// screenshot saves the whole screen, with ImageMagick, if BATON_SHOTS names a folder.
func (d *desktop) screenshot(name string) {
	if folder := os.Getenv("BATON_SHOTS"); folder != "" {
		time.Sleep(2 * time.Second) // without a GPU, the screen lags behind the page
		d.run("import", "-window", "root", filepath.Join(folder, "window-"+name+".png"))
	}
}

func (d *desktop) path(name string) string { return filepath.Join(d.dir, name) }

func (d *desktop) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = d.join([]string{"HOME=" + d.dir, "PATH=" + os.Getenv("PATH")})
	return cmd
}

func (d *desktop) run(name string, args ...string) {
	d.t.Helper()
	output, err := d.command(name, args...).CombinedOutput()
	require.NoError(d.t, err, "%s: %s", name, output)
}

// join moves an environment from the machine's desktop to this one.
func (d *desktop) join(env []string) []string {
	return append(process.Without(env, "WAYLAND_DISPLAY", "LANGUAGE"), d.session...)
}

// serve starts a program, which ends with the test, along with whatever it has started.
func serve(tb testing.TB, cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	require.NoError(tb, cmd.Start(), "build/test.sh installs what these tests need")
	tb.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) // it may have ended
		_ = cmd.Wait()
	})
}

// firstLine serves a program that prints a line once it is ready.
func firstLine(tb testing.TB, cmd *exec.Cmd) string {
	stdout, err := cmd.StdoutPipe()
	require.NoError(tb, err)
	serve(tb, cmd)
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(tb, err, "%s did not start", cmd.Path)
	return strings.TrimSpace(line)
}

func write(tb testing.TB, path, text string) {
	require.NoError(tb, os.MkdirAll(filepath.Dir(path), 0o750))
	require.NoError(tb, os.WriteFile(path, []byte(text), 0o600))
}
