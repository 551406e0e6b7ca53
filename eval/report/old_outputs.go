package report

import (
	"assay/eval"
	"assay/eval/text"
)

// addOldOutputs says how many of a continued task's outputs were made before its latest run.
// A re-score has a note of its own, which covers every output.
func (s *Summary) addOldOutputs(task eval.Task) {
	if task.Kept.Outputs == 0 || task.SourceID != 0 {
		return
	}
	s.OldOutputs = task.Kept.Outputs
	s.addNote(text.New("This task started on %s and was continued later. Old outputs, kept from its earlier runs: %d of %d.",
		text.Moment(task.StartedAt), text.Count(s.OldOutputs), text.Count(s.Progress.Total)))
}
