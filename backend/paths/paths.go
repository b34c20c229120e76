// Package paths says where Baton keeps its state: in baton/ under the XDG directories, and
// nowhere else.
package paths

import (
	"path/filepath"

	"github.com/adrg/xdg"
)

// Dirs is Baton's own directories. None exists until something is written there.
type Dirs struct {
	Data   string `json:"data"`
	Config string `json:"config"`
	State  string `json:"state"`
	Cache  string `json:"cache"`
}

// User returns the directories of the current user.
func User() Dirs {
	own := func(base string) string { return filepath.Join(base, "baton") }
	return Dirs{own(xdg.DataHome), own(xdg.ConfigHome), own(xdg.StateHome), own(xdg.CacheHome)}
}

// Under returns directories that all lie below root.
func Under(root string) Dirs {
	in := func(name string) string { return filepath.Join(root, name, "baton") }
	return Dirs{in("data"), in("config"), in("state"), in("cache")}
}
