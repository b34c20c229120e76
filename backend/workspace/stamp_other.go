//go:build !linux && !darwin

package workspace

import "io/fs"

func identity(info fs.FileInfo) (inode uint64, changed int64) {
	return 0, info.ModTime().UnixNano()
}
