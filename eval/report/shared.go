package report

import (
	"slices"

	"assay/eval"
	"assay/eval/stats"
	"assay/eval/text"
)

// Shared returns a copy of a task's summary whose sentences, findings and settings say only what a read-only link shows.
// With blind, they say nothing of people's scores either. The tables are picked by table.Shared.
func (s *Summary) Shared(task eval.Task, shown eval.Shown, blind bool) *Summary {
	shared := *s.WithoutFindings()
	shared.FindingsWithheld = false
	if shown.Findings {
		for v := range shared.Variants {
			shared.Variants[v] = s.Variants[v]
		}
	}
	if !shown.Errors {
		shared.Cause = text.Public{}
	}
	if !shown.Prompts {
		shared.dropSettings(task)
	}
	shared.shareTrust(shown, blind)
	return &shared
}

// dropSettings also takes out the task's own notes, since the note of a change quotes the settings that changed.
func (s *Summary) dropSettings(task eval.Task) {
	s.Configuration = nil
	if s.Against != nil {
		s.Against = new(*s.Against)
		s.Against.Changes, s.Against.Documents = nil, eval.DocumentChanges{}
	}
	own := slices.DeleteFunc(slices.Clone(task.Frozen.Notes), func(note text.Message) bool {
		return note.String() == eval.ModelWrittenNote.String()
	})
	s.Notes = slices.DeleteFunc(slices.Clone(s.Notes), func(note text.Public) bool { return slices.Contains(own, note.Message) })
	if task.SourceID != 0 || task.SourceDeleted {
		s.addNote(text.New("The outputs are copied from an earlier task."))
	}
	if len(own) > 0 {
		s.addNote(text.Plural(len(own), "This link leaves out %d note on the task's settings.",
			"This link leaves out %d notes on the task's settings."))
	}
}

// shareTrust words each judge's line again. A judge that is unreliable stays so, even if the reason cannot be given.
func (s *Summary) shareTrust(shown eval.Shown, blind bool) {
	all := s.Trust
	s.Trust, s.Verdict.Warnings = nil, slices.Clone(s.Verdict.Warnings)
	for _, whole := range all {
		var check *JudgeCheck
		if found, ok := s.JudgeChecks[whole.Metric]; ok {
			if check = &found; !shown.Errors && !found.Cause.IsZero() {
				check.Cause = public(text.New("This link does not show why."))
			}
		}
		var people stats.Confusion
		if !blind {
			people = s.confusion(whole.Metric)
		}
		trust := NewTrust(whole.Metric, check, people)
		if whole.failedBefore {
			trust = trust.withEarlierFailure()
		}
		switch {
		case trust.Level == whole.Level:
		case whole.Level == Unreliable:
			trust.Level, trust.Line = Unreliable, public(text.New(
				"Do not rely on %s: its judge agrees with people not clearly better than chance.", eval.MetricLabel(whole.Metric)))
		default:
			trust.Line = public(text.New("How the judge of %s agrees with people is shown after the blind review.", eval.MetricLabel(whole.Metric)))
		}
		if i := slices.Index(s.Verdict.Warnings, whole.Line); i >= 0 {
			s.Verdict.Warnings[i] = trust.Line
		}
		s.Trust = append(s.Trust, trust)
	}
	if s.Against != nil {
		s.Against = new(*s.Against)
		s.Against.Verdict.Warnings = s.Verdict.Warnings
	}
}
