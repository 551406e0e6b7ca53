package eval

import (
	"strconv"

	"github.com/dustin/go-humanize"

	"assay/eval/text"
)

// Usage is what calls cost. Tokens and cost are complete only if no call is Uncounted or Unpriced.
type Usage struct {
	Calls        int64   `json:"calls,omitempty"`
	InputTokens  int64   `json:"input_tokens,omitempty"`
	OutputTokens int64   `json:"output_tokens,omitempty"`
	Cost         float64 `json:"cost,omitempty"`
	// Uncounted is how many of the calls came with no token counts.
	Uncounted int64 `json:"uncounted,omitempty"`
	// Unpriced is how many of the calls have no known cost, for want of counts or of prices.
	Unpriced int64 `json:"unpriced,omitempty"`
	// EstimatedTokens and EstimatedCost are what the Uncounted calls probably used. They count toward a cap, and are
	// part of no total.
	EstimatedTokens int64   `json:"estimated_tokens,omitempty"`
	EstimatedCost   float64 `json:"estimated_cost,omitempty"`
}

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	u.Calls += other.Calls
	u.InputTokens += other.InputTokens
	u.OutputTokens += other.OutputTokens
	u.Cost += other.Cost
	u.Uncounted += other.Uncounted
	u.Unpriced += other.Unpriced
	u.EstimatedTokens += other.EstimatedTokens
	u.EstimatedCost += other.EstimatedCost
}

// Tokens returns the counted tokens, in and out.
func (u Usage) Tokens() int64 { return u.InputTokens + u.OutputTokens }

// Spending is what one variant cost, the application and the judges apart.
type Spending struct {
	App   Usage `json:"app"`
	Judge Usage `json:"judge"`
}

// Total returns what the application and the judges cost together.
func (s Spending) Total() Usage {
	s.App.Add(s.Judge)
	return s.App
}

// TokensText writes the token count without claiming more than is known: "1,200", "at least 1,200" or "unknown".
func (u Usage) TokensText() text.Message {
	return qualified(text.New("%d", text.Count(u.Tokens())), u.Uncounted, u.Calls)
}

// CostText writes the cost likewise. It has no currency sign: it is in whatever unit the prices were given in.
func (u Usage) CostText() text.Message {
	return qualified(text.Verbatim(FormatCost(u.Cost)), u.Unpriced, u.Calls)
}

func qualified(figure text.Message, missing, calls int64) text.Message {
	switch missing {
	case 0:
		return figure
	case calls:
		return text.New("unknown")
	}
	return text.New("at least %s", figure)
}

// FormatCost writes an amount with enough decimals that a small one does not read as nothing.
func FormatCost(cost float64) string {
	switch {
	case cost == 0:
		return "0"
	case cost < 0.0001:
		return "<0.0001"
	case cost < 1:
		return strconv.FormatFloat(cost, 'f', 4, 64)
	}
	return humanize.FormatFloat("#,###.##", cost)
}
