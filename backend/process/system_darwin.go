package process

import (
	"encoding/binary"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const zombie = 5 // SZOMB in sys/proc.h

// startTied needs a watchdog. macOS has no signal for a parent's death, and hides the environment of
// Apple's own programs, /bin/sh among them, so a later Reap would not find a check by its mark.
func startTied(cmd *exec.Cmd, _ mark) (untie func(), err error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	dog, err := watchGroup(cmd.Process.Pid)
	if err != nil {
		_ = unix.Kill(-cmd.Process.Pid, unix.SIGKILL)
		_ = cmd.Wait()
		return nil, err
	}
	return dog.dismiss, nil
}

func marksOf(pid int) []mark { return parseMarks(Getenv(environOf(pid), MarkVariable)) }

func environOf(pid int) []string {
	// The block is a count of arguments, the program's path, padding, the arguments, the environment.
	const countSize = 4
	block, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(block) < countSize {
		return nil
	}
	_, rest, _ := strings.Cut(string(block[countSize:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return words[min(int(binary.NativeEndian.Uint32(block)), len(words)):]
}

// awaitExit waits for a child to exit, without collecting it.
func awaitExit(pid int) {
	if queue, err := unix.Kqueue(); err == nil {
		exit := []unix.Kevent_t{{Fflags: unix.NOTE_EXIT}}
		unix.SetKevent(&exit[0], pid, unix.EVFILT_PROC, unix.EV_ADD|unix.EV_ONESHOT)
		uninterrupted(func() error {
			_, err := unix.Kevent(queue, exit, make([]unix.Kevent_t, 1), nil)
			return err
		})
		_ = unix.Close(queue)
	}
	// The event comes a moment before the process is a zombie.
	for _, alive := inspect(pid); alive; _, alive = inspect(pid) {
		time.Sleep(poll)
	}
}

func processTable() ([]proc, error) {
	all, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	var table []proc
	for i := range all {
		if p, alive := describe(&all[i]); alive {
			table = append(table, p)
		}
	}
	return table, err
}

func inspect(pid int) (p proc, alive bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return proc{}, false
	}
	return describe(info)
}

func describe(info *unix.KinfoProc) (p proc, alive bool) {
	return proc{
		pid:     int(info.Proc.P_pid),
		parent:  int(info.Eproc.Ppid),
		group:   int(info.Eproc.Pgid),
		started: uint64(info.Proc.P_starttime.Nano()), //nolint:gosec // after 1970
	}, info.Proc.P_stat != zombie
}
