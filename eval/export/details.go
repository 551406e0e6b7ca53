package export

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/report"
)

// The widths of a sheet's columns, in characters.
const (
	narrow = 11
	medium = 22
	wide   = 48
)

// heading is a column's name and width.
type heading struct {
	name  string
	width int
}

// column is one column of the details table, which the workbook and the CSV file share.
type column struct {
	heading
	// owner is the prefix that tells one of our columns from its namesakes. The user's columns have none.
	owner string
	// value returns a string, an int64, a float64 or nil.
	value func(*eval.Line) any
}

// details lays out the details table: where each row came from, the user's columns, then each variant's.
func (e writer) details(ctx context.Context) []column {
	f := e.task.Frozen
	columns := e.sourceColumns()
	for i := range f.Columns {
		columns = append(columns, userColumn(f, i))
	}
	for v, variant := range f.Variants {
		for _, c := range slices.Concat(e.transcriptColumns(v), e.resultColumns(ctx, v), e.themeColumns(v), e.reviewColumns(v)) {
			if c.owner = variant.Name; len(f.Variants) > 1 {
				c.name, c.owner = variant.Name+": "+c.name, "result"
			}
			columns = append(columns, c)
		}
	}
	columns = append(columns, e.rowReviewColumns()...)
	nameApart(columns)
	return columns
}

// sourceColumns say which row a line is of and, in a task with repeats, which repeat.
func (e writer) sourceColumns() []column {
	columns := []column{
		{heading{"set", medium}, "source", func(l *eval.Line) any { return l.Row.Set }},
		{heading{"row", narrow}, "source", func(l *eval.Line) any { return int64(l.Row.Number) }},
	}
	if e.task.Frozen.RepeatCount() > 1 {
		columns = append(columns, column{heading{"repeat", narrow}, "source", func(l *eval.Line) any { return int64(l.Repeat + 1) }})
	}
	return columns
}

// transcriptColumns has the messages that a variant saw before the query, as people read them, if the task has any.
func (e writer) transcriptColumns(v int) []column {
	// Without a conversation to play, the variants all see the row's own history.
	if roles := e.task.Frozen.Roles; !roles.HasConversations() || v > 0 && roles.Conversation == "" {
		return nil
	}
	return []column{{heading{"transcript", wide}, "", func(l *eval.Line) any { return eval.Transcript(l.History(v)) }}}
}

// userColumn gives a custom column's plain numbers as numbers, wherever a spreadsheet shows them unchanged.
func userColumn(f *eval.Frozen, i int) column {
	name := f.Columns[i]
	if !slices.Contains(f.Header().Custom(), name) {
		return column{heading{name, wide}, "", func(l *eval.Line) any { return l.Row.Cells[i] }}
	}
	return column{heading{name, medium}, "", func(l *eval.Line) any {
		text := l.Row.Cells[i]
		if len(text) > shownDigits || text == "-0" {
			return text
		}
		if number, ok := plainNumber(text); ok && strconv.FormatFloat(number, 'f', -1, 64) == text {
			return number
		}
		return text
	}}
}

// shownDigits is the longest number that Excel's General format shows in full.
const shownDigits = 11

// nameApart renames our columns until no two headers look alike. The user's keep their names.
func nameApart(columns []column) {
	taken := map[string]bool{}
	for _, c := range columns {
		if c.owner == "" {
			taken[eval.Fold(c.name)] = true
		}
	}
	for i, c := range columns {
		if c.owner == "" {
			continue
		}
		name := c.name
		for n := 1; taken[eval.Fold(name)]; n++ {
			if name = c.owner + ": " + c.name; n > 1 {
				name = fmt.Sprintf("%s (%d)", name, n)
			}
		}
		columns[i].name, taken[eval.Fold(name)] = name, true
	}
}

// themeColumns has each failure's theme, if a model has named any for the variant.
func (e writer) themeColumns(v int) []column {
	search := e.themes.Of(v)
	if search.Themes == nil {
		return nil
	}
	return []column{{heading{"theme", medium}, "", func(l *eval.Line) any {
		if row, _ := search.Row(l.Row.Position); row.Repeat == l.Repeat {
			return search.Themes.Of(row.Theme()).Name
		}
		return nil
	}}}
}

// reviewColumns holds what people said of a variant's outputs. A task with no annotations has none.
func (e writer) reviewColumns(v int) []column {
	if !e.reviews.HasAnnotations() {
		return nil
	}
	var columns []column
	add := func(name string, width int, value func(r *report.Reviews, position int) any) {
		columns = append(columns, column{heading{name, width}, "", func(l *eval.Line) any {
			return value(e.reviews.OfRepeat(l.Repeat), l.Row.Position)
		}})
	}
	add("rating", narrow, func(r *report.Reviews, position int) any { return string(r.Rating(position, v)) })
	for i, metric := range e.task.Frozen.Metrics {
		if e.summary.Variants[v].Metrics[metric.Name].People != nil {
			add(metric.Name+" by people", narrow, func(r *report.Reviews, position int) any {
				if opinion, ok := r.Opinion(position, v, i); ok {
					return opinion.Score
				}
				return nil
			})
			if metric.Categories != nil {
				add(metric.Name+" category by people", medium, func(r *report.Reviews, position int) any {
					if opinion, ok := r.Opinion(position, v, i); ok && opinion.Category != report.NoCategory {
						return metric.Categories[opinion.Category].Name
					}
					return nil
				})
			}
		}
	}
	add("tags", medium, func(r *report.Reviews, position int) any { return strings.Join(r.Tags(position, v), ", ") })
	add("correction", wide, func(r *report.Reviews, position int) any { return r.Correction(position, v) })
	return append(columns, column{heading{"annotations", wide}, "", func(l *eval.Line) any { return e.annotationsText(l, v) }})
}

func (e writer) rowReviewColumns() []column {
	if !e.reviews.HasAnnotations() || len(e.task.Frozen.Variants) == 1 {
		return nil
	}
	return []column{
		{heading{"best variant", medium}, "people", func(l *eval.Line) any {
			if best, ok := e.reviews.OfRepeat(l.Repeat).Best(l.Row.Position); ok {
				return report.BestName(e.task.Frozen, best)
			}
			return nil
		}},
		{heading{"row annotations", wide}, "people", func(l *eval.Line) any {
			return e.annotationsText(l, eval.WholeRow)
		}},
	}
}
