//go:build linux

package main

import (
	"bufio"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// server is a running assay serve on a new data directory, with its admin signed in.
type server struct {
	*person
	bench *bench
	cmd   *exec.Cmd
	dir   string
}

func (b *bench) serve() *server {
	s := &server{bench: b, dir: must(os.MkdirTemp(b.dir, "data-"))}
	s.cmd = exec.Command(b.binary(), "serve", "--addr", "127.0.0.1:0", "--data", s.dir)
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	out := bufio.NewReader(must(s.cmd.StdoutPipe()))
	check(s.cmd.Start())
	var link string
	for !strings.Contains(link, "/setup/") {
		link = must(out.ReadString('\n'))
	}
	s.person = signUp(strings.TrimSpace(link), "admin")
	s.token = find(`assay_[A-Za-z0-9_-]{20,}`, s.post("/tokens", url.Values{"name": {"benchmark"}}))
	return s
}

func (s *server) stop() {
	_ = s.cmd.Process.Kill()
	_ = s.cmd.Wait()
}

// addModel saves one of the fake provider's models under its own name.
func (s *server) addModel(name string, delay time.Duration) {
	s.post("/models/new", url.Values{
		"model": {name}, "base_url": {s.bench.baseURL(work{delay: delay})}, "concurrency": {strconv.Itoa(callsInFlight)},
	})
}

func (s *server) proc(name string) string { return fmt.Sprintf("/proc/%d/%s", s.cmd.Process.Pid, name) }

// mebibytes reads a field of the process's status, such as VmRSS, the resident memory, or VmHWM, its peak.
func (s *server) mebibytes(field string) float64 {
	line := find(field+`:\s+\d+`, string(must(os.ReadFile(s.proc("status")))))
	return must(strconv.ParseFloat(strings.Fields(line)[1], 64)) / 1024
}

// peakRise returns by how many MiB the server's memory rose, at most, during do.
func (s *server) peakRise(do func()) float64 {
	resetPeak(s.cmd.Process.Pid)
	before := s.mebibytes("VmRSS")
	do()
	return s.mebibytes("VmHWM") - before
}

// resetPeak makes a process's present memory its peak.
func resetPeak(pid int) { check(os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", pid), []byte("5"), 0)) }

// cpu returns the processor time that the server has used, which Linux counts in hundredths of a second.
func (s *server) cpu() time.Duration {
	fields := strings.Fields(string(must(os.ReadFile(s.proc("stat")))))
	return time.Duration(must(strconv.Atoi(fields[13]))+must(strconv.Atoi(fields[14]))) * 10 * time.Millisecond
}

// idleTarget is in MiB.
const idleTarget = 40

func (s *server) showIdle(when string) {
	before := s.cpu()
	time.Sleep(5 * time.Second)
	atMost("memory, "+when, s.mebibytes("VmRSS"), idleTarget, "MiB")
	show("of which not the binary's own pages", "%8.3f MiB", s.mebibytes("RssAnon"))
	atMost("CPU in the last 5 s", (s.cpu()-before).Seconds()*1000, 10, "ms")
}

func (b *bench) idle() {
	s := b.serve()
	defer s.stop()
	s.get("/tasks")
	time.Sleep(time.Second)
	s.showIdle("after a start and a sign-in")
}

func find(pattern, text string) string {
	found := regexp.MustCompile(pattern).FindString(text)
	if found == "" {
		check(fmt.Errorf("nothing matches %s in %.300s", pattern, text))
	}
	return found
}
