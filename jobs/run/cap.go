package run

import (
	"fmt"

	"assay/eval"
)

// CapReached says in a sentence that spending has reached a cap. It returns "" if it has not.
// Calls that came with no token counts count by their estimate.
func CapReached(limit eval.Cap, spent eval.Usage) string {
	const advice = " Raise or remove the cap to go on."
	switch cost, tokens := spent.Cost+spent.EstimatedCost, spent.Tokens()+spent.EstimatedTokens; {
	case limit.Cost > 0 && spent.Cost >= limit.Cost:
		return fmt.Sprintf("The task has reached its cost cap of %s.", eval.FormatCost(limit.Cost)) + advice
	case limit.Tokens > 0 && spent.Tokens() >= limit.Tokens:
		return fmt.Sprintf("The task has reached its cap of %d tokens.", limit.Tokens) + advice
	case limit.Cost > 0 && cost >= limit.Cost:
		return fmt.Sprintf("The task has reached its cost cap of %s: with an estimate for the calls that gave no token "+
			"counts, it has spent about %s.", eval.FormatCost(limit.Cost), eval.FormatCost(cost)) + advice
	case limit.Tokens > 0 && tokens >= limit.Tokens:
		return fmt.Sprintf("The task has reached its cap of %d tokens: with an estimate for the calls that gave no token "+
			"counts, it has used about %d.", limit.Tokens, tokens) + advice
	}
	return ""
}
