package run

import (
	"context"
	"encoding/json"
	"errors"
	"maps"

	"assay/eval"
	"assay/eval/call"
)

// takeUsage moves what the output's last calls cost into one side of its spending.
func (o *outputWork) takeUsage(into *eval.Usage) eval.Usage {
	usage := o.caller.TakeUsage()
	if usage.Calls > 0 {
		into.Add(usage)
		o.dirty, o.paid = true, true
	}
	return usage
}

// saveBeforeCall stores what has been paid for before anything slow begins, and starts nothing once the run has stopped.
func (o *outputWork) saveBeforeCall() error {
	if o.paid {
		if err := o.flush(); err != nil {
			return err
		}
	}
	o.caller.Release()
	select {
	case <-o.caller.Stop:
		return call.ErrStopped
	default:
		return nil
	}
}

// flush stores the output, and only then frees its last call's slot. So the replies that a crash can lose
// never outnumber the calls allowed in flight.
func (o *outputWork) flush() error {
	defer o.caller.Release()
	if !o.dirty {
		return nil
	}
	if err := o.save(o.change); err != nil {
		err = storeError{err}
		o.stop(err)
		return err
	}
	o.change.NewOutput, o.change.Spent, o.dirty, o.paid = false, eval.Spending{}, false, false
	o.change.Reopened, o.change.Replaced = false, false
	clear(o.change.Reused[:])
	return nil
}

// memo stores the replies of a scorer that makes several calls.
type memo struct {
	outputWork *outputWork
	scorer     string
}

func (m memo) Get(step string) (json.RawMessage, bool) {
	reply, ok := m.outputWork.change.Result.Verdicts[m.scorer].Steps[step]
	return reply, ok
}

func (m memo) Put(step string, reply json.RawMessage) error {
	steps := map[string]json.RawMessage{}
	maps.Copy(steps, m.outputWork.change.Result.Verdicts[m.scorer].Steps)
	steps[step] = reply
	m.outputWork.takeUsage(&m.outputWork.change.Spent.Judge)
	m.outputWork.setVerdict(m.scorer, eval.Verdict{Steps: steps})
	return m.outputWork.flush()
}

// endsRun reports whether an error ends the run, rather than being the row's own.
func endsRun(ctx context.Context, err error) bool {
	if err == nil {
		return false
	}
	_, unsaved := errors.AsType[storeError](err)
	return unsaved || eval.Halts(err) || errors.Is(err, call.ErrStopped) || ctx.Err() != nil
}
