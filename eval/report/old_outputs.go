package report

import (
	"time"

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
		moment(task.StartedAt.UTC()), text.Count(s.OldOutputs), text.Count(s.Progress.Total)))
}

// moment reads like "2 Jan 2006, 15:04 UTC". Its third argument, the month's number, is there for other languages.
func moment(t time.Time) text.Message {
	return text.New("%[1]d %[2]s %[4]d, %[5]s UTC", t.Day(), t.Format("Jan"), int(t.Month()), t.Year(), t.Format("15:04"))
}
