package python

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// parent is a real process that owns a worker.
type parent struct {
	cmd     *exec.Cmd
	bodies  io.Writer
	results io.Reader
}

func startParent(t *testing.T) parent {
	t.Helper()
	cmd := exec.Command(os.Args[0], parentFlag, cacheDir)
	cmd.SysProcAttr, cmd.Stderr = ownProcessGroup(), os.Stderr
	bodies, _ := cmd.StdinPipe()
	results, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup((&worker{cmd: cmd}).stop)
	return parent{cmd, bodies, results}
}

// scoreRow returns the process id of the worker that scored it.
func (p parent) scoreRow(t *testing.T) (pid int) {
	t.Helper()
	fmt.Fprintln(p.bodies, "return 1")
	if _, err := fmt.Fscanf(p.results, "1 %d\n", &pid); err != nil {
		t.Fatal(err)
	}
	return pid
}

// status reports whether a process is running, and the clock ticks that it has used.
func status(pid int) (running bool, ticks int) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return false, 0
	}
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	ticks, _ = strconv.Atoi(fields[11])
	return fields[0] != "Z", ticks
}

// eventually polls, since nothing signals a change in another process's child.
func eventually(done func() bool) bool {
	deadline := time.Now().Add(time.Minute)
	for !done() && time.Now().Before(deadline) {
		time.Sleep(5 * time.Millisecond)
	}
	return done()
}

func TestWorkerDoesNotOutliveAKilledParent(t *testing.T) {
	for name, body := range map[string]string{"idle": "", "looping": endless} {
		t.Run(name, func(t *testing.T) {
			p := startParent(t)
			pid := p.scoreRow(t)
			if body != "" {
				_, before := status(pid)
				fmt.Fprintln(p.bodies, body)
				if !eventually(func() bool { _, ticks := status(pid); return ticks > before+30 }) {
					t.Fatal("the worker never got busy")
				}
			}
			if err := p.cmd.Process.Kill(); err != nil {
				t.Fatal(err)
			}
			if !eventually(func() bool { running, _ := status(pid); return !running }) {
				t.Error("the worker outlived its parent; killing it:", syscall.Kill(pid, syscall.SIGKILL))
			}
		})
	}
}

func TestSignalsForAssayLeaveWorkersAlone(t *testing.T) {
	p := startParent(t)
	pid := p.scoreRow(t)
	if err := syscall.Kill(-p.cmd.Process.Pid, syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Kill(pid, syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if after := p.scoreRow(t); after != pid {
		t.Errorf("worker %d was replaced by %d", pid, after)
	}
}

func TestWorkerHasNoEnvironment(t *testing.T) {
	environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", startParent(t).scoreRow(t)))
	if err != nil || len(environment) > 0 {
		t.Errorf("the worker has %d bytes of environment, %v", len(environment), err)
	}
}
