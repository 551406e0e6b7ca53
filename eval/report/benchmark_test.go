package report

import (
	"io"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/xuri/excelize/v2"

	"assay/eval"
)

// largeFixture has measures for 100,000 rows x 3 variants x 5 metrics, and the columns that a summary can read.
func largeFixture() *fixture {
	const rows = 100_000
	random, second, third := rand.New(rand.NewPCG(1, 1)), correct, overlap
	second.Name, third.Name = "second", "third"
	x := newFixture(0, 3, correct, quality, overlap, second, third).prefer(1, "")
	x.task.Frozen.Rows, x.measures = rows, make(eval.Measures, 3)
	for position := range rows {
		cells := []string{"Question " + strconv.Itoa(position), "topic " + strconv.Itoa(position%30),
			strconv.Itoa(random.IntN(2))}
		x.lines = append(x.lines, eval.Line{Row: eval.Row{Cells: cells}})
		for v := range x.measures {
			x.measures[v] = append(x.measures[v], eval.Measure{
				Scores: []float64{
					float64(random.IntN(2)), float64(1 + random.IntN(5)), random.Float64(), float64(random.IntN(2)),
					random.Float64(),
				},
				LatencyMS: 1 + 900*random.Float32(), FirstTokenMS: 1 + 90*random.Float32(),
				Flags: eval.Answered | eval.Done, Outcome: Outcomes[random.IntN(3)],
			})
		}
	}
	return x
}

func BenchmarkSummarize(b *testing.B) {
	reviewed := func(x *fixture) {
		x.queues = []eval.Queue{{ID: 1, Metric: "correct"}}
		for position := range 2000 {
			x.queues[0].Positions = append(x.queues[0].Positions, 50*position)
			randomAnnotations(rand.New(rand.NewPCG(1, uint64(position))), x, 50*position)
		}
	}
	for _, c := range []struct {
		name  string
		setUp func(*fixture)
	}{
		{"plain", func(*fixture) {}},
		{"annotated", reviewed},
		{"labelled", func(x *fixture) { x.task.Frozen.Labels = map[string]string{"correct": "label"} }},
		{"breakdown", func(x *fixture) { x.task.Frozen.Breakdown = "topic" }},
		{"breakdown by a unique column", func(x *fixture) { x.task.Frozen.Breakdown = "Question" }},
	} {
		b.Run(c.name, func(b *testing.B) {
			x := largeFixture()
			c.setUp(x)
			for b.Loop() {
				x.summarize(b)
			}
		})
	}
}

func BenchmarkCompareRuns(b *testing.B) {
	x := largeFixture()
	for b.Loop() {
		if _, err := CompareVariants(b.Context(), Run{x.task, x, 0}, Run{x.task, x, 1}); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkExport writes 5,000 rows x 2 variants in each format, then the workbook's cells with excelize alone.
func BenchmarkExport(b *testing.B) {
	x := randomFixture(rand.New(rand.NewPCG(1, 1)), 5000, 2)
	summary := x.summarize(b)
	for _, format := range Formats {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				if err := Export(b.Context(), io.Discard, format, x.task, summary, x); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	b.Run("bare excelize", func(b *testing.B) {
		reviews, _ := LoadReviews(b.Context(), x.task.Frozen, x)
		e, sheets := export{x.task, summary, x, reviews, make(eval.Measures, len(x.task.Frozen.Variants))}, map[string][][]any{}
		for _, l := range []*list{e.detailsList(), e.claimsList(), e.annotationsList()} {
			for i := range x.lines {
				for _, row := range l.rowsOf(&x.lines[i]) {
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
