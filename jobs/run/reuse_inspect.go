package run

import (
	"cmp"
	"context"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/diff"
	"assay/eval/text"
	"assay/store"
)

// inspection is what a row can take from its partner.
type inspection struct {
	// changes is by variant. One has no output if the application must be asked.
	changes []store.Change
	// offers are for those variants.
	offers []eval.Offer
}

// inspect compares a row's requests with those of its partner.
func (t *takeover) inspect(ctx context.Context, position int, earlier eval.Line) (found inspection, err error) {
	rows, err := t.rows.Rows(ctx, []int{position})
	if err != nil {
		return found, err
	}
	row := rows[0]
	found.changes = make([]store.Change, len(t.Variants))
	for variant, from := range t.Variants {
		c := &found.changes[variant]
		c.Position, c.Variant, c.Repeat, c.NewOutput = position, variant, earlier.Repeat, true
		if from.Variant == eval.NoPartner {
			continue
		}
		offer := eval.Offer{
			Variants: []int{variant}, Request: t.Now.Output(variant, row), Verdicts: t.verdictsOf(earlier, from.Variant, t.Scorers),
		}
		if offer.Output, err = t.takeOutput(ctx, c, row, earlier); err != nil {
			return found, err
		}
		t.takeVerdicts(c, row, found.changes[0].Result.Output, offer)
		if offer.Output == nil {
			offer.Verdicts = t.verdictsOf(earlier, from.Variant, t.paidScorers())
		}
		waitsForBaseline := t.Pairwise && found.changes[0].Result.Output == nil
		if (c.Result.Output == nil || waitsForBaseline) && (offer.Output != nil || len(offer.Verdicts) > 0) {
			found.offers = append(found.offers, offer)
		}
	}
	return found, nil
}

// takeOutput gives a change its output, if that takes no call. Where only retrieving can tell whether the earlier
// output stands, it returns that.
func (t *takeover) takeOutput(ctx context.Context, c *store.Change, row eval.Row, earlier eval.Line) (open *eval.Output, err error) {
	from, spec, application := t.Variants[c.Variant], t.frozen.Variants[c.Variant].App, t.apps[c.Variant]
	result := earlier.Results[from.Variant]
	output := withReasoningApart(result.Output)
	usable := output != nil && output.Error.IsZero()
	switch {
	case t.rescore:
		// Only a failed output is ever taken away. Left missing, it would be paid for here as well as in the source.
		output = cmp.Or(output, &eval.Output{Error: text.New("This output had failed, and was being retried when it was copied.")})
	case !usable || t.isReplayed(c.Position, c.Variant) || from.Likeness == diff.Unlike || t.Then.Output(from.Variant, earlier.Row) != t.Now.Output(c.Variant, row):
		if spec.Kind == eval.AppRecorded {
			// The run records why a cell is no output.
			if recorded, err := application.Answer(ctx, row); err == nil {
				c.Result.Output = &recorded
			}
		}
		return nil, nil
	case lacksEvidence(spec, result):
		return nil, nil
	case application == nil && from.Likeness != diff.Alike:
		return output, nil
	case application != nil:
		reused, same, err := app.Reuse(ctx, application, row.After(output.History), *output)
		if !same {
			return nil, err
		}
		output = &reused
	}
	if c.Result.Output = output; usable {
		c.Reused[eval.FromReused].Outputs++
	}
	return nil, nil
}

func (t *takeover) takeVerdicts(c *store.Change, row eval.Row, baseline *eval.Output, offer eval.Offer) {
	output := c.Result.Output
	if output == nil || !output.Error.IsZero() {
		return
	}
	c.Result.Verdicts = map[string]eval.Verdict{}
	take := func(scorer string, outputs ...*eval.Output) {
		if verdict, ok := offer.Verdicts[t.Now.Verdict(scorer, row, outputs...)]; ok {
			c.Result.Verdicts[scorer] = verdict
			c.Reused[eval.FromReused].Verdicts++
		}
	}
	for _, scorer := range t.Scorers {
		take(scorer, output)
	}
	if t.Pairwise && c.Variant > 0 && baseline != nil {
		take(eval.NamePairwise, baseline, output)
	}
}
