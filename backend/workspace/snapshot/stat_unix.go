//go:build unix

package snapshot

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// readFlags open a file without following a link, or waiting on a FIFO, that has taken its place.
const readFlags = os.O_RDONLY | unix.O_NOFOLLOW | unix.O_NONBLOCK

func openFolder(path string) (*os.File, error) {
	for {
		// Unlike os.Open, this does not offer the folder to the poller, at four system calls.
		fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		if err == nil {
			return os.NewFile(uintptr(fd), path), nil
		}
		if !errors.Is(err, unix.EINTR) {
			return nil, &fs.PathError{Op: "open", Path: path, Err: err}
		}
	}
}

// statIn looks a name up in an open folder, which takes half the time of a whole path.
func statIn(dir *os.File, name string) (stat, error) { return statAt(int(dir.Fd()), name) }

func statPath(path string) (stat, error) { return statAt(unix.AT_FDCWD, path) }

func statAt(dir int, name string) (stat, error) {
	var raw unix.Stat_t
	var err error = unix.EINTR
	for errors.Is(err, unix.EINTR) {
		err = unix.Fstatat(dir, name, &raw, unix.AT_SYMLINK_NOFOLLOW)
	}
	mode := fs.FileMode(raw.Mode) & fs.ModePerm
	switch raw.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode |= fs.ModeSymlink
	default:
		mode |= fs.ModeIrregular
	}
	return stat{mode, raw.Size, raw.Ino, raw.Mtim.Nano(), raw.Ctim.Nano()}, err
}
