package isolation

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"baton/backend/workspace"
)

// maxMounts is the most that is read of a process's list of mounts.
const maxMounts = 16 << 20

// idle reports whether no process works in the copy, has a file of it open, or has it mounted as a
// container may. Such a process would follow the folder to wherever it is moved.
func (c *Copy) idle() bool {
	home, unresolved := filepath.EvalSymlinks(c.home)
	made, err := os.Stat(c.mirror())
	ourMounts, _ := os.Readlink("/proc/self/ns/mnt")
	processes, _ := os.ReadDir("/proc")
	if unresolved != nil || err != nil || ourMounts == "" || len(processes) == 0 {
		return false
	}
	// A mount is named from the root of its own file system.
	tail := filepath.Join(filepath.Base(filepath.Dir(home)), filepath.Base(home))
	return !slices.ContainsFunc(processes, func(entry os.DirEntry) bool {
		process := "/proc/" + entry.Name()
		if strings.Trim(entry.Name(), "0123456789") != "" {
			return false
		}
		if holds(process, []byte(home+"/")) {
			return true
		}
		if mounts, _ := os.Readlink(process + "/ns/mnt"); mounts == ourMounts {
			return false
		}
		info, err := os.Stat(process) // its time is that of the process's start, or later
		return err == nil && !info.ModTime().Before(made.ModTime()) && strings.Contains(workspace.ReadStart(process+"/mountinfo", maxMounts), tail)
	})
}

// holds reports whether the path of a process's working directory, or of an open file, has a prefix.
func holds(process string, prefix []byte) bool {
	open, err := os.Open(process + "/fd")
	if err != nil {
		return false
	}
	defer open.Close()
	names, _ := open.Readdirnames(-1)
	start, fd := make([]byte, len(prefix)), int(open.Fd())
	return slices.ContainsFunc(append(names, "../cwd"), func(name string) bool {
		n, err := unix.Readlinkat(fd, name, start)
		return err == nil && bytes.Equal(start[:n], prefix)
	})
}
