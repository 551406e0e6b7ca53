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

// workCount counts the steps that make calls and that a task has yet to do.
type workCount struct {
	// steps is by variant.
	steps [][]stepCount
	// settledPairs counts the comparisons whose two outputs are known, and offered says that an offer may spare a step.
	settledPairs int
	offered      bool
}

type stepCount struct {
	// name is eval.NameApp, a scorer's name or eval.NamePairwise.
	name string
	left int
	// spared reports whether the step makes no call on the row at a position.
	spared func(position int) bool
}

func newWorkCount(f *eval.Frozen, blanks blanks) *workCount {
	w := &workCount{steps: make([][]stepCount, len(f.Variants))}
	for variant := range f.Variants {
		names := []string{eval.NameApp}
		for _, scorer := range f.Scorers {
			if score.KindOf(scorer.Kind).Calls > 0 {
				names = append(names, scorer.Name)
			}
		}
		if f.Judge != nil && variant > 0 {
			names = append(names, eval.NamePairwise)
		}
		for _, name := range names {
			step := stepCount{name: name, spared: blanks.sparing(variant, name)}
			for position := range f.Rows {
				if !step.spared(position) {
					step.left += f.RepeatCount()
				}
			}
			w.steps[variant] = append(w.steps[variant], step)
		}
	}
	return w
}

// left returns how often a variant has yet to do a step.
func (w *workCount) left(variant int, name string) int {
	for _, step := range w.steps[variant] {
		if step.name == name {
			return step.left
		}
	}
	return 0
}

// take strikes off an output and its verdicts. baseline is the digest of the baseline's output, or 0 if that is to come.
func (w *workCount) take(position, variant int, digest, baseline uint64, scorers []string) {
	for i := range w.steps[variant] {
		step := &w.steps[variant][i]
		taken := step.name == eval.NameApp || slices.Contains(scorers, step.name)
		if step.name == eval.NamePairwise && baseline != 0 {
			w.settledPairs++
			taken = taken || digest == baseline // no judge is asked about identical outputs
		}
		if taken && !step.spared(position) {
			step.left--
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

// sparing returns a test of whether a variant's step makes no call on the row at a position.
func (b blanks) sparing(variant int, step string) func(position int) bool {
	references, outputs, whole := b.references[step], b.outputs[variant], b.whole[step]
	return func(position int) bool {
		blank := func(cells []string) bool { return cells != nil && strings.TrimSpace(cells[position]) == "" }
		return blank(references) || blank(outputs) || whole && b.conversations.Turn(position).HasNext
	}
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
