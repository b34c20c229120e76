//go:build unix

package isolation

import (
	"io/fs"
	"syscall"
)

func hardLinked(_ string, info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
