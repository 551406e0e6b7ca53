package python

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
)

// Program is one scorer's code with its workers.
type Program struct {
	runtime *Runtime
	code    string
	// slots has an entry for each worker that the program may run and is not using: an idle worker, or nil.
	slots chan *worker
	// timeouts counts the latest rows that all timed out. Once it reaches maxTimeouts it never falls.
	timeouts atomic.Int32
	// closing cancels the rows under way.
	closing context.Context
	cancel  context.CancelFunc
	closed  sync.Once
}

// NewProgram returns a Program for code. Its workers start when rows need them, and run no other program's code.
// The caller must close it.
func (r *Runtime) NewProgram(code string) *Program {
	p := &Program{runtime: r, code: code, slots: make(chan *worker, r.workers)}
	p.closing, p.cancel = context.WithCancel(context.Background())
	for range r.workers {
		p.slots <- nil
	}
	return p
}

// Run scores one row, whose values are strings and lists of strings. It is safe for concurrent use: callers queue,
// and the time limit starts only when a ready worker gets the row.
//
// [ErrStuck], [ErrUnavailable] and the context's error say nothing about the row. Any other error, usually a
// [*CodeError] or [ErrTimeout], belongs to this row alone. After Close, the error is [context.Canceled].
func (p *Program) Run(ctx context.Context, row map[string]any) (Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.closing, cancel)()

	var w *worker
	select {
	case w = <-p.slots:
	case <-ctx.Done():
		return Result{}, ctx.Err()
	}
	w = p.preferStarted(w)
	defer func() { p.slots <- w }()

	if err := p.runtime.turns.Acquire(ctx, 1); err != nil {
		return Result{}, err
	}
	defer p.runtime.turns.Release(1)
	if p.timeouts.Load() >= maxTimeouts {
		return Result{}, ErrStuck
	}

	used := w != nil
	w, result, err := p.score(ctx, w, row)
	_, faulted := errors.AsType[*CodeError](err)
	if errors.Is(err, errDied) || used && w == nil && faulted {
		// The worker was killed from outside, or lost to a fault that earlier rows may have set up, say by holding
		// on to memory. The row is blamed only for what it does to a new worker.
		w, result, err = p.score(ctx, nil, row)
	}
	if ctx.Err() == nil && p.record(errors.Is(err, ErrTimeout)) {
		return Result{}, ErrStuck
	}
	return result, err
}

// preferStarted swaps an empty slot for an idle worker, so that rows which come one at a time need only one.
func (p *Program) preferStarted(w *worker) *worker {
	for tries := len(p.slots); w == nil && tries > 0; tries-- {
		select {
		case w = <-p.slots:
			p.slots <- nil
		default:
		}
	}
	return w
}

// score runs row on w, or on a new worker if w is nil. It returns the worker if that can take another row.
func (p *Program) score(ctx context.Context, w *worker, row map[string]any) (*worker, Result, error) {
	if w == nil {
		var err error
		if w, _, err = p.runtime.load(ctx, p.code); err != nil {
			return nil, Result{}, err
		}
	}
	answer, err := w.ask(ctx, row, p.runtime.RowLimit)
	if err != nil {
		w.stop()
		return nil, Result{}, err
	}
	if answer.Spent {
		w.stop()
		w = nil
	}
	result, err := answer.result()
	return w, result, err
}

// record notes whether a row timed out, and reports whether that left the program stuck.
func (p *Program) record(timedOut bool) bool {
	if timedOut {
		return p.timeouts.Add(1) >= maxTimeouts
	}
	if count := p.timeouts.Load(); count < maxTimeouts {
		p.timeouts.CompareAndSwap(count, 0)
	}
	return false
}

// Close cancels the rows under way, and returns when every worker has ended. Later calls do nothing.
func (p *Program) Close() {
	p.closed.Do(func() {
		p.cancel()
		for range cap(p.slots) {
			if w := <-p.slots; w != nil {
				w.stop()
			}
		}
	})
}
