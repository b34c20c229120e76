//go:build desktop

package tray

import "baton/app/desktop/icon"

var picture = icon.ICO

func reachable() bool { return true }

// Present reports whether the desktop has a tray at this moment.
func Present() bool { return true }
