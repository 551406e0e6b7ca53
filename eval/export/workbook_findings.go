package export

import (
	"context"
	"errors"
	"fmt"

	"assay/eval/report"
	"assay/eval/text"
)

// findings lists each variant's findings under the verdict. Their examples are on a sheet of their own.
func (p *page) findings(opening report.Opening) {
	for _, fix := range opening.FixFirst {
		p.section(fix.Title.In(p.ctx))
		for i, finding := range fix.Findings {
			p.paragraph(text.New("%d. %s", i+1, finding.Sentence.Message))
		}
	}
}

// writeFindings adds a sheet with a line for each finding, if there are any.
func (b *book) writeFindings(ctx context.Context, s *report.Summary) error {
	fixes := s.Opening().FixFirst
	if len(fixes) == 0 {
		return nil
	}
	l := &list{name: sheetFindings, headings: []heading{
		{"variant", medium}, {"finding", wide}, {"kind", medium}, {"rows", narrow}, {"failed", narrow}, {"share", narrow}, {"related", wide},
	}}
	for n := 1; n <= 2; n++ {
		for _, h := range []heading{{"set", medium}, {"row", narrow}, {"query", wide}, {"output", wide}, {"reason", wide}} {
			l.headings = append(l.headings, heading{fmt.Sprintf("example %d %s", n, h.name), h.width})
		}
	}
	err := l.open(ctx, b)
	if err != nil {
		return err
	}
	for _, fix := range fixes {
		for _, finding := range fix.Findings {
			err = errors.Join(err, l.add(ctx, b, findingRow(ctx, s.Variants[fix.Variant].Name, finding)))
		}
	}
	return errors.Join(err, l.close(b))
}

func findingRow(ctx context.Context, variant string, f report.Finding) []any {
	var related []text.Message
	for _, overlap := range f.Overlaps {
		related = append(related, overlap.Sentence.Message)
	}
	row := []any{variant, f.Sentence.In(ctx), string(f.Kind), f.Rows, f.Failed, f.Share, text.Lines(related...).In(ctx)}
	for _, e := range f.Examples[:min(len(f.Examples), 2)] {
		row = append(row, e.Set, e.Row, e.Query, e.Output, e.Reason.In(ctx))
	}
	return row
}
