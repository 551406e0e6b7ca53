package jobs

import (
	"strings"

	"assay/eval"
)

// withWorkAffected adds to a change how much of the work left it reaches, and which of that work keeps a value of its own.
func (l workLeft) withWorkAffected(frozen *eval.Frozen, change eval.Change) eval.Change {
	change.Left, change.Total = l.count(frozen, change.Part)
	if change.Kind != eval.PartModel {
		return change
	}
	for _, caller := range callersOf(frozen) {
		if caller.model != change.Name {
			continue
		}
		if left, _ := l.count(frozen, caller.part); left == 0 {
			continue
		}
		for i, setting := range change.Settings {
			if setsParameter(caller.params, strings.TrimPrefix(setting.Name, "params.")) {
				change.Settings[i].OverriddenBy = append(setting.OverriddenBy, caller.part)
			}
		}
	}
	return change
}

// caller is an application or a judge, with the parameters that it lays over its model's.
type caller struct {
	part   eval.Part
	model  string
	params eval.Params
}

func callersOf(frozen *eval.Frozen) (callers []caller) {
	for _, v := range frozen.Variants {
		callers = append(callers, caller{eval.Part{Kind: eval.PartApp, Name: v.Name}, v.App.Model, v.App.Params})
	}
	for _, s := range frozen.Scorers {
		callers = append(callers, caller{eval.Part{Kind: eval.PartScorer, Name: s.Name}, s.Model, s.Params})
	}
	if j := frozen.Judge; j != nil {
		callers = append(callers, caller{eval.Part{Kind: eval.PartScorer, Name: eval.NamePairwise}, j.Model, j.Params})
	}
	return callers
}

// setsParameter counts the token limit's two names as one, as a call does.
func setsParameter(params eval.Params, name string) bool {
	oneName := strings.NewReplacer("max_completion_tokens", "max_tokens").Replace
	for own := range params {
		if oneName(own) == oneName(name) {
			return true
		}
	}
	return false
}
