//go:build unix

package cli_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"

	"baton/app/internal/leftovers"
)

const patience = time.Minute

// background is a baton command that runs while its script goes on.
type background struct {
	cmd            *exec.Cmd
	terminal       *os.File
	stdout, stderr *screen // at a terminal they are the same
	ended          chan struct{}
	err            error
}

// screen gathers output, and lets a script wait for it.
type screen struct {
	mu      sync.Mutex
	text    bytes.Buffer
	seen    int // how far expect has read
	written chan struct{}
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case s.written <- struct{}{}:
	default:
	}
	s.text.Write(bytes.ReplaceAll(p, []byte("\r"), nil))
	return len(p), nil
}

func (s *screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// start [-terminal] ARGS... runs baton in the background.
func start(ts *testscript.TestScript, _ bool, args []string) {
	s, written := sessionOf(ts), make(chan struct{}, 1)
	b := &background{stdout: &screen{written: written}, stderr: &screen{written: written}, ended: make(chan struct{})}
	atTerminal := args[0] == "-terminal"
	if atTerminal {
		args, b.stderr = args[1:], b.stdout
	}
	b.cmd = exec.Command("baton", args...)
	b.cmd.Dir, b.cmd.Env = ts.MkAbs("."), append(slices.Clip(s.env.Vars), "BATON_AGENT="+ts.Getenv("BATON_AGENT"))
	var err error
	if atTerminal {
		b.terminal, err = pty.Start(b.cmd)
	} else {
		b.cmd.Stdout, b.cmd.Stderr = b.stdout, b.stderr
		err = b.cmd.Start()
	}
	ts.Check(err)
	go func() {
		defer close(b.ended)
		if atTerminal {
			defer b.terminal.Close()
			_, _ = io.Copy(b.stdout, b.terminal) // ends in an error once the command has gone
		}
		b.err = b.cmd.Wait()
	}()
	ts.Defer(func() {
		_ = b.cmd.Process.Signal(syscall.SIGTERM) // it has usually ended
		<-b.ended
	})
	s.background = b
}

// expect PATTERN [NAME]... waits for more output from the background command, and keeps the
// pattern's groups in variables.
func expect(ts *testscript.TestScript, _ bool, args []string) {
	b, pattern, deadline := sessionOf(ts).background, regexp.MustCompile(args[0]), time.After(patience)
	for over := false; ; {
		for _, s := range []*screen{b.stdout, b.stderr} {
			unseen := s.String()[s.seen:]
			if groups := pattern.FindStringSubmatch(unseen); groups != nil {
				s.seen += pattern.FindStringIndex(unseen)[1]
				for i, name := range args[1:] {
					ts.Setenv(name, groups[i+1])
				}
				return
			}
		}
		if over {
			ts.Fatalf("the command did not print that.\n[stdout]\n%s\n[stderr]\n%s", b.stdout, b.stderr)
		}
		select {
		case <-b.stdout.written:
		case <-b.ended:
			over = true
		case <-deadline:
			over = true
		}
	}
}

// send TEXT types a line at the background command's terminal.
func send(ts *testscript.TestScript, _ bool, args []string) {
	_, err := fmt.Fprintln(sessionOf(ts).background.terminal, args[0])
	ts.Check(err)
}

// signal NAME signals the background command.
func sendSignal(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(sessionOf(ts).background.cmd.Process.Signal(unix.SignalNum(args[0])))
}

// finish CODE waits for the background command to exit with that code, and makes its output the script's.
func finish(ts *testscript.TestScript, _ bool, args []string) {
	b := sessionOf(ts).background
	select {
	case <-b.ended:
	case <-time.After(patience):
		ts.Fatalf("the command is still running.\n%s", b.stderr)
	}
	fmt.Fprint(ts.Stdout(), b.stdout)
	fmt.Fprint(ts.Stderr(), b.stderr)
	checkExit(ts, b.err, args[0])
}

// kill-host kills the DSH host that the background command started.
func killHost(ts *testscript.TestScript, _ bool, _ []string) {
	parent, err := process.NewProcess(int32(sessionOf(ts).background.cmd.Process.Pid))
	ts.Check(err)
	children, err := parent.Children()
	ts.Check(err)
	for _, child := range children {
		if line, _ := child.CmdlineSlice(); slices.Contains(line, "web") {
			ts.Check(child.Kill())
			return
		}
	}
	ts.Fatalf("the command has no host")
}

// nothing-runs checks that no process has the script's home directory any more.
func nothingRuns(ts *testscript.TestScript, _ bool, _ []string) {
	if left := leftovers.Under(sessionOf(ts).tb, ts.Getenv("HOME")); len(left) > 0 {
		ts.Fatalf("still running: %s", strings.Join(left, "\n"))
	}
}

// call URL TOKEN calls a method of `baton serve`, and prints the body, and the status on standard error.
func call(ts *testscript.TestScript, _ bool, args []string) {
	request, err := http.NewRequest(http.MethodPost, args[0], nil)
	ts.Check(err)
	request.Header.Set("Authorization", "Bearer "+args[1])
	response, err := http.DefaultClient.Do(request)
	ts.Check(err)
	defer response.Body.Close()
	fmt.Fprintln(ts.Stderr(), response.Status)
	_, err = io.Copy(ts.Stdout(), response.Body)
	ts.Check(err)
}
