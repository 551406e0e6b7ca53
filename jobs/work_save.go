package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"maps"

	"assay/eval"
	"assay/eval/call"
)

// takeUsage moves what the unit's last calls cost into one side of its spending.
func (u *unit) takeUsage(into *eval.Usage) eval.Usage {
	usage := u.caller.TakeUsage()
	if usage.Calls > 0 {
		into.Add(usage)
		u.dirty, u.paid = true, true
	}
	return usage
}

// beforeWaiting stores what has been paid for before anything slow begins, and starts nothing once the run has stopped.
func (u *unit) beforeWaiting() error {
	if u.paid {
		if err := u.flush(); err != nil {
			return err
		}
	}
	u.caller.Release()
	select {
	case <-u.caller.Stop:
		return call.ErrStopped
	default:
		return nil
	}
}

// flush stores the unit, and only then frees its last call's slot. So the replies that a crash can lose
// never outnumber the calls allowed in flight.
func (u *unit) flush() error {
	defer u.caller.Release()
	if !u.dirty {
		return nil
	}
	if err := u.save(u.change); err != nil {
		err = storeError{err}
		u.stop(err)
		return err
	}
	u.change.NewOutput, u.change.Spent, u.dirty, u.paid = false, eval.Spending{}, false, false
	return nil
}

// memo stores the replies of a scorer that makes several calls.
type memo struct {
	unit   *unit
	scorer string
}

func (m memo) Get(step string) (json.RawMessage, bool) {
	reply, ok := m.unit.change.Result.Verdicts[m.scorer].Steps[step]
	return reply, ok
}

func (m memo) Put(step string, reply json.RawMessage) error {
	steps := map[string]json.RawMessage{}
	maps.Copy(steps, m.unit.change.Result.Verdicts[m.scorer].Steps)
	steps[step] = reply
	m.unit.takeUsage(&m.unit.change.Spent.Judge)
	m.unit.setVerdict(m.scorer, eval.Verdict{Steps: steps})
	return m.unit.flush()
}

// stops reports whether an error ends the run, rather than being the row's own.
func stops(ctx context.Context, err error) bool {
	if err == nil {
		return false
	}
	_, unsaved := errors.AsType[storeError](err)
	return unsaved || eval.Halts(err) || errors.Is(err, call.ErrStopped) || ctx.Err() != nil
}
