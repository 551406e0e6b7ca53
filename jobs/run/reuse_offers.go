package run

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/diff"
	"assay/eval/score"
	"assay/store"
)

// paidScorers names the shared scorers that call a model.
func (t *takeover) paidScorers() []string {
	return t.sharedScorers(func(s eval.Scorer) bool { return score.KindOf(s.Kind).Calls > 0 })
}

// judges names the shared scorers whose verdicts can vary from one call to the next.
func (t *takeover) judges() []string {
	return t.sharedScorers(func(s eval.Scorer) bool { return s.Kind.Judges() })
}

func (t *takeover) sharedScorers(wanted func(eval.Scorer) bool) (names []string) {
	for _, scorer := range t.frozen.Scorers {
		if wanted(scorer) && slices.Contains(t.Scorers, scorer.Name) {
			names = append(names, scorer.Name)
		}
	}
	return names
}

// verdictsOf keys by their requests the verdicts that some scorers, and a shared pairwise judge, gave one variant of
// the earlier task. It leaves out errors.
func (t *takeover) verdictsOf(earlier eval.Line, variant int, scorers []string) map[uint64]eval.Verdict {
	result, verdicts := earlier.Results[variant], map[uint64]eval.Verdict{}
	add := func(scorer string, outputs ...*eval.Output) {
		if verdict := result.Verdicts[scorer]; verdict.Settled() && verdict.Error.IsZero() && !slices.Contains(outputs, nil) {
			verdicts[t.Then.Verdict(scorer, earlier.Row, outputs...)] = verdict
		}
	}
	for _, scorer := range scorers {
		add(scorer, result.Output)
	}
	if t.Pairwise {
		add(eval.NamePairwise, earlier.Results[0].Output, result.Output)
	}
	return verdicts
}

// judgesOffers returns the judges' verdicts on every output of an earlier line.
func (t *takeover) judgesOffers(earlier eval.Line, judges []string) (offers []eval.Offer) {
	for from := range earlier.Results {
		offer := eval.Offer{Verdicts: t.verdictsOf(earlier, from, judges)}
		for variant, counterpart := range t.Variants {
			if counterpart.Variant == from {
				offer.Variants = append(offer.Variants, variant)
			}
		}
		if len(offer.Verdicts) > 0 {
			offers = append(offers, offer)
		}
	}
	return offers
}

// offerShelf gives a run the offers that were stored when its task was seeded.
type offerShelf struct {
	results  *store.Results
	requests *diff.Requests
}

// openOffers returns nil for a task that has none.
func openOffers(ctx context.Context, results *store.Results) (*offerShelf, error) {
	if has, err := results.HasOffers(ctx); err != nil || !has {
		return nil, err
	}
	return &offerShelf{results, diff.NewRequests(results.Task().Frozen)}, nil
}

// dropOffers frees the room that the offers take, once neither resuming nor retrying can need them.
func (r *Run) dropOffers(shelf *offerShelf) error {
	if shelf == nil || r.calls.Err() != nil {
		return nil //nolint:nilerr // a stopped run may be resumed, so its offers stay
	}
	task, err := r.w.Task(r.calls, r.task.ID)
	if err != nil || !task.Progress.Finished() || task.Progress.Errors > 0 {
		return err
	}
	return shelf.results.DropOffers(r.calls)
}

// hand gives each output of a line the offers for it, the closest first: where the earlier task had several verdicts
// on one request, the one that this output is compared with must be kept.
func (s *offerShelf) hand(ctx context.Context, line eval.Line, outputs []*outputWork) error {
	if s == nil {
		return nil
	}
	offers, err := s.results.Offers(ctx, line.Row.Position, line.Repeat)
	for variant, o := range outputs {
		var ranked [3][]eval.Offer
		for _, offer := range offers {
			switch own := slices.Contains(offer.Variants, variant); {
			case own && offer.Repeat == line.Repeat:
				ranked[0] = append(ranked[0], offer)
			case offer.Origin != eval.FromAgainst:
			case own:
				ranked[1] = append(ranked[1], offer)
			default:
				ranked[2] = append(ranked[2], offer)
			}
		}
		o.offers = slices.Concat(ranked[:]...)
	}
	return err
}

// askUnlessOffered takes an offered output if the passages that are retrieved now are the ones that it was made from.
func (o *outputWork) askUnlessOffered(ctx context.Context) (eval.Output, error) {
	// The task may have taken up a changed application since it was seeded.
	if len(o.offers) == 0 || o.offers[0].Output == nil || o.offers[0].Request != o.shelf.requests.Output(o.change.Variant, o.row) {
		return o.ask(ctx)
	}
	history, _ := o.row.History()
	if seen := o.offers[0].Output.History; seen != nil && eval.DigestMessages(0, seen) != eval.DigestMessages(0, history) {
		return o.ask(ctx)
	}
	output, reused, err := app.ReuseOrAnswer(app.WithRepeat(ctx, o.change.Repeat), o.Apps[o.change.Variant], o.row, *o.offers[0].Output)
	if reused {
		o.change.Reused[eval.FromReused].Outputs++
	}
	return output, err
}

// takeOffered returns an earlier verdict on the same request, if one is offered, and counts it as reused.
func (o *outputWork) takeOffered(scorer string, outputs ...*eval.Output) (eval.Verdict, bool) {
	if len(o.offers) == 0 {
		return eval.Verdict{}, false
	}
	request := o.shelf.requests.Verdict(scorer, o.row, outputs...)
	for _, offer := range o.offers {
		if verdict, ok := offer.Verdicts[request]; ok {
			o.change.Reused[offer.Origin].Verdicts++
			return verdict, true
		}
	}
	return eval.Verdict{}, false
}
