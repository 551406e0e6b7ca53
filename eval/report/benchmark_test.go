package report

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"assay/eval"
	"assay/eval/internal/fixture"
)

// largeFixture has measures for 100,000 rows x 3 variants x 5 metrics, and the columns that a summary can read.
func largeFixture() *fixture.Results {
	const rows = 100_000
	random, second, third := rand.New(rand.NewPCG(1, 1)), fixture.Correct, fixture.Overlap
	second.Name, third.Name = "second", "third"
	x := fixture.New(0, 3, fixture.Correct, fixture.Quality, fixture.Overlap, second, third).Prefer(1, "")
	x.Task.Frozen.Rows, x.Cached = rows, make(eval.Measures, 3)
	header, results := x.Task.Frozen.Header(), make([]eval.Result, 3)
	for position := range rows {
		cells := []string{"Question " + strconv.Itoa(position), "topic " + strconv.Itoa(position%30),
			strconv.Itoa(random.IntN(2))}
		x.Rows = append(x.Rows, eval.Line{Row: eval.Row{Header: header, Cells: cells}, Results: results})
		for v := range x.Cached {
			x.Cached[v] = append(x.Cached[v], eval.Measure{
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
	reviewed := func(x *fixture.Results) {
		x.Queued = []eval.Queue{{ID: 1, Metric: "correct"}}
		for position := range 2000 {
			x.Queued[0].Positions = append(x.Queued[0].Positions, 50*position)
			fixture.RandomAnnotations(rand.New(rand.NewPCG(1, uint64(position))), x, 50*position)
		}
	}
	for _, c := range []struct {
		name  string
		setUp func(*fixture.Results)
	}{
		{"plain", func(*fixture.Results) {}},
		{"annotated", reviewed},
		{"labelled", func(x *fixture.Results) { x.Task.Frozen.Labels = map[string]string{"correct": "label"} }},
		{"breakdown", func(x *fixture.Results) { x.Task.Frozen.Breakdown = "topic" }},
		{"breakdown by a unique column", func(x *fixture.Results) { x.Task.Frozen.Breakdown = "Question" }},
	} {
		b.Run(c.name, func(b *testing.B) {
			x := largeFixture()
			c.setUp(x)
			for b.Loop() {
				summarize(b, x)
			}
		})
	}
}

func BenchmarkCompareRuns(b *testing.B) {
	x := largeFixture()
	for b.Loop() {
		if _, err := CompareVariants(b.Context(), Side{x.Task, x, 0}, Side{x.Task, x.After(x), 1}); err != nil {
			b.Fatal(err)
		}
	}
}
