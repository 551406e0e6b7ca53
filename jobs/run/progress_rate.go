package run

import (
	"sync"
	"time"

	"assay/eval"
)

// progressRate estimates the time left from a run's progress so far.
type progressRate struct {
	mu          sync.Mutex
	began       time.Time
	doneAtStart int
}

func (p *progressRate) begin(progress eval.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.began, p.doneAtStart = time.Now(), progress.Done
}

func (p *progressRate) left(progress eval.Progress) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	done, elapsed := progress.Done-p.doneAtStart, time.Since(p.began)
	if p.began.IsZero() || done < 3 || elapsed < time.Second {
		return 0
	}
	return time.Duration(float64(elapsed) / float64(done) * float64(progress.Total-progress.Done))
}
