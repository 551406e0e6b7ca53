package run

import (
	"context"
	"errors"
	"slices"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
)

var errCheckAtCap = text.Errorf("The task and its checks have reached the task's cap.")

// stopAtCap lets a try that has a cap start no more calls once it is reached. It reads the spending each time, since
// the checks of the task's other judges may be adding to it.
func (t *judgeTry) stopAtCap(ctx context.Context, results *store.Results) error {
	if t.Cap == (eval.Cap{}) {
		return nil
	}
	spent, err := results.SpentWithChecks(context.WithoutCancel(ctx))
	if err != nil {
		return storeError{err}
	}
	if !CapReached(t.Cap, spent).IsZero() {
		t.stop(errCheckAtCap)
	}
	return nil
}

// unlessComplete returns why a try stopped, or nil if that was its cap and it has every verdict all the same.
func (t *judgeTry) unlessComplete(ctx context.Context, cause error) error {
	if !errors.Is(cause, errCheckAtCap) {
		return cause
	}
	results, err := t.runner.db.In(t.WorkspaceID).TaskResults(ctx, t.TaskID)
	if err != nil {
		return err
	}
	stored, err := results.TriedVerdicts(ctx, t.Fingerprint)
	if err != nil || slices.ContainsFunc(t.Outputs, func(key eval.OutputKey) bool { return !stored[key].Settled() }) {
		return cause
	}
	return nil
}
