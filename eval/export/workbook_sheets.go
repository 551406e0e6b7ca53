package export

import (
	"strings"

	"assay/eval"
)

func (e writer) detailsList() *list {
	columns := e.details()
	row := make([]any, len(columns))
	l := &list{name: sheetDetails, expected: e.task.Frozen.Rows, rowsOf: func(line *eval.Line) [][]any {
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

// claimsList has a line for each claim of an output and each fact of a reference.
func (e writer) claimsList() *list {
	return &list{name: sheetClaims, headings: []heading{
		{"set", medium}, {"row", narrow}, {"variant", medium}, {"from", narrow}, {"statement", wide},
		{"in passages", narrow}, {"in output", narrow}, {"evidence", wide},
	}, rowsOf: func(line *eval.Line) (rows [][]any) {
		for v, result := range line.Results {
			detail := result.Verdicts[eval.NameRAG].RAG
			if detail == nil {
				continue
			}
			set, number, variant := line.Row.Set, line.Row.Number, e.task.Frozen.Variants[v].Name
			for _, c := range detail.Claims {
				rows = append(rows, []any{set, number, variant, "output", c.Claim, yesNo(c.Supported), "yes", c.Evidence})
			}
			for _, f := range detail.Facts {
				rows = append(rows, []any{set, number, variant, "reference", f.Fact, yesNo(f.InPassages),
					yesNo(f.InAnswer)})
			}
		}
		return rows
	}}
}

// annotationsList has a line for each person's latest annotation of each output.
func (e writer) annotationsList() *list {
	f := e.task.Frozen
	headings := []heading{
		{"set", medium}, {"row", narrow}, {"variant", medium}, {"person", medium}, {"time (UTC)", medium},
		{"blind", narrow}, {"rating", narrow}, {"best variant", medium}, {"tags", medium}, {"note", wide},
		{"correction", wide},
	}
	for _, metric := range f.Metrics {
		headings = append(headings, heading{metric.Name + " score", narrow})
	}
	return &list{name: sheetAnnotations, headings: headings, rowsOf: func(line *eval.Line) (rows [][]any) {
		for _, stored := range e.reviews.Annotations(line.Row.Position) {
			a, variant := newAnnotation(f, stored), ""
			if stored.Variant != eval.WholeRow {
				variant = f.Variants[stored.Variant].Name
			}
			row := []any{
				line.Row.Set, line.Row.Number, variant, a.User, a.CreatedAt, yesNo(a.Blind), string(a.Rating), a.Best,
				strings.Join(a.Tags, ", "), a.Note, a.Correction,
			}
			for _, metric := range f.Metrics {
				if score, ok := a.Scores[metric.Name]; ok {
					row = append(row, score)
				} else {
					row = append(row, nil)
				}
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
