package grid

import (
	"cmp"
	"slices"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/score"
	"assay/eval/text"
)

// Condition is one part of a filter, in words.
type Condition struct {
	Label text.Message
	// Without is the filter less this part.
	Without Filter
}

// Conditions puts a checked filter into words. The variant, the metric, the search and the order are left out.
func (f Filter) Conditions(task *eval.Frozen) []Condition {
	var list []Condition
	query, metric := f.Query(), eval.MetricLabel(cmp.Or(f.Metric, task.Primary))
	add := func(label text.Message, keys ...string) {
		if slices.ContainsFunc(keys, query.Has) {
			rest := f.Query()
			for _, key := range keys {
				rest.Del(key)
			}
			without, _ := Parse(rest) // it reads what Query wrote
			list = append(list, Condition{label, without})
		}
	}
	add(map[ReviewState]text.Message{
		Unreviewed: text.New("Unreviewed"), NotByMe: text.New("Not reviewed by me"),
		Reviewed: text.New("Reviewed"), PeopleScored: text.New("People scored %s", metric),
	}[f.Review], "review")
	if f.Bin != nil {
		scale := report.NewScale(task.RowMetrics()[f.MetricIn(task)])
		add(text.New("%s: %s", metric, scale.Bins()[*f.Bin].Label), "bin")
	}
	add(map[ScoreTest]text.Message{
		Scored: text.New("Scored on %s", metric), Passed: text.New("Passes %s", metric),
		Failed: text.New("Fails %s", metric), Low: text.New("Low score on %s", metric),
	}[f.Score], "score")
	add(map[ErrorKind]text.Message{
		AnyError: text.New("Any error"), AppError: text.New("Application error"), MetricError: text.New("Error on %s", metric),
	}[f.Errors], "errors")
	add(map[Stability]text.Message{
		Unstable: text.New("Unstable on %s", metric), AlwaysPassed: text.New("Passes %s every time", metric),
	}[f.Stability], "stability")
	add(text.New("Repeats differ in their text"), "varies")
	add(text.New("One error message"), "message")
	add(f.Diagnosis.Label(), "diagnosis")
	add(stageLabels[f.Stage], "stage")
	add(text.New("Variants differ"), "differ")
	add(map[report.Standing]text.Message{
		report.Better: text.New("Better than the baseline on %s", metric),
		report.Same:   text.New("Same as the baseline on %s", metric),
		report.Worse:  text.New("Worse than the baseline on %s", metric),
	}[f.Versus], "versus")
	add(outcomeLabels[f.Outcome], "outcome")
	add(text.New("Verdict changed with the order"), "flipped")
	add(text.New("Same text as the baseline"), "identical")
	add(f.agreementLabel(task), "agreement", "people", "judge", "disagree")
	add(ratingLabels[f.Rating], "rating")
	if f.Best != nil {
		add(text.New("Best: %s", task.BestLabel(*f.Best)), "best")
	}
	add(text.New("Tag: %s", f.Tag), "tag")
	add(remarkLabels[f.Has], "has")
	add(report.SliceLabel(task, f.MetricIn(task), f.Trait, f.Is), "trait", "is")
	add(text.New("Turn %d", f.Turn), "turn")
	if f.Others {
		add(text.New("%s: the rarer values", f.Column), "column", "value", "others")
	} else if f.Column != "" {
		add(text.New("%s: %s", f.Column, report.Group{Value: f.Value}.Label()), "column", "value")
	}
	return list
}

var (
	stageLabels = map[eval.Stage]text.Message{
		eval.Retrieval: text.New("Failed in retrieval"), eval.Generation: text.New("Failed in generation"),
	}
	outcomeLabels = map[eval.Outcome]text.Message{
		eval.Win: text.New("Pairwise win"), eval.Tie: text.New("Pairwise tie"),
		eval.Loss: text.New("Pairwise loss"), eval.Undecided: text.New("Pairwise error"),
	}
	ratingLabels = map[eval.Rating]text.Message{eval.Good: text.New("Rated good"), eval.Bad: text.New("Rated bad")}
	remarkLabels = map[report.Remark]text.Message{
		report.Note: text.New("Has a note"), report.Correction: text.New("Has a corrected answer"),
	}
)

func (f Filter) agreementLabel(task *eval.Frozen) text.Message {
	name := func(category *int) text.Message {
		if category == nil {
			return text.New("any")
		}
		return f.categories(task)[*category]
	}
	switch {
	case f.People != nil || f.Judge != nil:
		return text.New("People: %s; judge: %s", name(f.People), name(f.Judge))
	case f.Agreement == OnPairwise:
		return text.New("People disagree with the judge on the better output")
	case f.Agreement == OnRating:
		return text.New("People disagree with the judge on good or bad")
	}
	return text.New("People disagree with the judge")
}

// Offers lists the conditions that suit a task, in groups. Each is a filter of that one condition.
func Offers(task *eval.Frozen, metric int) [][]Filter {
	scored, compared := metric >= 0, len(task.Variants) > 1
	people := []Filter{
		{Review: Unreviewed}, {Review: NotByMe}, {Review: Reviewed}, {Rating: eval.Good}, {Rating: eval.Bad},
		{Has: report.Note}, {Has: report.Correction},
	}
	machine := []Filter{{Errors: AnyError}}
	var categories, repeats, comparison, diagnoses []Filter
	if scored || task.Judge != nil {
		people = append(people, Filter{Disagree: true})
	}
	if scored {
		machine = append(machine, Filter{Score: Low})
		for i := range task.Metrics[metric].Categories {
			categories = append(categories, Filter{Metric: task.Metrics[metric].Name, Bin: &i})
		}
	}
	if scored && task.Metrics[metric].Pass != nil {
		machine = append(machine, Filter{Score: Passed})
	}
	if task.RepeatCount() > 1 {
		if scored {
			repeats = append(repeats, Filter{Stability: Unstable})
		}
		if scored && report.PassesOrFails(task.Metrics[metric]) {
			repeats = append(repeats, Filter{Stability: AlwaysPassed})
		}
		repeats = append(repeats, Filter{Varies: true})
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
			if diagnosis != eval.DiagnosisNotRefused || task.Roles.Answerable != "" {
				diagnoses = append(diagnoses, Filter{Diagnosis: diagnosis})
			}
		}
	}
	return slices.DeleteFunc([][]Filter{people, machine, categories, repeats, comparison, diagnoses}, func(group []Filter) bool { return group == nil })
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
