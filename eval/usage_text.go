package eval

import (
	"strconv"

	"github.com/dustin/go-humanize"

	"assay/eval/text"
)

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
