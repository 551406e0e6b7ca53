package export

import (
	"io"
	"math/rand/v2"
	"testing"

	"github.com/xuri/excelize/v2"

	"assay/eval"
	"assay/eval/internal/fixture"
	"assay/eval/report"
	"assay/eval/score"
)

// BenchmarkExport writes 5,000 rows x 2 variants in each format, then the workbook's cells with excelize alone.
func BenchmarkExport(b *testing.B) {
	x := fixture.Random(rand.New(rand.NewPCG(1, 1)), 5000, 2)
	summary := summarize(b, x)
	for _, format := range eval.Formats {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				if err := Write(b.Context(), io.Discard, format, x.Task, summary, x, ""); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	b.Run("bare excelize", func(b *testing.B) {
		reviews, _ := report.LoadReviews(b.Context(), x.Task.Frozen, x)
		e, sheets := writer{x.Task, summary, x, reviews, make(eval.Measures, len(x.Task.Frozen.Variants)), nil}, map[string][][]any{}
		for _, l := range []*list{e.detailsList(b.Context()), e.statementsList(score.SheetOf(eval.Scorer{Kind: eval.ScorerRAG})), e.annotationsList()} {
			for i := range x.Rows {
				for _, row := range l.rowsOf(&x.Rows[i]) {
					sheets[l.name] = append(sheets[l.name], withoutBlanks(row))
				}
			}
		}
		for b.Loop() {
			if err := writeBare(sheets); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func withoutBlanks(row []any) []any {
	values := make([]any, len(row))
	for i, value := range row {
		if value != "" {
			values[i] = value
		}
	}
	return values
}

func writeBare(sheets map[string][][]any) error {
	file := excelize.NewFile()
	defer file.Close()
	for name, rows := range sheets {
		if _, err := file.NewSheet(name); err != nil {
			return err
		}
		stream, err := file.NewStreamWriter(name)
		if err != nil {
			return err
		}
		for i, row := range rows {
			if err := stream.SetRow(address(1, i+1), row); err != nil {
				return err
			}
		}
		if err := stream.Flush(); err != nil {
			return err
		}
	}
	return file.Write(io.Discard)
}
