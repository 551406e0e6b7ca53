package export

import (
	"context"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/score"
)

func (e writer) detailsList(ctx context.Context) *list {
	columns := e.details(ctx)
	row := make([]any, len(columns))
	f := e.task.Frozen
	l := &list{name: sheetDetails, expected: f.Rows * f.RepeatCount(), rowsOf: func(line *eval.Line) [][]any {
		for i, c := range columns {
			row[i] = c.value(line)
		}
		return [][]any{row}
	}}
	for _, c := range columns {
		l.headings = append(l.headings, c.heading)
	}
	return l
}

// source returns the headings of sourceColumns, and a function that gives a line's cells under them.
func (e writer) source() (headings []heading, cells func(*eval.Line) []any) {
	columns := e.sourceColumns()
	for _, c := range columns {
		headings = append(headings, c.heading)
	}
	return headings, func(line *eval.Line) (cells []any) {
		for _, c := range columns {
			cells = append(cells, c.value(line))
		}
		return cells
	}
}

// statementsList has a line for each statement that the sheet's scorers checked.
func (e writer) statementsList(sheet score.Sheet) *list {
	f := e.task.Frozen
	headings, source := e.source()
	headings = append(headings, heading{"variant", medium}, heading{"from", narrow}, heading{"statement", wide})
	for _, check := range sheet.Checks {
		headings = append(headings, heading{check, narrow})
	}
	headings = append(headings, heading{"evidence", wide}, heading{"reason", wide})
	return &list{name: sheet.Name, headings: headings, rowsOf: func(line *eval.Line) (rows [][]any) {
		for v, result := range line.Results {
			for _, scorer := range f.Scorers {
				if score.SheetOf(scorer).Name == sheet.Name {
					start := append(source(line), f.Variants[v].Name)
					rows = append(rows, statementRows(start, result.Verdicts[scorer.Name].Details())...)
				}
			}
		}
		return rows
	}}
}

// statementRows returns a row for each statement, beginning with the cells of start.
func statementRows(start []any, detail *eval.Detail) (rows [][]any) {
	if detail == nil {
		return nil
	}
	for _, statements := range detail.Lists {
		for _, statement := range statements.Statements {
			row := append(slices.Clone(start), statements.From, statement.Text)
			for _, check := range statement.Checks {
				row = append(row, yesNo(check.Passed))
			}
			rows = append(rows, append(row, statement.Evidence, statement.Reason))
		}
	}
	return rows
}

// annotationsList has a line for each person's latest annotation of each output.
func (e writer) annotationsList() *list {
	f := e.task.Frozen
	headings, source := e.source()
	headings = append(headings, []heading{
		{"variant", medium}, {"person", medium}, {"time (UTC)", medium},
		{"blind", narrow}, {"rating", narrow}, {"best variant", medium}, {"tags", medium}, {"note", wide},
		{"correction", wide},
	}...)
	for _, metric := range f.Metrics {
		headings = append(headings, heading{metric.Name + " score", narrow})
		if metric.Categories != nil {
			headings = append(headings, heading{metric.Name + " category", medium})
		}
	}
	followed := e.hasFollowed()
	if followed {
		headings = append(headings, heading{"from task", medium})
	}
	return &list{name: sheetAnnotations, headings: headings, rowsOf: func(line *eval.Line) (rows [][]any) {
		for _, stored := range e.annotationsOn(line) {
			a, variant := newAnnotation(f, stored), ""
			if stored.Variant != eval.WholeRow {
				variant = f.Variants[stored.Variant].Name
			}
			row := append(source(line),
				variant, a.User, a.CreatedAt, yesNo(a.Blind), string(a.Rating), a.Best,
				strings.Join(a.Tags, ", "), a.Note, a.Correction,
			)
			for _, metric := range f.Metrics {
				if score, ok := a.Scores[metric.Name]; ok {
					row = append(row, score)
				} else {
					row = append(row, nil)
				}
				if metric.Categories != nil {
					row = append(row, a.Categories[metric.Name])
				}
			}
			if followed {
				row = append(row, a.origin())
			}
			rows = append(rows, row)
		}
		return rows
	}}
}

func yesNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}
