package run

import (
	"fmt"
	"slices"

	"assay/eval"
	"assay/store"
)

// seed stores what the task takes from earlier ones, so that the work left is whatever has no result. It skips what is
// stored already, so it can be interrupted and done again. Afterwards the task needs nothing of the earlier ones.
func (r *Run) seed(results *store.Results) error {
	ids, err := results.EarlierIDs(r.accepting)
	if err != nil {
		return err
	}
	for origin, id := range ids {
		if id == 0 {
			continue
		}
		earlier, err := r.w.Reusable(r.accepting, id)
		if err != nil {
			return fmt.Errorf("open the earlier task: %w", err)
		}
		t, err := newTakeover(r.accepting, results.Task().Frozen, results.TaskRows, earlier)
		if err != nil {
			return fmt.Errorf("pair the rows: %w", err)
		}
		if eval.ReuseOrigin(origin) == eval.FromAgainst {
			err = r.offerJudgesVerdicts(results, t)
		} else {
			err = r.takeResults(results, t)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Run) takeResults(results *store.Results, t *takeover) error {
	ctx := r.accepting
	t.rescore = r.task.SourceID != 0
	// Searching is left to the run, which does many rows at once and shows its progress.
	if err := t.lookCloser(ctx, r.w, false); err != nil {
		return err
	}
	mayOffer := t.Pairwise || t.paidScorers() != nil
	for repeat := range t.repeats() {
		earlier, err := t.earlier.InRepeat(repeat).Measures(ctx)
		if err != nil {
			return err
		}
		t.findReplays(earlier)
		stored, err := results.MeasuresOf(ctx, repeat)
		if err != nil {
			return err
		}
		for from, to := range positionPages(t.frozen.Rows) {
			var copies []store.Copy
			var toInspect []int
			for position := from; position < to; position++ {
				before, settled := len(copies), false
				copies, settled = t.copies(copies, earlier, position)
				partly := len(copies)-before < len(t.Variants) && t.pairing.Earlier[position] != eval.NoPartner
				if !settled || partly && mayOffer {
					toInspect = append(toInspect, position)
				}
			}
			copies = slices.DeleteFunc(copies, func(c store.Copy) bool { return stored[c.Variant][c.Position].Flags != 0 })
			if err := results.CopyResults(ctx, t.earlier.InRepeat(repeat), copies); err != nil {
				return r.unlessStopped(err)
			}
			taken := map[[2]int]bool{}
			for _, c := range copies {
				taken[[2]int{c.Position, c.Variant}] = true
			}
			err := r.takeInspected(results, t, repeat, toInspect, func(position, variant int) bool {
				return taken[[2]int{position, variant}] || stored[variant][position].Flags != 0
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// repeats returns how many repeats both tasks have.
func (t *takeover) repeats() int {
	return min(t.frozen.RepeatCount(), t.earlier.Task().Frozen.RepeatCount())
}

func (r *Run) takeInspected(results *store.Results, t *takeover, repeat int, positions []int, has func(position, variant int) bool) error {
	batch := seedBatch{results: results, origin: eval.FromReused, repeat: repeat}
	err := t.partners(r.accepting, repeat, positions, func(position int, earlier eval.Line) error {
		found, err := t.inspect(r.accepting, position, earlier)
		if err != nil {
			return err
		}
		changes := slices.DeleteFunc(found.changes, func(c store.Change) bool { return c.Result.Output == nil || has(position, c.Variant) })
		return batch.add(position, earlier.Size(), changes, found.offers)
	})
	if err != nil {
		return err
	}
	return batch.flush()
}

func (r *Run) offerJudgesVerdicts(results *store.Results, t *takeover) error {
	judges := t.judges()
	if judges == nil && !t.Pairwise {
		return nil
	}
	var paired []int
	for position, partner := range t.pairing.Earlier {
		if partner != eval.NoPartner {
			paired = append(paired, position)
		}
	}
	for repeat := range t.earlier.Task().Frozen.RepeatCount() {
		batch := seedBatch{results: results, origin: eval.FromAgainst, repeat: repeat}
		err := t.partners(r.accepting, repeat, paired, func(position int, earlier eval.Line) error {
			return batch.add(position, earlier.Size(), nil, t.judgesOffers(earlier, judges))
		})
		if err == nil {
			err = batch.flush()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// asksApplication reports whether seeding may have left an output to make.
func (r *Run) asksApplication(results *store.Results) (bool, error) {
	if task := results.Task(); task.SourceID != 0 || task.Frozen.Reuses == nil {
		return task.SourceID == 0, nil
	}
	repeats, err := results.RepeatMeasures(r.calls)
	for _, measures := range repeats {
		for _, own := range measures {
			if slices.ContainsFunc(own, func(m eval.Measure) bool { return m.Flags == 0 }) {
				return true, err
			}
		}
	}
	return false, err
}

// unlessStopped blames the database for an error, unless the run was asked to stop.
func (r *Run) unlessStopped(err error) error {
	if r.accepting.Err() != nil {
		return err
	}
	return storeError{err}
}

// seedBatch gathers the results and offers of a few rows into one commit each.
type seedBatch struct {
	results     *store.Results
	origin      eval.ReuseOrigin
	repeat      int
	changes     []store.Change
	offers      map[int][]eval.Offer
	rows, bytes int
}

func (b *seedBatch) add(position, bytes int, changes []store.Change, offers []eval.Offer) error {
	b.changes, b.rows, b.bytes = append(b.changes, changes...), b.rows+1, b.bytes+bytes
	if offers != nil {
		if b.offers == nil {
			b.offers = map[int][]eval.Offer{}
		}
		b.offers[position] = offers
	}
	if b.rows < prepareBatch && b.bytes < prepareBatchBytes {
		return nil
	}
	return b.flush()
}

func (b *seedBatch) flush() (err error) {
	if b.changes != nil {
		err = b.results.Save(b.changes...)
	}
	if err == nil && b.offers != nil {
		err = b.results.SaveOffers(b.origin, b.repeat, b.offers)
	}
	if b.changes, b.offers, b.rows, b.bytes = nil, nil, 0, 0; err != nil {
		return storeError{err}
	}
	return nil
}
