package eval

import (
	"encoding/json"
	"time"

	"assay/eval/text"
)

// Output is one variant's answer to one row, or the reason that there is none.
type Output struct {
	Text     string
	Passages []string
	// Sources is empty, or says for each of Passages where it is from.
	Sources   []Source
	ToolCalls []ToolCall
	// HasCallsPath says that a service's reply had its tool calls path, though with no call there.
	HasCallsPath bool `json:",omitempty"`
	// Reasoning is what the model thought before it answered. It is shown, and never scored.
	Reasoning string
	Error     text.Message
	// Latency and FirstToken are the provider's, without queueing or backoff. Zero means not measured.
	Latency, FirstToken time.Duration
	Usage               Usage
	// History is what the application saw before a played turn. It is worked out from the earlier turns, not stored.
	History []Message `json:",omitempty"`
	// ConversationID is what a service that keeps the history knows the conversation by. It lasts only as long as a run.
	ConversationID string `json:",omitempty"`
}

// Source is where a passage is from. What is not known is left empty.
type Source struct {
	Document string `json:"document,omitempty"`
	Heading  string `json:"heading,omitempty"`
	// Page counts from 1.
	Page int `json:"page,omitempty"`
}

// Score is a metric's value for one output.
type Score struct {
	Metric string  `json:"metric"`
	Value  float64 `json:"value"`
	// Category is the name of the one that was chosen, if the metric has categories.
	Category string       `json:"category,omitempty"`
	Reason   text.Message `json:"reason,omitzero"`
}

// Verdict is what one scorer made of one output: each of its metrics is scored or skipped, or else there is an error.
type Verdict struct {
	Scores []Score `json:"scores,omitempty"`
	// Skipped names the metrics that do not apply to the row.
	Skipped []string `json:"skipped,omitempty"`
	// Unmet has the checklist's items that the output missed, or the numbers, from 1, of the rules that it failed.
	// It is set only if the scorer ListsUnmet.
	Unmet []string `json:"unmet,omitempty"`
	// The RAG scorer sets RAG in place of Detail. Read either with Details.
	Detail     *Detail      `json:"detail,omitempty"`
	RAG        *RAGDetail   `json:"rag,omitempty"`
	Preference *Preference  `json:"preference,omitempty"`
	Error      text.Message `json:"error,omitzero"`
	// Steps holds the replies already paid for, while a scorer that makes several calls is not through.
	Steps map[string]json.RawMessage `json:"steps,omitempty"`
}

// Settled reports whether the scorer is through with the output.
func (v Verdict) Settled() bool {
	return len(v.Scores) > 0 || len(v.Skipped) > 0 || v.Preference != nil || !v.Error.IsZero()
}

// Preference is the pairwise judge's verdict on a variant against the baseline.
type Preference struct {
	Outcome Outcome `json:"outcome"`
	// Flipped says that the two orders gave different verdicts, which makes the outcome a tie.
	Flipped bool `json:"flipped,omitempty"`
	// Identical says that the outputs were the same, so no judge was asked.
	Identical bool         `json:"identical,omitempty"`
	Reason    text.Message `json:"reason,omitzero"`
}

// Result is all that is known of one row under one variant, in one repeat.
type Result struct {
	// Output is nil until the application has answered or failed.
	Output *Output
	// Verdicts is keyed by scorer name. The pairwise verdict is under NamePairwise, on every variant but the baseline.
	// A failed output has none.
	Verdicts map[string]Verdict
	// Done says that no work is left on this result.
	Done bool
}

// Score returns the result's score on a metric.
func (r Result) Score(metric Metric) (Score, bool) {
	for _, score := range r.Verdicts[metric.Scorer].Scores {
		if score.Metric == metric.Name {
			return score, true
		}
	}
	return Score{}, false
}

// Errors returns the result's errors, keyed by scorer name or NameApp. It is nil if there are none.
func (r Result) Errors() map[string]text.Message {
	if r.Output != nil && !r.Output.Error.IsZero() {
		return map[string]text.Message{NameApp: r.Output.Error}
	}
	var found map[string]text.Message
	for name, verdict := range r.Verdicts {
		if !verdict.Error.IsZero() {
			if found == nil {
				found = map[string]text.Message{}
			}
			found[name] = verdict.Error
		}
	}
	return found
}

// Line is a row with its results in one repeat, one for each of the task's variants.
type Line struct {
	Row Row
	// Repeat counts from 0.
	Repeat  int
	Results []Result
}
