package workspace

import (
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// trueCase spells a path as the disk does, so that ~/code and ~/Code are one project.
func trueCase(path string) string {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return path
	}
	defer file.Close()
	spelled := new([unix.PathMax]byte)
	var pin runtime.Pinner // the address travels as an integer
	pin.Pin(spelled)
	defer pin.Unpin()
	if _, err := unix.FcntlInt(file.Fd(), unix.F_GETPATH, int(uintptr(unsafe.Pointer(spelled)))); err != nil {
		return path
	}
	return unix.ByteSliceToString(spelled[:])
}
