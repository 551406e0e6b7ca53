package jobs

import (
	"sync"
	"time"

	"assay/eval"
)

// pace estimates the time left from a run's progress so far.
type pace struct {
	mu       sync.Mutex
	began    time.Time
	doneThen int
}

func (p *pace) begin(progress eval.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.began, p.doneThen = time.Now(), progress.Done
}

func (p *pace) left(progress eval.Progress) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	done, elapsed := progress.Done-p.doneThen, time.Since(p.began)
	if p.began.IsZero() || done < 3 || elapsed < time.Second {
		return 0
	}
	return time.Duration(float64(elapsed) / float64(done) * float64(progress.Total-progress.Done))
}
