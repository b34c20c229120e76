//go:build linux && webdriver

package windowtest

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/testrig"
)

const slowWorkflow = `baton: 1
name: Ship
nodes:
  start: {type: start}
  approve: {type: human_task}
  deploy: {type: check, access: read, run: "until test -e finish; do sleep 0.1; done"}
  end: {type: end}
edges:
  - {from: start, to: approve}
  - {from: approve, to: deploy}
  - {from: deploy, to: end}
`

func TestWorksOnInTheTray(t *testing.T) {
	env, d, project := testrig.BareEnv(t), newDesktop(t), t.TempDir()
	write(t, filepath.Join(project, "ship.yaml"), slowWorkflow)
	d.session = append(d.session, "LANGUAGE=zh_CN")
	d.startNotifications()
	tray := d.startTray()

	a := d.open(env)
	a.see("nav-workbench", "工作台")
	tray.shows("没有需要你处理的事项", "打开 Baton", "退出")
	idle := tray.icon()
	id := a.run(filepath.Join(project, "ship.yaml"))
	tray.shows("待你处理：1", "Ship: approve", "打开 Baton", "退出")
	assert.NotEqual(t, idle, tray.icon())
	d.awaitNotified("有一项任务等待处理")
	tray.choose("Ship: approve")
	a.await("location.hash", "^#/reviews/"+id)
	a.see("review", "approve 等待你处理")

	d.press("ctrl+k")
	a.await("document.activeElement.role", "combobox")
	d.run("xdotool", "type", "--args", "1", "english", "key", "Return")
	tray.shows("Waiting for you: 1", "Ship: approve", "Open Baton", "Quit")
	a.click("accept")
	tray.shows("Nothing needs you", "Open Baton", "Quit")
	d.press("ctrl+3")
	a.see("execution", "Add a cart")

	d.run("xdotool", "windowsize", "--sync", d.awaitWindow("Baton"), "1000", "640")
	a.await("`${innerWidth}`", "^1000$")
	d.press("ctrl+w")
	d.awaitNotified("Baton is still working")
	require.Eventually(t, func() bool { return d.window("Baton") == "" }, patience, poll, "the window stays open")
	d.awaitNotifications("0")
	write(t, filepath.Join(project, "finish"), "")
	d.awaitNotified(`(?s)An execution has completed.*Ship\nAdd a cart`)
	d.run("dunstctl", "action", "0")
	d.awaitWindow("Baton")
	a.await("location.hash", "^#/executions/"+id)
	a.see("status", "Completed")

	tray.choose("Quit")
	a.awaitExit()
	assertNothingRuns(t, env)
	a = d.open(env)
	size, err := d.command("xdotool", "getwindowgeometry", d.awaitWindow("Baton")).Output()
	require.NoError(t, err)
	assert.Contains(t, string(size), "1000x640")
	d.press("ctrl+q")
	a.awaitExit()
}

// tray reads and clicks Baton's tray icon over D-Bus, as a panel does.
type tray struct {
	t   testing.TB
	bus *dbus.Conn
}

const watcher = "org.kde.StatusNotifierWatcher"

// startTray gives a desktop that has a session bus a tray, which draws nothing.
func (d *desktop) startTray() *tray {
	serve(d.t, d.command("status-notifier-watcher"))
	bus, err := dbus.Connect("unix:path=" + d.path("bus"))
	require.NoError(d.t, err)
	d.t.Cleanup(func() { _ = bus.Close() })
	tray := &tray{d.t, bus}
	require.Eventually(d.t, func() bool { _, err := tray.items(); return err == nil }, patience, poll)
	return tray
}

func (tr *tray) items() (names []string, err error) {
	err = tr.bus.Object(watcher, "/StatusNotifierWatcher").StoreProperty(watcher+".RegisteredStatusNotifierItems", &names)
	return names, err
}

func (tr *tray) object(t require.TestingT, path dbus.ObjectPath) dbus.BusObject {
	names, err := tr.items()
	require.NoError(t, err)
	require.Len(t, names, 1)
	return tr.bus.Object(names[0], path)
}

func (tr *tray) icon() string {
	pixels, err := tr.object(tr.t, "/StatusNotifierItem").GetProperty("org.kde.StatusNotifierItem.IconPixmap")
	require.NoError(tr.t, err)
	return fmt.Sprint(pixels)
}

func (tr *tray) menu(t require.TestingT) (titles []string, ids []int32) {
	type entry struct {
		ID         int32
		Properties map[string]dbus.Variant
		Children   []dbus.Variant
	}
	var revision uint32
	var root entry
	require.NoError(t, tr.object(t, "/StatusNotifierItem/menu").Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root))
	for _, variant := range root.Children {
		var child entry
		require.NoError(t, variant.Store(&child))
		if title, ok := child.Properties["label"].Value().(string); ok {
			titles, ids = append(titles, title), append(ids, child.ID)
		}
	}
	return titles, ids
}

func (tr *tray) shows(want ...string) {
	tr.t.Helper()
	require.EventuallyWithT(tr.t, func(c *assert.CollectT) {
		titles, _ := tr.menu(c)
		assert.Equal(c, want, titles)
	}, patience, poll)
}

func (tr *tray) choose(title string) {
	tr.t.Helper()
	titles, ids := tr.menu(tr.t)
	require.Contains(tr.t, titles, title)
	click := tr.object(tr.t, "/StatusNotifierItem/menu").Call("com.canonical.dbusmenu.Event", dbus.FlagNoReplyExpected,
		ids[slices.Index(titles, title)], "clicked", dbus.MakeVariant(0), uint32(0))
	require.NoError(tr.t, click.Err)
}
