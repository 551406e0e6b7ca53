package report

import (
	"slices"

	"assay/eval"
	"assay/views"
)

// guideFor picks the guide whose job is most like a task's.
func guideFor(task eval.Task) string {
	f := task.Frozen
	if f == nil || task.Status == eval.Failed {
		return views.Troubleshooting
	}
	has := func(kind eval.ScorerKind) bool {
		return slices.ContainsFunc(f.Scorers, func(scorer eval.Scorer) bool { return scorer.Kind == kind })
	}
	switch {
	case has(eval.ScorerRAG), has(eval.ScorerRetrieval):
		return views.GuideRAG
	case has(eval.ScorerTools):
		return views.GuideAgent
	case f.Roles.Conversation != "":
		return views.GuideChatbot
	case len(f.Variants) > 1:
		return views.GuideCompare
	}
	return views.GuideFirst + "#read-the-report"
}
