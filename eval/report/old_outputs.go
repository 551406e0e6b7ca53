package report

import (
	"fmt"
	"slices"

	"assay/eval"
)

// addOldOutputs says how many of a continued task's outputs were made before its latest run.
// A re-score has a note of its own, which covers every output.
func (s *Summary) addOldOutputs(task eval.Task) {
	if task.Kept.Outputs == 0 || task.SourceID != 0 {
		return
	}
	s.OldOutputs = task.Kept.Outputs
	s.Notes = append(slices.Clone(s.Notes), fmt.Sprintf(
		"This task started on %s and was continued later. Old outputs, kept from its earlier runs: %s of %s.",
		task.StartedAt.UTC().Format("2 Jan 2006, 15:04 UTC"), eval.FormatCount(s.OldOutputs), eval.FormatCount(s.Progress.Total)))
}
