package report

import (
	"math"

	"assay/eval"
	"assay/eval/stats"
	"assay/eval/text"
)

// Timing sums up the outputs whose time was measured.
type Timing struct {
	Measured int     `json:"measured"`
	MedianMS float64 `json:"median_ms"`
	P95MS    float64 `json:"p95_ms"`
}

func timings(repeats ...[]eval.Measure) (latency, firstToken *Timing) {
	outputs := len(repeats) * len(repeats[0])
	latencies, firsts := make([]float32, 0, outputs), make([]float32, 0, outputs)
	for _, measures := range repeats {
		for i := range measures {
			m := &measures[i]
			if m.LatencyMS > 0 {
				latencies = append(latencies, m.LatencyMS)
			}
			if m.FirstTokenMS > 0 {
				firsts = append(firsts, m.FirstTokenMS)
			}
		}
	}
	return newTiming(latencies), newTiming(firsts)
}

func newTiming(values []float32) *Timing {
	if len(values) == 0 {
		return nil
	}
	quantile := func(q float64) float64 { return math.Round(stats.Quantile(values, q)*1000) / 1000 }
	return &Timing{Measured: len(values), MedianMS: quantile(0.5), P95MS: quantile(0.95)}
}

// Spending is what one variant cost, the application and the judges apart.
type Spending struct {
	App   Usage `json:"app"`
	Judge Usage `json:"judge"`
}

// Usage is an eval.Usage as it is reported: a total that no call gave is nil, never 0.
// A total is a lower bound if some calls are Uncounted or Unpriced.
type Usage struct {
	Calls        int64    `json:"calls"`
	InputTokens  *int64   `json:"input_tokens"`
	OutputTokens *int64   `json:"output_tokens"`
	Cost         *float64 `json:"cost"`
	Uncounted    int64    `json:"uncounted,omitempty"`
	Unpriced     int64    `json:"unpriced,omitempty"`
	// TokensText and CostText read like "1,200", "at least 1,200" or "unknown".
	TokensText text.Public `json:"tokens_text"`
	CostText   text.Public `json:"cost_text"`
}

// NewUsage returns what calls have spent, as it is reported.
func NewUsage(u eval.Usage) Usage {
	usage := Usage{
		Calls: u.Calls, Uncounted: u.Uncounted, Unpriced: u.Unpriced,
		TokensText: public(u.TokensText()), CostText: public(u.CostText()),
		Cost: defined(u.Cost, u.Unpriced == 0 || u.Unpriced < u.Calls),
	}
	if u.Uncounted == 0 || u.Uncounted < u.Calls {
		usage.InputTokens, usage.OutputTokens = &u.InputTokens, &u.OutputTokens
	}
	return usage
}
