package grid

import (
	"cmp"
	"slices"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/text"
)

// MaxSearchLength is the most characters that can be searched for.
const MaxSearchLength = 500

// MetricIn returns the index of the metric that the filter is about, or -1 if the task has none.
func (f Filter) MetricIn(task *eval.Frozen) int {
	return task.MetricIndex(cmp.Or(f.Metric, task.Primary))
}

// VariantIn returns the index of the filter's variant, or -1 if it names none.
func (f Filter) VariantIn(task *eval.Frozen) int { return task.VariantIndex(f.Variant) }

// Check refuses a filter that names what the task does not have.
func (f Filter) Check(task *eval.Frozen) error {
	metric, bins := f.MetricIn(task), 0
	if metric >= 0 {
		scale := report.NewScale(task.RowMetrics()[metric])
		bins = len(scale.Bins())
	}
	scored, categories := metric >= 0, len(f.categories(task))
	fits := []struct {
		key string
		ok  bool
	}{
		{"variant", f.VariantIn(task) >= 0},
		{"metric", scored},
		{"bin", within(f.Bin, 0, bins)},
		{"score", scored && oneOf(f.Score, Scored, Passed, Failed, Low)},
		{"errors", oneOf(f.Errors, AnyError, AppError) || scored && f.Errors == MetricError},
		{"stage", oneOf(f.Stage, eval.Retrieval, eval.Generation)},
		{"versus", scored && oneOf(f.Versus, report.Better, report.Same, report.Worse)},
		{"stability", scored && task.RepeatCount() > 1 &&
			(f.Stability == Unstable || f.Stability == AlwaysPassed && report.PassesOrFails(task.Metrics[metric]))},
		{"varies", task.RepeatCount() > 1},
		{"agreement", f.Agreement == OnPairwise || scored && oneOf(f.Agreement, OnScore, OnRating)},
		{"people", within(f.People, 0, categories)},
		{"judge", within(f.Judge, 0, categories)},
		{"review", oneOf(f.Review, Unreviewed, NotByMe, Reviewed) || scored && f.Review == PeopleScored},
		{"rating", oneOf(f.Rating, eval.Good, eval.Bad)},
		{"has", oneOf(f.Has, report.Note, report.Correction)},
		{"best", within(f.Best, eval.BestTie, len(task.Variants))},
		{"trait", f.Trait != eval.TraitTurn && !report.SliceLabel(task, metric, f.Trait, f.Is).IsZero()},
		{"turn", f.Turn > 0 && task.Roles.HasConversations()},
		{"column", task.Header().Index(f.Column) >= 0},
		{"sort", scored && oneOf(f.Sort, Lowest, Highest, Losses, Gains)},
	}
	query := f.Query()
	for _, fit := range fits {
		if query.Has(fit.key) && !fit.ok {
			return unknown(fit.key, query.Get(fit.key))
		}
	}
	return eval.CheckLength(text.New("A search"), f.Search, MaxSearchLength)
}

func oneOf[T comparable](value T, allowed ...T) bool { return slices.Contains(allowed, value) }

func within(index *int, first, end int) bool { return index != nil && *index >= first && *index < end }

// categories names the lines and columns of the filter's confusion table.
func (f Filter) categories(task *eval.Frozen) []text.Message {
	switch metric := f.MetricIn(task); {
	case f.Agreement == OnPairwise:
		return report.OutcomeCategories
	case f.Agreement == OnRating:
		return report.RatingCategories
	case metric >= 0:
		scale := report.NewScale(task.Metrics[metric])
		return scale.Categories()
	}
	return nil
}
