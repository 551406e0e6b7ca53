// Package grid picks and orders the rows that people look at, and marks up their text: word differences and
// evidence. It counts by the rules of package report, so a filter selects exactly the rows behind a figure.
package grid

import (
	"encoding"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"sync"

	"github.com/go-playground/form/v4"

	"assay/eval"
	"assay/eval/report"
)

// Filter picks rows. Its zero fields pick all. A row is picked if one of its outputs meets every condition.
// With repeats, a condition on scores, errors, diagnoses or outcomes tests a variant's repeats folded into one, as the
// report counts them. A condition on what people said tests each repeat.
type Filter struct {
	// Variant names the only variant whose outputs are tested.
	Variant string `form:"variant,omitempty"`
	// Metric is what Bin, Score, Versus, Sort and the like are about. It defaults to the primary metric.
	Metric string `form:"metric,omitempty"`

	// Bin is an index into the metric's distribution.
	Bin    *int      `form:"bin,omitempty"`
	Score  ScoreTest `form:"score,omitempty"`
	Errors ErrorKind `form:"errors,omitempty"`
	// Message is the Key of one of the task's commonest errors.
	Message string `form:"message,omitempty"`

	Diagnosis eval.Diagnosis `form:"diagnosis,omitempty"`
	Stage     eval.Stage     `form:"stage,omitempty"`

	// Versus is report.Better, Same or Worse than the baseline, on the metric.
	Versus report.Standing `form:"versus,omitempty"`
	// Outcome, Flipped and Identical are the pairwise judge's.
	Outcome   eval.Outcome `form:"outcome,omitempty"`
	Flipped   bool         `form:"flipped,omitempty"`
	Identical bool         `form:"identical,omitempty"`
	// Differ picks the rows whose outputs are not all the same text.
	Differ bool `form:"differ,omitempty"`

	// Stability goes by the repeats' scores on the metric. Varies picks the rows whose repeats are not all one text.
	Stability Stability `form:"stability,omitempty"`
	Varies    bool      `form:"varies,omitempty"`

	// People and Judge are a line and a column of a confusion table, and Disagree is all off its diagonal.
	// Agreement says which table. It defaults to OnScore, but Disagree without it means any of the three.
	Agreement Agreement `form:"agreement,omitempty"`
	People    *int      `form:"people,omitempty"`
	Judge     *int      `form:"judge,omitempty"`
	Disagree  bool      `form:"disagree,omitempty"`

	Review ReviewState `form:"review,omitempty"`
	Rating eval.Rating `form:"rating,omitempty"`
	// Best is the index of the variant that people preferred, or eval.BestTie.
	Best *int   `form:"best,omitempty"`
	Tag  string `form:"tag,omitempty"`
	// Has picks the outputs that someone gave a note, or a corrected answer.
	Has report.Remark `form:"has,omitempty"`

	// Column picks the rows whose cell is exactly Value or, with Others, those of a breakdown's last, pooled group.
	Column string `form:"column,omitempty"`
	Value  string `form:"value,omitempty"`
	Others bool   `form:"others,omitempty"`

	// Trait and Is pick the rows of one of the slices that findings are about: see report.SliceRows.
	Trait eval.Trait `form:"trait,omitempty"`
	Is    string     `form:"is,omitempty"`

	// Turn picks the rows that have that place in their conversations, counting from 1.
	Turn int `form:"turn,omitempty"`

	// Search is a part of the query, of any output, or of a note or corrected answer, in any case.
	Search string `form:"search,omitempty"`
	Sort   Order  `form:"sort,omitempty"`

	// Raw and Differences say how outputs are shown. They pick nothing.
	Raw         bool `form:"raw,omitempty"`
	Differences bool `form:"differences,omitempty"`
}

// ScoreTest is a condition on an output's score.
type ScoreTest string

// The tests. Low is under the pass mark or, without one, under the middle of the scale.
const (
	Scored ScoreTest = "any"
	Passed ScoreTest = "pass"
	Failed ScoreTest = "fail"
	Low    ScoreTest = "low"
)

// ErrorKind says whose errors to pick.
type ErrorKind string

// The kinds. MetricError includes the application's, as a metric's count of errors does.
const (
	AnyError    ErrorKind = "any"
	AppError    ErrorKind = "app"
	MetricError ErrorKind = "metric"
)

// Agreement names one of the report's confusion tables.
type Agreement string

// The tables: report.People, Pairwise.People and Ratings.VersusPrimary.
const (
	OnScore    Agreement = "score"
	OnPairwise Agreement = "pairwise"
	OnRating   Agreement = "rating"
)

// ReviewState is a condition on who has annotated a row or, with a Variant, that output.
type ReviewState string

// The states. PeopleScored means a score on the metric, from an annotation or a label.
const (
	Unreviewed   ReviewState = "none"
	NotByMe      ReviewState = "not-mine"
	Reviewed     ReviewState = "any"
	PeopleScored ReviewState = "scored"
)

// Order is the order of rows. The zero value is that of the sets.
type Order string

// The orders. Losses and Gains go by the difference from the baseline.
const (
	Lowest  Order = "lowest"
	Highest Order = "highest"
	Losses  Order = "losses"
	Gains   Order = "gains"
)

var encoder = sync.OnceValue(func() *form.Encoder {
	e := form.NewEncoder()
	e.RegisterCustomTypeFunc(func(v any) ([]string, error) { return []string{fmt.Sprint(v)}, nil },
		eval.NoDiagnosis, eval.NoOutcome)
	return e
})

var decoder = sync.OnceValue(func() *form.Decoder {
	d := form.NewDecoder()
	d.RegisterCustomTypeFunc(decodeText[eval.Diagnosis], eval.NoDiagnosis)
	d.RegisterCustomTypeFunc(decodeText[eval.Outcome], eval.NoOutcome)
	return d
})

func decodeText[T any](texts []string) (any, error) {
	var value T
	err := any(&value).(encoding.TextUnmarshaler).UnmarshalText([]byte(texts[0]))
	return value, err
}

// Query returns the filter as the query of an address.
func (f Filter) Query() url.Values {
	values, _ := encoder().Encode(f) // fails only for a type that it does not know
	return values
}

// Parse reads what Query wrote. Other keys are ignored.
func Parse(query url.Values) (Filter, error) {
	var f Filter
	if failures, ok := decoder().Decode(&f, query).(form.DecodeErrors); ok { //nolint:errorlint // it is never wrapped
		key := slices.Min(slices.Collect(maps.Keys(failures)))
		return Filter{}, unknown(key, query.Get(key))
	}
	return f, nil
}

func unknown(key string, value any) error {
	return eval.Invalid(key, "The filter %s=%s does not fit this task. Remove it from the address.",
		key, eval.Shorten(fmt.Sprint(value), 60))
}
