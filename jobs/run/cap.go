package run

import (
	"assay/eval"
	"assay/eval/text"
)

// CapReached says in a sentence that spending has reached a cap. It returns the zero Message if it has not.
// Calls that came with no token counts count by their estimate.
func CapReached(limit eval.Cap, spent eval.Usage) text.Message {
	var reached text.Message
	switch cost, tokens := spent.Cost+spent.EstimatedCost, spent.Tokens()+spent.EstimatedTokens; {
	case limit.Cost > 0 && spent.Cost >= limit.Cost:
		reached = text.New("The task has reached its cost cap of %s.", eval.FormatCost(limit.Cost))
	case limit.Tokens > 0 && spent.Tokens() >= limit.Tokens:
		reached = text.New("The task has reached its cap of %d tokens.", limit.Tokens)
	case limit.Cost > 0 && cost >= limit.Cost:
		reached = text.New("The task has reached its cost cap of %s: with an estimate for the calls that gave no token "+
			"counts, it has spent about %s.", eval.FormatCost(limit.Cost), eval.FormatCost(cost))
	case limit.Tokens > 0 && tokens >= limit.Tokens:
		reached = text.New("The task has reached its cap of %d tokens: with an estimate for the calls that gave no token "+
			"counts, it has used about %d.", limit.Tokens, tokens)
	default:
		return reached
	}
	return text.Sentences(reached, text.New("Raise or remove the cap to go on."))
}
