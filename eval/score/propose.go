package score

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/llm"
	"assay/eval/text"
)

// Disagreement is an output on which a judge and people differ.
type Disagreement struct {
	Labelled
	// Verdict and Reason are the judge's.
	Verdict, Reason string
}

// ProposalRequest writes what a model needs in order to propose a better prompt. Long texts are shortened.
// The prompt's worked examples are left out, since Propose puts them back.
func ProposalRequest(prompt string, disagreements []Disagreement) string {
	const longest = 3000
	var b strings.Builder
	fmt.Fprintf(&b, "<judge_prompt>\n%s\n</judge_prompt>\n", workedExample.ReplaceAllString(prompt, ""))
	for i, d := range disagreements {
		fmt.Fprintf(&b, "\nCase %d\n%sThe judge's wrong verdict: %s\n%s", i+1, d.describe(prompt, "", longest),
			d.Verdict, fenced("reason_of_judge", eval.Shorten(d.Reason, longest)))
	}
	return b.String()
}

// Propose sends a ProposalRequest, and returns the new prompt with the worked examples of the old one.
func Propose(ctx context.Context, client *llm.Client, prompt, request string) (string, error) {
	q := question[string]{
		client: client, params: judgeParams(nil), system: promptText("propose"), key: "prompt",
		schema: objectSchema(field{"reason", stringSchema}, field{"prompt", stringSchema}),
	}
	return q.ask(ctx, request, func(verdict json.RawMessage) (string, error) {
		var reply struct{ Prompt scalar }
		if err := decodeVerdict(verdict, &reply); err != nil {
			return "", err
		}
		proposed, want := string(reply.Prompt), eval.VariablesIn(prompt)
		if !slices.Equal(slices.Sorted(slices.Values(eval.VariablesIn(proposed))), slices.Sorted(slices.Values(want))) {
			return "", text.Errorf("the prompt must use exactly these variables: %s", text.Commas(eval.InBraces(want)))
		}
		return insertExamples(proposed, strings.Join(workedExample.FindAllString(prompt, -1), "")), nil
	})
}
