package eval

import (
	"strconv"

	"github.com/dustin/go-humanize"
)

// TokensText writes the token count without claiming more than is known: "1,200", "at least 1,200" or "unknown".
func (u Usage) TokensText() string {
	return qualified(FormatCount(u.Tokens()), u.Uncounted, u.Calls)
}

// CostText writes the cost likewise. It has no currency sign: it is in whatever unit the prices were given in.
func (u Usage) CostText() string { return qualified(FormatCost(u.Cost), u.Unpriced, u.Calls) }

func qualified(figure string, missing, calls int64) string {
	switch missing {
	case 0:
		return figure
	case calls:
		return "unknown"
	}
	return "at least " + figure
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
