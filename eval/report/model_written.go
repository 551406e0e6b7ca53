package report

import (
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// ModelWritten reports whether a model wrote the task's questions. A format that leaves out the Notes must still
// show eval.ModelWrittenNote.
func (s *Summary) ModelWritten() bool {
	return slices.ContainsFunc(s.Notes, func(note text.Public) bool { return note.String() == eval.ModelWrittenNote.String() })
}
