package store

import (
	"cmp"
	"database/sql/driver"
	"fmt"

	"assay/eval"
)

// Change is the new state of one result.
type Change struct {
	Position, Variant, Repeat int
	Result                    eval.Result
	// NewOutput says that Result.Output is not stored yet.
	NewOutput bool
	// Reopened says that the stored result is done and has errors, which this change clears.
	Reopened bool
	// Replaced says that the stored result is done and has no error, and that this change takes some or all of it away.
	Replaced bool
	// HeldReply is a reply to keep until it can be made an output. WasHeld says that one may be stored already.
	HeldReply []byte
	WasHeld   bool
	// Spent is what the calls since the last change cost.
	Spent eval.Spending
	// Reused counts, by origin, what has been taken over since the last change.
	Reused [eval.Origins]eval.Reused
}

// Save stores changes, all or none, and returns once they are on disk. Concurrent saves share a commit.
// It takes no context: a reply that has been paid for is stored even if the task is being stopped.
func (r *Results) Save(changes ...Change) error {
	request := &saveRequest{taskID: r.task.ID, saved: make(chan error, 1)}
	for _, c := range changes {
		if err := r.encode(request, c); err != nil {
			return fmt.Errorf("encode a result: %w", err)
		}
	}
	return r.db.saver.save(request)
}

// Charge adds to the baseline's spending what was paid for no single row.
func (r *Results) Charge(usage eval.Usage) error {
	request := &saveRequest{taskID: r.task.ID, saved: make(chan error, 1)}
	request.spent[0].App = usage
	return r.db.saver.save(request)
}

// encode does a change's work in the caller's goroutine, so that the one writer has only statements to run.
func (r *Results) encode(request *saveRequest, c Change) error {
	id := resultID(r.task.ID, c.Repeat, c.Position, c.Variant)
	measure := c.Result.Measure(r.frozen, c.Variant)
	request.count(c, measure)
	for origin, reused := range c.Reused {
		request.countReused(eval.ReuseOrigin(origin), reused)
	}
	if c.HeldReply != nil {
		request.add(putHeldReply, id, c.HeldReply)
	} else if c.WasHeld && c.NewOutput {
		request.add(deleteHeldReply, id)
	}
	out := c.Result.Output
	if out == nil {
		request.add(deleteOutput, id)
		request.add(deleteVerdicts, id)
		request.add(deleteMeasure, id)
		return nil
	}
	if c.NewOutput {
		usage, usageErr := jsonIf(out.Usage != eval.Usage{}, out.Usage)
		passages, passagesErr := asJSON{out.Passages}.Value()
		sources, sourcesErr := jsonIf(len(out.Sources) > 0, out.Sources)
		calls, callsErr := jsonIf(len(out.ToolCalls) > 0, out.ToolCalls)
		if calls == nil && out.HasCallsPath {
			calls = "[]"
		}
		if err := cmp.Or(usageErr, passagesErr, sourcesErr, callsErr); err != nil {
			return err
		}
		request.add(putOutput, id, out.Error, out.Latency.Microseconds(), out.FirstToken.Microseconds(), usage,
			out.Text, passages, out.Reasoning, sources, calls)
	}
	if len(c.Result.Verdicts) > 0 || c.Reopened || c.Replaced {
		verdicts, err := asJSON{c.Result.Verdicts}.Value()
		if err != nil {
			return err
		}
		request.add(putVerdicts, id, cmp.Or(verdicts, driver.Value("{}")))
	}
	request.add(putMeasure, id, int64(measure.Flags), pack(measure))
	return nil
}

// jsonIf returns a value as JSON if it is present, and otherwise NULL.
func jsonIf[T any](present bool, value T) (driver.Value, error) {
	if !present {
		return nil, nil
	}
	return asJSON{value}.Value()
}

func (s *saveRequest) count(c Change, measure eval.Measure) {
	s.positions = append(s.positions, c.Position)
	if c.Reopened {
		s.progress.Done--
		s.progress.Errors--
	}
	if c.Replaced {
		s.progress.Done--
	}
	if measure.Is(eval.Done) {
		s.progress.Done++
		if measure.Is(eval.HasError) {
			s.progress.Errors++
		}
	}
	s.spent[c.Variant].App.Add(c.Spent.App)
	s.spent[c.Variant].Judge.Add(c.Spent.Judge)
}
