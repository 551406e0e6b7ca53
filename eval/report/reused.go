package report

import (
	"assay/eval"
	"assay/eval/text"
)

// Reused says how many outputs and verdicts came from an earlier task, which paid for them.
type Reused struct {
	eval.ReusedFrom
	// Against is set where verdicts were also kept from a second task, with which this one is compared.
	Against *eval.ReusedFrom `json:"against,omitempty"`
}

func (s *Summary) addReused(task eval.Task) {
	reused, kept := task.Reused[eval.FromReused], task.Reused[eval.FromAgainst]
	if reused.Task == kept.Task {
		reused.Verdicts, kept = reused.Verdicts+kept.Verdicts, eval.ReusedFrom{}
	}
	verdicts := text.Plural(reused.Verdicts, "%d verdict", "%d verdicts")
	switch {
	case reused.Task == "":
	case task.SourceID == 0:
		s.addNote(text.Plural(task.Progress.Total, "Reused from the task “%[2]s”, which paid for them: %[3]d of %[1]d output, and %[4]s.",
			"Reused from the task “%[2]s”, which paid for them: %[3]d of %[1]d outputs, and %[4]s.",
			reused.Task, text.Count(reused.Outputs), verdicts))
	case reused.Verdicts > 0: // a re-score has a note on its outputs already
		s.addNote(text.New("Reused from the task “%s”, whose scorers were the same: %s.", reused.Task, verdicts))
	}
	if reused.Task != "" {
		s.Reused = &Reused{ReusedFrom: reused}
	}
	if kept.Verdicts == 0 {
		return
	}
	s.addNote(text.Plural(kept.Verdicts, "%d verdict is kept from “%s”, where the judge was asked exactly the same.",
		"%d verdicts are kept from “%s”, where the judge was asked exactly the same.", kept.Task))
	if s.Reused == nil {
		s.Reused = &Reused{ReusedFrom: kept}
	} else {
		s.Reused.Against = &kept
	}
}
