package llm

import (
	"slices"
	"strings"

	"assay/eval/call"
	"assay/eval/text"
)

// finishedReasons are the ways in which servers say that a model ended its reply by its own choice.
var finishedReasons = []string{
	"stop", "stop_sequence", "end_turn", "eos", "eos_token", "complete", "completed", "finished", "normal",
	"tool_calls", "tool_use", "function_call",
}

// Finished reports whether a finish reason is known to mean that the answer is whole.
func Finished(reason string) bool {
	return slices.Contains(finishedReasons, strings.ReplaceAll(strings.ToLower(reason), "-", "_"))
}

// CheckFinish returns the attempt's error for a reply whose finish reason is not known to mean that the answer is
// whole. It returns nil for one that is, and for "", which is no reason.
func CheckFinish(reason string) error {
	if reason == "" || Finished(reason) {
		return nil
	}
	stopped := call.NewCause("%s stopped before the end of its answer (finish reason %s)", reason)
	switch lower := strings.ToLower(reason); {
	case reachedTokenLimit(reason):
		return call.RowError(stopped, "", text.New("Raise its token limit, or ask for shorter answers."))
	case mentions(lower, "filter", "sensitive", "safety", "recitation", "prohibited", "blocklist", "refusal", "guardrail"):
		return call.Blocked(reason)
	case mentions(lower, "error", "abort", "insufficient_system_resource"):
		return call.Retryable(stopped, "")
	}
	return call.Unusable(call.NewCause("%s did not say that its answer is whole (finish reason %s)", reason), "",
		text.New(`Look that reason up in its documentation. A whole answer ends with "stop".`))
}

func reachedTokenLimit(reason string) bool {
	return slices.Contains([]string{"length", "max_tokens", "max_output_tokens", "model_length"}, strings.ToLower(reason))
}
