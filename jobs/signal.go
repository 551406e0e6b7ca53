package jobs

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

// signal wakes one goroutine. It has room for one value, so the signals sent while that is busy count as one.
type signal chan struct{}

func (s signal) send() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// each runs work after each signal, and again a little later if it fails, until ctx ends.
func (s signal) each(ctx context.Context, log *slog.Logger, action string, work func(context.Context) error) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s:
		}
		if err := work(ctx); err != nil && ctx.Err() == nil {
			log.Error(action, "error", err)
			time.AfterFunc(retryDelay, s.send)
		}
	}
}

// broadcast wakes every goroutine that waits on it. Its zero value is ready to use.
type broadcast struct {
	mu   sync.Mutex
	sent chan struct{}
}

// next returns a channel that the next send closes. Take it before reading the state that is waited for.
func (b *broadcast) next() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.sent == nil {
		b.sent = make(chan struct{})
	}
	return b.sent
}

func (b *broadcast) send() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.sent != nil {
		close(b.sent)
		b.sent = nil
	}
}
