package run

import (
	"context"
	"maps"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/diff"
	"assay/eval/plan"
	"assay/eval/score"
	"assay/store"
)

// workCount counts the steps that a task has to do.
type workCount struct {
	// steps is by variant, then by eval.NameApp, a scorer's name or eval.NamePairwise.
	steps  []map[string]int
	blanks blanks
	// settledPairs counts the comparisons whose two outputs are known, and offered says that an offer may spare a step.
	settledPairs int
	offered      bool
}

func newWorkCount(f *eval.Frozen, blanks blanks) *workCount {
	w := &workCount{blanks: blanks}
	for variant := range f.Variants {
		steps := map[string]int{eval.NameApp: 0}
		for _, scorer := range f.Scorers {
			steps[scorer.Name] = 0
		}
		if f.Judge != nil && variant > 0 {
			steps[eval.NamePairwise] = 0
		}
		for step := range steps {
			rows := 0
			for position := range f.Rows {
				if !blanks.spare(position, variant, step) {
					rows++
				}
			}
			steps[step] = rows * f.RepeatCount()
		}
		w.steps = append(w.steps, steps)
	}
	return w
}

// take strikes off an output and its verdicts. baseline is the digest of the baseline's output, or 0 if that is to come.
func (w *workCount) take(position, variant int, digest, baseline uint64, scorers []string) {
	steps := w.steps[variant]
	strike := func(step string) {
		if !w.blanks.spare(position, variant, step) {
			steps[step]--
		}
	}
	strike(eval.NameApp)
	for _, scorer := range scorers {
		strike(scorer)
	}
	if _, compared := steps[eval.NamePairwise]; compared && baseline != 0 {
		w.settledPairs++
		if digest == baseline && !slices.Contains(scorers, eval.NamePairwise) {
			strike(eval.NamePairwise) // no judge is asked about identical outputs
		}
	}
}

// blanks holds the cells, by position, whose being blank ends a step before it makes a call.
type blanks struct {
	// references is keyed by the paid scorers that read them, and outputs by the recorded variants.
	references map[string][]string
	outputs    map[int][]string
	// whole holds the scorers that skip every turn of the conversations but the last.
	whole         map[string]bool
	conversations eval.Conversations
}

func (b blanks) spare(position, variant int, step string) bool {
	blank := func(cells []string) bool { return cells != nil && strings.TrimSpace(cells[position]) == "" }
	return blank(b.references[step]) || blank(b.outputs[variant]) || b.whole[step] && b.conversations.Turn(position).HasNext
}

func (t *takeover) blanks(ctx context.Context) (b blanks, err error) {
	f := t.frozen
	b = blanks{map[string][]string{}, map[int][]string{}, map[string]bool{}, t.conversations}
	paid := map[string]plan.Reads{}
	for _, scorer := range f.Scorers {
		b.whole[scorer.Name] = score.JudgesWhole(scorer, f.Header())
		if score.KindOf(scorer.Kind).Calls > 0 {
			paid[scorer.Name] = plan.ScorerReads(f, scorer)
		}
	}
	if f.Judge != nil {
		paid[eval.NamePairwise] = plan.JudgeReads(f)
	}
	for name, reads := range paid {
		if slices.Contains(reads.All(), f.Roles.Reference) {
			if b.references[name], err = t.rows.ExactColumn(ctx, f.Roles.Reference); err != nil {
				return b, err
			}
		}
	}
	for i, variant := range f.Variants {
		if variant.App.Kind == eval.AppRecorded && variant.App.ToolCallsColumn == "" && len(paid) > 0 {
			if b.outputs[i], err = t.rows.ExactColumn(ctx, variant.App.Column); err != nil {
				return b, err
			}
		}
	}
	return b, nil
}

// countTaken strikes off what seeding one repeat would store.
func (t *takeover) countTaken(ctx context.Context, repeat int, left *workCount) error {
	earlier, err := t.earlier.InRepeat(repeat).Measures(ctx)
	if err != nil {
		return err
	}
	t.findReplays(earlier)
	var toInspect []int
	var copies []store.Copy
	mayOffer := t.paidScorers() != nil
	for position := range t.frozen.Rows {
		var settled bool
		if copies, settled = t.copies(copies[:0], earlier, position); !settled {
			toInspect = append(toInspect, position)
			continue
		}
		var baseline uint64
		for _, c := range copies {
			if c.Variant == 0 {
				baseline = c.Measure.Digest
			}
			left.take(position, c.Variant, c.Measure.Digest, baseline, c.Scorers)
		}
		for variant, from := range t.Variants {
			left.offered = left.offered || mayOffer && from.Likeness == diff.Unlike && t.measureOf(earlier, position, variant).Is(eval.Answered)
		}
	}
	return t.partners(ctx, repeat, toInspect, func(position int, line eval.Line) error {
		found, err := t.inspect(ctx, position, line)
		var baseline uint64
		for _, c := range found.changes {
			if c.Result.Output == nil {
				continue
			}
			if c.Variant == 0 {
				baseline = c.Result.Output.Digest()
			}
			left.take(position, c.Variant, c.Result.Output.Digest(), baseline, slices.Collect(maps.Keys(c.Result.Verdicts)))
		}
		left.offered = left.offered || found.offers != nil
		return err
	})
}
