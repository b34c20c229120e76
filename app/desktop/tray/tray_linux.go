//go:build desktop

package tray

import (
	"github.com/godbus/dbus/v5"

	"baton/app/desktop/icon"
)

var picture = icon.PNG

// reachable guards the library, which panics without a session bus. A panel may still come later.
func reachable() bool {
	_, err := dbus.SessionBus()
	return err == nil
}

// Present reports whether the desktop has a tray at this moment. Plain GNOME has none.
func Present() (present bool) {
	bus, err := dbus.SessionBus()
	return err == nil && bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, "org.kde.StatusNotifierWatcher").Store(&present) == nil && present
}
