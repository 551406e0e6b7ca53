package report

import (
	"math/rand/v2"
	"strings"
	"time"

	"assay/eval"
)

// randomFixture returns a task that has some of everything: errors, work left, RAG detail, labels and annotations.
func randomFixture(random *rand.Rand, rows, variants int) *fixture {
	faithful := eval.Metric{Name: eval.MetricFaithfulness, Scorer: eval.NameRAG, Max: 1, Step: 1}
	x := newFixture(rows, variants, correct, quality, overlap, faithful)
	f := x.task.Frozen
	f.Labels, f.Breakdown = map[string]string{"correct": "label"}, "topic"
	x.queues = []eval.Queue{{ID: 1, Metric: "correct"}}
	draw := func(score func() float64) []float64 {
		scores := make([]float64, rows)
		for i := range scores {
			if scores[i] = score(); random.IntN(20) == 0 {
				scores[i] = failed
			}
		}
		return scores
	}
	for v := range variants {
		x.score(v, correct, draw(func() float64 { return float64(count(random.IntN(10) < 5+2*v)) })...)
		x.score(v, quality, draw(func() float64 { return float64(1 + random.IntN(5)) })...)
		x.score(v, overlap, draw(random.Float64)...)
		outcomes := make([]byte, rows)
		for i, line := range x.lines {
			outcomes[i] = "wwwwwttllfie"[random.IntN(12)]
			randomResult(random, line.Results[v])
		}
		if v > 0 {
			x.prefer(v, string(outcomes))
		}
		x.spending = append(x.spending,
			eval.Spending{Judge: eval.Usage{Calls: 9, InputTokens: 4200, OutputTokens: 310, Unpriced: 9}})
	}
	for i, line := range x.lines {
		line.Row.Cells[1] = []string{"billing", "退货", "shipping", ""}[random.IntN(4)]
		line.Row.Cells[2] = []string{"yes", "0", "", ""}[random.IntN(4)]
		before := len(x.annotations)
		if randomAnnotations(random, x, i); len(x.annotations) > before {
			x.queues[0].Positions = append(x.queues[0].Positions, i)
		}
		switch v := random.IntN(variants); random.IntN(30) {
		case 0:
			x.failApp(i, v)
		case 1:
			line.Results[v] = eval.Result{}
		}
	}
	return x
}

func randomResult(random *rand.Rand, result eval.Result) {
	words := strings.Fields("a refund takes five working days and goes back to the card that paid 退款 需要 五个 工作日")
	text := func(n int) string {
		picked := make([]string, n)
		for i := range picked {
			picked[i] = words[random.IntN(len(words))]
		}
		return strings.Join(picked, " ")
	}
	*result.Output = eval.Output{
		Text: text(5 + random.IntN(60)), Passages: []string{text(20), text(20)},
		Latency: time.Duration(200+random.IntN(900)) * time.Millisecond, FirstToken: 80 * time.Millisecond,
	}
	supported := random.IntN(4) > 0
	result.Verdicts[eval.NameRAG] = eval.Verdict{
		Scores: []eval.Score{{Metric: eval.MetricFaithfulness, Value: float64(count(supported))}},
		RAG: &eval.RAGDetail{
			Claims: []eval.Claim{{Claim: text(8), Evidence: text(9), Supported: supported}},
			Facts:  []eval.Fact{{Fact: text(7), InPassages: true}}, Diagnosis: eval.Diagnoses[random.IntN(5)],
		},
	}
}

func randomAnnotations(random *rand.Rand, x *fixture, position int) {
	variants := len(x.task.Frozen.Variants)
	for user := range int64(max(0, random.IntN(6)-2)) {
		x.annotate(eval.Annotation{
			Position: position, Variant: random.IntN(variants), UserID: user, QueueID: random.Int64N(2),
			Rating: []eval.Rating{eval.Good, eval.Bad, ""}[random.IntN(3)],
			Tags:   []string{"tone", "stale"}[:random.IntN(3)],
			Scores: map[string]float64{"correct": float64(random.IntN(2)), "overlap": random.Float64()}, Note: "Too long.",
		})
		if variants > 1 {
			x.annotate(eval.Annotation{Position: position, Variant: eval.WholeRow, UserID: user,
				Best: new(random.IntN(variants+1) - 1)})
		}
	}
}
