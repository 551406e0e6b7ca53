package run

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/score"
	"assay/store"
)

// maxPricedSearches bounds how many searches of changed documents a person waits for. Past it, a price is AtMost.
const maxPricedSearches = 5000

// Price is what a task will take, if no call fails or has to be made again.
type Price struct {
	Calls int `json:"calls"`
	// AtMost says that some of the calls may be spared, where an output or its passages turn out as they were before,
	// or two variants give the same output.
	AtMost bool `json:"at_most,omitempty"`
	// EmbedsDocuments says that changed documents must be embedded first, with calls that are not counted here.
	EmbedsDocuments bool `json:"embeds_documents,omitempty"`
	// Cost is estimated from the tokens of earlier calls and today's prices. It leaves out the Unpriced calls.
	Cost     float64 `json:"cost"`
	Unpriced int     `json:"unpriced,omitempty"`
}

// Prices is what running a task again takes, with and without reuse.
type Prices struct {
	Rows        eval.RowCounts `json:"rows"`
	OnlyChanged Price          `json:"only_changed"`
	Everything  Price          `json:"everything"`
	// ScorersUpgraded says that an earlier release gave the verdicts, so that none is reused.
	ScorersUpgraded bool `json:"scorers_upgraded,omitempty"`
}

// PriceAgain counts the calls of a task that has not started, with and without reusing an earlier one. It makes none.
func PriceAgain(ctx context.Context, w store.Workspace, frozen *eval.Frozen, earlierID int64) (Prices, error) {
	earlier, err := w.Reusable(ctx, earlierID)
	if err != nil {
		return Prices{}, err
	}
	t, err := newTakeover(ctx, frozen, w.RowsOf(frozen), earlier)
	if err != nil {
		return Prices{}, err
	}
	if err := t.lookCloser(ctx, w, frozen.Outputs() <= maxPricedSearches); err != nil {
		return Prices{}, err
	}
	blanks, err := t.blanks(ctx)
	if err != nil {
		return Prices{}, err
	}
	left, everything := newWorkCount(frozen, blanks), newWorkCount(frozen, blanks)
	for repeat := range t.repeats() {
		if err := t.countTaken(ctx, repeat, left); err != nil {
			return Prices{}, err
		}
	}
	spending, err := earlier.SpendingBehind(ctx)
	if err != nil {
		return Prices{}, err
	}
	return Prices{t.pairing.Counts(), t.price(left, spending), t.price(everything, spending), earlier.Outdated && len(frozen.Metrics) > 0}, nil
}

func (t *takeover) price(work *workCount, spending []eval.Spending) Price {
	f := t.frozen
	p := Price{AtMost: work.offered || f.Judge != nil && work.settledPairs < f.Outputs()-f.Rows*f.RepeatCount()}
	var judged eval.Usage
	for _, spent := range spending {
		judged.Add(spent.Judge)
	}
	embedded, asks := map[eval.Knowledge]bool{}, false
	for variant := range work.steps {
		spec, asked := f.Variants[variant].App, work.left(variant, eval.NameApp)
		asks = asks || asked > 0
		if k := spec.Knowledge; k != nil && k.EmbeddingModel != "" {
			embedded[*k], asked = true, 2*asked // each query is embedded first
		}
		if f.Roles.HasConversations() && app.EmbedsFollowUpsTwice(spec) {
			asked, p.AtMost = asked+work.left(variant, eval.NameApp), true
		}
		if spec.Kind != eval.AppRecorded {
			p.add(asked, f.Models[spec.Model], spending[max(t.Variants[variant].Variant, 0)].App)
		}
		for _, scorer := range f.Scorers {
			p.add(work.left(variant, scorer.Name)*score.KindOf(scorer.Kind).Calls, f.Models[scorer.Model], judged)
		}
		if f.Judge != nil {
			p.add(2*work.left(variant, eval.NamePairwise), f.Models[f.Judge.Model], judged)
		}
	}
	for k := range embedded {
		if asks {
			p.Calls++ // the stored embeddings are checked against the model
			p.EmbedsDocuments = p.EmbedsDocuments || !t.wasEmbedded(k)
		}
	}
	p.AtMost = p.AtMost && p.Calls > 0
	return p
}

// wasEmbedded reports whether the earlier task searched the same documents with the same embedding model.
func (t *takeover) wasEmbedded(k eval.Knowledge) bool {
	then := t.earlier.Task().Frozen
	return slices.ContainsFunc(then.Variants, func(v eval.Variant) bool {
		before := v.App.Knowledge
		return before != nil && before.Version == k.Version &&
			then.Models[before.EmbeddingModel].Fingerprint(nil) == t.frozen.Models[k.EmbeddingModel].Fingerprint(nil)
	})
}

// add counts calls to a model, each with as many tokens as the earlier ones had on average.
func (p *Price) add(calls int, model eval.Model, earlier eval.Usage) {
	p.Calls += calls
	counted := earlier.Calls - earlier.Uncounted
	if !model.Priced() || counted <= 0 {
		p.Unpriced += calls
		return
	}
	p.Cost += model.Cost(earlier.InputTokens, earlier.OutputTokens) * float64(calls) / float64(counted)
}
