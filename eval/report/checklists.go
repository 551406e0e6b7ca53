package report

import (
	"assay/eval"
	"assay/eval/text"
)

// noteEmptyChecklists says how many rows a checklist judge left out, since an empty cell may be an oversight.
func (s *Summary) noteEmptyChecklists(f *eval.Frozen) {
	for _, scorer := range f.Scorers {
		empty := 0
		for _, variant := range s.Variants {
			empty = max(empty, variant.Metrics[scorer.Name].Skipped)
		}
		if scorer.Checklist != "" && empty > 0 {
			s.addNote(text.Plural(empty, "%d row has an empty checklist, so %s leaves it out.",
				"%d rows have an empty checklist, so %s leaves them out.", eval.MetricLabel(scorer.Name)))
		}
	}
}
