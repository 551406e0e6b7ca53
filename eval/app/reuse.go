package app

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/knowledge"
)

// UnsentColumn names the column whose passages an application hands on to the scorers without sending them to its
// model. It is "" if there is none.
func UnsentColumn(spec eval.App, header *eval.Header) string {
	sent := slices.Contains(Variables(spec), eval.VarPassages) ||
		slices.Contains(header.ColumnsIn(spec.System, spec.Prompt), header.Roles.Passages)
	if spec.Kind != eval.AppPrompt || spec.Knowledge != nil || sent {
		return ""
	}
	return header.Roles.Passages
}

// Reuse returns an earlier output as the answer to a row, unless the application now retrieves other passages for it.
// The caller must know that the rest of the request is the same. It asks no model for an answer.
func Reuse(ctx context.Context, application Application, row eval.Row, earlier eval.Output) (_ eval.Output, same bool, err error) {
	p, isPrompt := application.(*prompt)
	if !isPrompt {
		return earlier, true, nil
	}
	passages, sources, err := p.passages(ctx, row)
	same = err == nil && (p.retriever == nil || slices.Equal(passages, earlier.Passages))
	earlier.Passages, earlier.Sources = passages, sources
	return earlier, same, err
}

// ReuseOrAnswer is Reuse that asks the model where the passages differ, without retrieving them a second time.
func ReuseOrAnswer(
	ctx context.Context, application Application, row eval.Row, earlier eval.Output,
) (output eval.Output, reused bool, err error) {
	output, reused, err = Reuse(ctx, application, row, earlier)
	if reused || err != nil {
		return output, reused, err
	}
	p := *application.(*prompt) //nolint:forcetypeassert // no other kind can differ
	var found retrieved
	for i, passage := range output.Passages {
		found = append(found, knowledge.Passage{Source: output.Sources[i], Text: passage})
	}
	p.retriever = found
	output, err = p.Answer(ctx, row)
	return output, false, err
}

// retrieved is a Retriever for a query whose passages have been found already.
type retrieved []knowledge.Passage

func (r retrieved) Retrieve(context.Context, string, int) ([]knowledge.Passage, error) { return r, nil }
