package grid

import (
	"cmp"
	"slices"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/score"
)

// Condition is one part of a filter, in words.
type Condition struct {
	Label string
	// Without is the filter less this part.
	Without Filter
}

var (
	scoreLabels   = map[ScoreTest]string{Scored: "Scored on ", Passed: "Passes ", Failed: "Fails ", Low: "Low score on "}
	versusLabels  = map[report.Standing]string{report.Better: "Better than", report.Same: "Same as", report.Worse: "Worse than"}
	remarkLabels  = map[report.Remark]string{report.Note: "Has a note", report.Correction: "Has a corrected answer"}
	agreementTail = map[Agreement]string{OnPairwise: " on the better output", OnRating: " on good or bad"}
)

// Conditions puts a checked filter into words. The variant, the metric, the search and the order are left out.
func (f Filter) Conditions(task *eval.Frozen) []Condition {
	var list []Condition
	query, metric := f.Query(), cmp.Or(f.Metric, task.Primary)
	add := func(label string, keys ...string) {
		if slices.ContainsFunc(keys, query.Has) {
			rest := f.Query()
			for _, key := range keys {
				rest.Del(key)
			}
			without, _ := Parse(rest) // it reads what Query wrote
			list = append(list, Condition{label, without})
		}
	}
	add(map[ReviewState]string{
		Unreviewed: "Unreviewed", NotByMe: "Not reviewed by me", Reviewed: "Reviewed", PeopleScored: "People scored " + metric,
	}[f.Review], "review")
	if f.Bin != nil {
		scale := report.NewScale(task.Metrics[f.MetricIn(task)])
		add(metric+": "+scale.Bins()[*f.Bin].Label, "bin")
	}
	add(scoreLabels[f.Score]+metric, "score")
	add(map[ErrorKind]string{
		AnyError: "Any error", AppError: "Application error", MetricError: "Error on " + metric,
	}[f.Errors], "errors")
	add("One error message", "message")
	add(f.Diagnosis.Label().String(), "diagnosis")
	add("Failed in "+string(f.Stage), "stage")
	add("Variants differ", "differ")
	add(versusLabels[f.Versus]+" the baseline on "+metric, "versus")
	add("Pairwise "+f.Outcome.String(), "outcome")
	add("Verdict changed with the order", "flipped")
	add("Same text as the baseline", "identical")
	add(f.agreementLabel(task), "agreement", "people", "judge", "disagree")
	add("Rated "+string(f.Rating), "rating")
	if f.Best != nil {
		add("Best: "+report.BestName(task, *f.Best), "best")
	}
	add("Tag: "+f.Tag, "tag")
	add(remarkLabels[f.Has], "has")
	if value := (report.Group{Value: f.Value}).Label(); f.Others {
		add(f.Column+": the rarer values", "column", "value", "others")
	} else if f.Column != "" {
		add(f.Column+": "+value, "column", "value")
	}
	return list
}

func (f Filter) agreementLabel(task *eval.Frozen) string {
	if f.People == nil && f.Judge == nil {
		return "People disagree with the judge" + agreementTail[f.Agreement]
	}
	name := func(category *int) string {
		if category == nil {
			return "any"
		}
		return f.categories(task)[*category]
	}
	return "People: " + name(f.People) + "; judge: " + name(f.Judge)
}

// Offers lists the conditions that suit a task, in groups. Each is a filter of that one condition.
func Offers(task *eval.Frozen, metric int) [][]Filter {
	scored, compared := metric >= 0, len(task.Variants) > 1
	people := []Filter{
		{Review: Unreviewed}, {Review: NotByMe}, {Review: Reviewed}, {Rating: eval.Good}, {Rating: eval.Bad},
		{Has: report.Note}, {Has: report.Correction},
	}
	machine := []Filter{{Errors: AnyError}}
	var comparison, diagnoses []Filter
	if scored || task.Judge != nil {
		people = append(people, Filter{Disagree: true})
	}
	if scored {
		machine = append(machine, Filter{Score: Low})
	}
	if scored && task.Metrics[metric].Pass != nil {
		machine = append(machine, Filter{Score: Passed})
	}
	if compared {
		comparison = append(comparison, Filter{Differ: true})
	}
	if compared && scored {
		comparison = append(comparison, Filter{Versus: report.Worse}, Filter{Versus: report.Better})
	}
	if task.Judge != nil {
		comparison = append(comparison,
			Filter{Outcome: eval.Win}, Filter{Outcome: eval.Tie}, Filter{Outcome: eval.Loss}, Filter{Flipped: true})
	}
	for _, kind := range score.KindsIn(task) {
		for _, diagnosis := range kind.Diagnoses.List {
			diagnoses = append(diagnoses, Filter{Diagnosis: diagnosis})
		}
	}
	return slices.DeleteFunc([][]Filter{people, machine, comparison, diagnoses}, func(group []Filter) bool { return group == nil })
}

// And returns the filter with the fields that other sets in place of its own.
func (f Filter) And(other Filter) Filter {
	query := f.Query()
	if other.Column != "" {
		query.Del("value")
		query.Del("others")
	}
	for key, values := range other.Query() {
		query[key] = values
	}
	both, _ := Parse(query) // it reads what Query wrote
	return both
}

// Cleared returns the filter that picks every row, and shows and orders them as f does.
func (f Filter) Cleared() Filter {
	return Filter{Metric: f.Metric, Sort: f.Sort, Raw: f.Raw, Differences: f.Differences}
}
