package run

import (
	"context"
	"slices"

	"assay/eval/call"
	"assay/store"
)

// person is a user in a workspace.
type person struct{ workspaceID, userID int64 }

// followTrial returns the context for a trial's calls. TrialWaits tells of them until end is called.
func (rn *Runner) followTrial(ctx context.Context, w store.Workspace, userID int64) (_ context.Context, end func()) {
	waits := &call.Waits{}
	rn.trials.Store(waits, person{w.ID, userID})
	return call.WithWaits(ctx, waits), func() { rn.trials.Delete(waits) }
}

// TrialWaits says what holds up the trials that a user has in progress.
func (rn *Runner) TrialWaits(w store.Workspace, userID int64) (found []call.Wait) {
	for waits, who := range rn.trials.Range {
		if who != (person{w.ID, userID}) {
			continue
		}
		for _, wait := range waits.(*call.Waits).Current() {
			if !slices.Contains(found, wait) {
				found = append(found, wait)
			}
		}
	}
	return found
}
