//go:build desktop

package tray

// Run shows nothing: on macOS the Dock holds a program whose window is closed.
func Run(views <-chan View, _ func()) {
	for range views {
	}
}

// Present reports whether the desktop has a tray at this moment.
func Present() bool { return false }
