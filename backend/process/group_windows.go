package process

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"
	"unsafe"

	gopsutil "github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/windows"
)

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// group is a job object. Windows ends its members when the last handle to it closes, so even a
// crash of Baton leaves nothing.
type group struct {
	root windows.Handle

	mu  sync.Mutex
	job windows.Handle // zero once released
}

func startGroup(cmd *exec.Cmd, _ mark) (*group, error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	if isBatch(cmd.Path) {
		system, err := windows.GetSystemDirectory()
		if err != nil {
			return nil, err
		}
		if cmd.SysProcAttr.CmdLine, err = batchLine(cmd.Path, cmd.Args[1:]); err != nil {
			return nil, err
		}
		cmd.Path = filepath.Join(system, "cmd.exe")
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("create a job object: %w", err)
	}
	g := &group{job: job}
	// It starts suspended, so that it can start nothing before it is in the job.
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW
	if err := cmd.Start(); err != nil {
		g.release()
		return nil, err
	}
	if err := g.adopt(uint32(cmd.Process.Pid)); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		g.release()
		return nil, fmt.Errorf("put %s in a job object: %w", cmd.Path, err)
	}
	return g, nil
}

func (g *group) adopt(pid uint32) (err error) {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	const access = windows.SYNCHRONIZE | windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	if g.root, err = windows.OpenProcess(access, false, pid); err != nil {
		return err
	}
	if err := windows.AssignProcessToJobObject(g.job, g.root); err != nil {
		return err
	}
	if status, _, _ := resumeProcess.Call(uintptr(g.root)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func (g *group) awaitRoot() { _, _ = windows.WaitForSingleObject(g.root, windows.INFINITE) }

func (g *group) release() {
	g.mu.Lock()
	defer g.mu.Unlock()
	_ = windows.CloseHandle(g.root)
	_ = windows.CloseHandle(g.job)
	g.job = 0
}

// end gives no grace: Windows has no way to ask a process without a console to end.
func (g *group) end(<-chan struct{}) {
	_ = windows.TerminateJobObject(g.job, 1)
	for deadline := time.Now().Add(killWait); len(g.members()) > 0 && time.Now().Before(deadline); {
		time.Sleep(poll)
	}
}

func (g *group) endBranches(entries []string) {
	for found, deadline := true, time.Now().Add(killWait); found && time.Now().Before(deadline); {
		found = false
		for _, pid := range g.members() {
			found = g.killIfStartedWith(pid, entries) || found
		}
		if found {
			time.Sleep(poll)
		}
	}
}

func (g *group) killIfStartedWith(pid uintptr, entries []string) bool {
	handle, err := windows.OpenProcess(windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	env, _ := (&gopsutil.Process{Pid: int32(pid)}).Environ()
	wanted := slices.ContainsFunc(env, func(entry string) bool { return slices.Contains(entries, entry) })
	// The open handle keeps the pid from being reused, so this second look settles membership.
	return wanted && slices.Contains(g.members(), pid) && windows.TerminateProcess(handle, 1) == nil
}

func (g *group) members() []uintptr {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.job == 0 {
		return nil
	}
	list := new(struct {
		assigned, listed uint32
		pids             [4096]uintptr
	})
	err := windows.QueryInformationJobObject(g.job, windows.JobObjectBasicProcessIdList,
		uintptr(unsafe.Pointer(list)), uint32(unsafe.Sizeof(*list)), nil)
	if err != nil && !errors.Is(err, windows.ERROR_MORE_DATA) {
		return nil
	}
	return list.pids[:list.listed]
}

func endLeftovers(owner) error { return nil }
