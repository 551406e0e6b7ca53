package python

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const endless = `while True: pass`

// idleWorkers returns the workers of a program that has no row under way.
func idleWorkers(p *Program) (workers []*worker) {
	for range cap(p.slots) {
		w := <-p.slots
		if w != nil {
			workers = append(workers, w)
		}
		p.slots <- w
	}
	return workers
}

func TestConcurrentRowsGetTheirOwnScores(t *testing.T) {
	r := patientRuntime()
	var group sync.WaitGroup
	for factor := range 3 {
		p := newProgram(t, r, fmt.Sprintf(`def score(row): return int(row["output"]) * %d`, factor))
		for i := range 300 {
			group.Go(func() { wantScore(t, p, output(strconv.Itoa(i)), Result{Score: float64(i * factor)}) })
		}
	}
	group.Wait()
}

func TestQueueingDoesNotCountTowardsTheLimit(t *testing.T) {
	r := patientRuntime()
	r.workers, r.RowLimit = 1, 2*time.Second
	p := newProgram(t, r, "import time\ndef score(row): return time.sleep(0.01) or 1")
	var group sync.WaitGroup
	for range 220 {
		group.Go(func() { wantScore(t, p, nil, Result{Score: 1}) })
	}
	group.Wait()
}

func TestTimeouts(t *testing.T) {
	r := patientRuntime()
	p := newProgram(t, r, obedient)
	timeOut := func(body string, want error) {
		t.Helper()
		r.RowLimit = 20 * time.Millisecond
		if _, err := p.Run(t.Context(), output(body)); !errors.Is(err, want) {
			t.Fatalf("%s: got %v; want %v", body, err, want)
		}
		r.RowLimit = time.Minute
	}

	timeOut(`import time; time.sleep(1000)`, ErrTimeout)
	wantScore(t, p, output(`return 1`), Result{Score: 1})
	timeOut(`import re; re.match("(a+)+$", "a" * 99 + "b")`, ErrTimeout)
	for range 8 {
		timeOut(endless, ErrTimeout)
	}
	timeOut(endless, ErrStuck)
	if _, err := p.Run(t.Context(), output(`return 1`)); !errors.Is(err, ErrStuck) {
		t.Errorf("a stuck program gave %v", err)
	}
}

func TestUncheckedCodeFailsEachRow(t *testing.T) {
	p := newProgram(t, patientRuntime(), "\ndef score(row)")
	for range 2 {
		_, err := p.Run(t.Context(), nil)
		wantFault(t, err, 2, "SyntaxError")
	}
}

func TestCancellingEndsTheRow(t *testing.T) {
	p := newProgram(t, patientRuntime(), obedient)
	wantScore(t, p, output(`return 1`), Result{Score: 1})
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := p.Run(ctx, output(endless)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v; want the context's error", err)
	}
	wantScore(t, p, output(`return 1`), Result{Score: 1})
}

func TestCloseEndsRowsAndWorkers(t *testing.T) {
	p := newProgram(t, patientRuntime(), obedient)
	for range 5 {
		wantScore(t, p, output(`return 1`), Result{Score: 1})
	}
	workers := idleWorkers(p)
	if len(workers) != 1 {
		t.Fatalf("rows that came one at a time started %d workers", len(workers))
	}

	var group sync.WaitGroup
	run := func() {
		if _, err := p.Run(t.Context(), output(endless)); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v; want context.Canceled", err)
		}
	}
	for range 20 {
		group.Go(run)
	}
	time.AfterFunc(50*time.Millisecond, p.Close)
	group.Wait()
	p.Close()
	run()
	if workers[0].cmd.ProcessState == nil {
		t.Error("Close left a worker running")
	}
}

func TestKilledWorkerIsReplaced(t *testing.T) {
	p := newProgram(t, patientRuntime(), obedient)
	wantScore(t, p, output(`return 1`), Result{Score: 1})
	idleWorkers(p)[0].kill()
	wantScore(t, p, output(`return 2`), Result{Score: 2})
}

// BenchmarkTenThousandRows includes start-up, and with a cold cache the compiling of the interpreter too.
func BenchmarkTenThousandRows(b *testing.B) {
	const rows = 10_000
	const code = `import json, re
NUMBER = re.compile(r"\d+")
def score(row):
    return row["reference"] in NUMBER.findall(json.loads(row["output"])["answer"])`
	row := map[string]any{"reference": "30", "output": `{"answer": "You can return an item within 30 days."}`}
	if err := NewRuntime(cacheDir).Check(b.Context(), code); err != nil {
		b.Fatal(err)
	}

	for name, dir := range map[string]func() string{"cold": b.TempDir, "warm": func() string { return cacheDir }} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				p := NewRuntime(dir()).NewProgram(code)
				var started atomic.Int32
				var group sync.WaitGroup
				for range 64 {
					group.Go(func() {
						for started.Add(1) <= rows {
							if result, err := p.Run(b.Context(), row); err != nil || result.Score != 1 {
								b.Errorf("got %v, %v", result, err)
								return
							}
						}
					})
				}
				group.Wait()
				p.Close()
			}
			b.ReportMetric(float64(b.N*rows)/b.Elapsed().Seconds(), "rows/s")
		})
	}
}
