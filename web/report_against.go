package web

import (
	"errors"
	"slices"

	"assay/eval/report"
	"assay/eval/text"
	"assay/store"
	reportview "assay/views/report"
)

func (s *Server) pinTask(r *request) error {
	state, err := s.taskState(r)
	if err != nil {
		return r.redirectIfDeleted(err)
	}
	done := text.New("“%s” is now its application's reference. The reports of later tasks open with the verdict against it.", state.Name)
	return r.redirectAfterAction(r.workspace.Pin(r.ctx, state.ID), state.Task, done, r.cameFrom())
}

func (s *Server) unpinTask(r *request) error {
	state, err := s.taskState(r)
	if err != nil {
		return r.redirectIfDeleted(err)
	}
	done := text.New("“%s” is no longer a reference.", state.Name)
	return r.redirectAfterAction(r.workspace.Unpin(r.ctx, state.ID), state.Task, done, r.cameFrom())
}

// reportedWorseRows is how many of the rows that got worse a report shows.
const reportedWorseRows = 3

// earlierOf returns what a report shows of the task that it is compared with. It is nil if the two have not been paired.
func earlierOf(r *request, later *store.Results, against *report.Against) (*reportview.Earlier, error) {
	if against == nil || against.RowCounts == nil || later.Task().Against == nil {
		return nil, nil
	}
	results, err := r.workspace.EarlierResults(r.ctx, *later.Task().Against)
	if err != nil {
		return nil, err
	}
	earlier := &reportview.Earlier{}
	earlier.Task, earlier.Variant, earlier.File = results.Task(), against.ShownVariants[0], against.File
	if err := results.SealBlindScores(r.ctx, r.user.ID); err != nil || len(against.Worst) == 0 {
		return earlier, err
	}
	hiddenBefore, errBefore := results.WithheldRows(r.ctx, r.user.ID)
	hiddenAfter, errAfter := later.WithheldRows(r.ctx, r.user.ID)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return nil, err
	}
	worst := slices.DeleteFunc(slices.Clone(against.Worst), func(c report.Change) bool {
		return hiddenBefore[c.BeforePosition] || hiddenAfter[c.AfterPosition]
	})
	earlier.Worst, err = changedRows(r.ctx, comparedResults{results, earlier.Variant}, comparedResults{later, against.ShownVariants[1]},
		against.Shown.Primary, worst[:min(len(worst), reportedWorseRows)])
	return earlier, err
}
