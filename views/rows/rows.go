// Package rows shows a task's rows for people to read and rate: the grid, the focus view and blind reviews.
package rows

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"assay/eval"
	"assay/eval/grid"
	"assay/eval/report"
	"assay/eval/score"
	"assay/eval/text"
	"assay/jobs"
	"assay/store"
	"assay/views"
	"assay/views/kit"
)

// RowsPerPage is the length of a page of the grid, unless repeats would put more than outputsPerPage on it.
const (
	RowsPerPage    = 25
	outputsPerPage = 150
)

// Rows is some of a task's rows under a filter: a page of the grid, or the focus view's one row.
type Rows struct {
	jobs.State
	Filter grid.Filter
	Person grid.Person
	// Lines has a line for each repeat of each row, row by row.
	Lines       []eval.Line
	Annotations []eval.Annotation
	// Themes holds only the rows of Lines.
	Themes eval.ThemeSearches
	// Reviewed counts the task's rows that have an annotation.
	Reviewed int
	// Outputs is the grid's Filter.CountOutputs.
	Outputs int
}

// PageSize returns how many rows a page of the task's grid has.
func (r Rows) PageSize() int {
	return min(RowsPerPage, outputsPerPage/(len(r.Frozen.Variants)*r.Frozen.RepeatCount()))
}

// ReviewedText reads like "37 of 200 reviewed".
func ReviewedText(reviewed, rows int) text.Message {
	return text.New("%d of %d reviewed", text.Count(reviewed), text.Count(rows))
}

// CanGuide reports whether a person may write a task's guidelines: its owner, or an admin.
func CanGuide(task eval.Task, userID int64, role store.Role) bool {
	return role == store.Admin || role == store.Analyst && userID == task.OwnerID
}

// canAnnotate reports whether the page has controls that rate and correct outputs. A viewer's has none.
func canAnnotate(ctx context.Context) bool { return kit.Can(ctx, store.Annotator) }

func viewerCanGuide(ctx context.Context, task eval.Task) bool {
	viewer := kit.ViewerOf(ctx)
	return CanGuide(task, viewer.User.ID, viewer.Role)
}

func (r Rows) gridURL(ctx context.Context, f grid.Filter) string {
	return views.RowFilter(f).URL(ctx, r.ID)
}

// narrowedURL returns the address of the grid with one more condition.
func (r Rows) narrowedURL(ctx context.Context, by grid.Filter) string {
	return r.gridURL(ctx, r.Filter.And(by))
}

// gridSubURL returns an address below the grid's, with the filter.
func (r Rows) gridSubURL(ctx context.Context, part any) string {
	return views.FilteredURL(kit.URL(ctx, "/tasks/%d/rows/%v", r.ID, part), r.Filter)
}

func (r Rows) saveURL(ctx context.Context, line eval.Line, variant int) string {
	return withRepeat(kit.URL(ctx, "/tasks/%d/rows/%d/annotation?variant=%d", r.ID, line.Row.Position, variant), line)
}

// withRepeat makes an address about the line's repeat. One that names none is about the first.
func withRepeat(address string, line eval.Line) string {
	if line.Repeat == 0 {
		return address
	}
	return withQuery(address, "repeat", strconv.Itoa(line.Repeat+1))
}

func (r Rows) compared() bool { return len(r.Frozen.Variants) > 1 }

// annotationsOf returns the annotations of an output, or of a whole row.
func (r Rows) annotationsOf(line eval.Line, variant int) (found []eval.Annotation) {
	for _, a := range r.Annotations {
		if a.Position == line.Row.Position && a.Repeat == line.Repeat && a.Variant == variant {
			found = append(found, a)
		}
	}
	return found
}

// own returns the annotation that the viewer's form edits, and the others.
func (r Rows) own(ctx context.Context, line eval.Line, variant int) (own eval.Annotation, others []eval.Annotation) {
	for _, a := range r.annotationsOf(line, variant) {
		if a.UserID == kit.ViewerOf(ctx).User.ID && a.QueueID == 0 && !a.Followed() && canAnnotate(ctx) {
			own = a
		} else {
			others = append(others, a)
		}
	}
	return own, others
}

// rowOutput is one variant's result on one row, in one repeat.
type rowOutput struct {
	Rows
	eval.Result
	line    eval.Line
	variant int
	// first is the row's line in its first repeat.
	first eval.Line
}

func (r Rows) outputs(line eval.Line) []rowOutput {
	outputs := make([]rowOutput, len(line.Results))
	for variant, result := range line.Results {
		outputs[variant] = rowOutput{r, result, line, variant, line}
	}
	return outputs
}

func hasAnswer(result eval.Result) bool { return result.Output != nil && result.Output.Error.IsZero() }

// hasSeveralAnswers reports whether a row has at least two outputs, so that the best can be chosen.
func hasSeveralAnswers(line eval.Line) bool {
	first := slices.IndexFunc(line.Results, hasAnswer)
	return first >= 0 && slices.ContainsFunc(line.Results[first+1:], hasAnswer)
}

func (o rowOutput) position() int { return o.line.Row.Position }

func (o rowOutput) name() string { return o.Frozen.Variants[o.variant].Name }

func (o rowOutput) id() string {
	if o.line.Repeat > 0 {
		return fmt.Sprintf("output-%d-%d-%d", o.position(), o.variant, o.line.Repeat+1)
	}
	return fmt.Sprintf("output-%d-%d", o.position(), o.variant)
}

// label tells the output from the row's others.
func (o rowOutput) label(ctx context.Context) string {
	if o.repeated() {
		return text.T(ctx, "%s, repeat %d", eval.VariantLabel(o.name()), o.line.Repeat+1)
	}
	return eval.VariantLabel(o.name()).In(ctx)
}

// differsFrom returns the result against which the output's word differences are marked, if there is one:
// its variant's first repeat or, in that, the baseline's.
func (o rowOutput) differsFrom() (eval.Result, bool) {
	if o.line.Repeat > 0 {
		return o.first.Results[o.variant], hasAnswer(o.first.Results[o.variant])
	}
	return o.line.Results[0], o.variant > 0 && hasAnswer(o.line.Results[0])
}

func (o rowOutput) detailsURL(ctx context.Context) string {
	own := grid.Filter{Variant: o.name(), Metric: o.Filter.Metric}
	return withRepeat(views.FilteredURL(kit.URL(ctx, "/tasks/%d/rows/%d/details", o.ID, o.position()), own), o.line)
}

// shouldBeRated reports whether the output can be rated, and is of the variant that the filter is about.
// After a rating, the keyboard's focus moves on to the next such output.
func (o rowOutput) shouldBeRated() bool {
	return hasAnswer(o.Result) && (o.Filter.Variant == "" || o.Filter.Variant == o.name())
}

// metrics lists the task's metrics, the filter's first.
func (r Rows) metrics() []eval.Metric {
	all, first := r.Frozen.Metrics, r.Filter.MetricIn(r.Frozen)
	if first <= 0 {
		return all
	}
	return slices.Concat(all[first:first+1], all[:first], all[first+1:])
}

// versusBaseline returns the output's score less the baseline's, or "" where they are the same or one is missing.
// With repeats it is "" too, since the variants are compared by their means.
func (o rowOutput) versusBaseline(metric eval.Metric) string {
	own, ok := o.Score(metric)
	baseline, also := o.line.Results[0].Score(metric)
	switch lead := report.FormatOn(metric, own.Value-baseline.Value); {
	case o.repeated() || !ok || !also || lead == report.FormatOn(metric, 0):
		return ""
	case own.Value > baseline.Value:
		return "+" + lead
	default:
		return lead
	}
}

func scoreTone(metric eval.Metric, score float64) kit.Tone {
	switch {
	case report.Passes(metric, score):
		return kit.Good
	case grid.IsLow(metric, score):
		return kit.Bad
	}
	return kit.Neutral
}

// reason returns the one line that best says why the output stands as it does.
func (o rowOutput) reason() text.Message {
	// A row that was found by what a person wrote shows that, so that the list can be read without unfolding it.
	remarkIn := o.Filter.RemarkFinder()
	for _, a := range o.annotationsOf(o.line, o.variant) {
		if remark := remarkIn(a); remark != "" {
			return text.New("%s: %s", kit.Isolated(a.User), remark)
		}
	}
	for _, metric := range o.metrics() {
		if reason := score.Why(o.Frozen, o.Result, metric); !reason.IsZero() {
			return reason
		} else if problem := o.Verdicts[metric.Scorer].Error; !problem.IsZero() {
			return problem
		}
	}
	if p := o.Verdicts[eval.NamePairwise].Preference; p != nil && !p.Reason.IsZero() {
		return p.Reason
	}
	return text.New("Details")
}

// timing reads like "412 ms, 96 tokens".
func (o rowOutput) timing() (parts []text.Message) {
	if latency := o.Output.Latency; latency > 0 {
		parts = append(parts, report.FormatMS(latency.Seconds()*1000))
	}
	if tokens := o.Output.Usage.Tokens(); tokens > 0 {
		parts = append(parts, text.Plural(tokens, "%d token", "%d tokens"))
	}
	return parts
}

// rowName says where a row is in the user's files.
func (r Rows) rowName(ctx context.Context, row eval.Row) string {
	if len(r.Frozen.Sets) > 1 {
		return text.T(ctx, "Row %d of %s", row.Number, row.Set)
	}
	return text.T(ctx, "Row %d", row.Number)
}
