package process

import (
	"bytes"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// markLimit carries a second copy of the mark, for daemons that clear or overwrite their
// environment. Linux has ignored this limit since 2.4.25, but every child still inherits it.
const markLimit = unix.RLIMIT_LOCKS

func startTied(cmd *exec.Cmd, m mark) (untie func(), err error) {
	// If Baton is killed, an agent stops spending at once rather than at the next Reap.
	cmd.SysProcAttr.Pdeathsig = syscall.SIGTERM
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	_ = unix.Prlimit(cmd.Process.Pid, markLimit, &unix.Rlimit{Cur: uint64(m), Max: unix.RLIM_INFINITY}, nil)
	return func() {}, nil
}

func marksOf(pid int) []mark {
	marks := parseMarks(Getenv(environOf(pid), MarkVariable))
	var limit unix.Rlimit
	if unix.Prlimit(pid, markLimit, nil, &limit) == nil {
		marks = append(marks, mark(limit.Cur))
	}
	return marks
}

func environOf(pid int) []string {
	block, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return strings.Split(string(block), "\x00")
}

// awaitExit waits for a child to exit, without collecting it.
func awaitExit(pid int) {
	uninterrupted(func() error {
		return unix.Waitid(unix.P_PID, pid, &unix.Siginfo{}, unix.WEXITED|unix.WNOWAIT, nil)
	})
}

func processTable() ([]proc, error) {
	var table []proc
	seen := map[int]bool{}
	// A daemon may fork and exit between the listing and the reading, so a death means a new listing.
	for again := true; again; {
		again = false
		entries, err := os.ReadDir("/proc")
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			pid, err := strconv.Atoi(entry.Name())
			if err != nil || seen[pid] {
				continue
			}
			seen[pid] = true
			if p, alive := inspect(pid); alive {
				table = append(table, p)
			} else {
				again = true
			}
		}
	}
	return table, nil
}

func inspect(pid int) (p proc, alive bool) {
	// Positions in /proc/PID/stat, counted from the field after the command's name.
	const state, parent, group, threads, started = 0, 1, 2, 17, 19
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= started {
		return proc{}, false
	}
	p.pid = pid
	p.parent, _ = strconv.Atoi(fields[parent])
	p.group, _ = strconv.Atoi(fields[group])
	p.started, _ = strconv.ParseUint(fields[started], 10, 64)
	exited := fields[state] == "X" || fields[state] == "Z" && fields[threads] == "1"
	return p, !exited
}
