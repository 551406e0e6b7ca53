package report

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"assay/eval"
)

// outputs is one variant's results, seen by one metric.
type outputs struct {
	task *eval.Frozen
	src  Source
	// metric is -1 in a task without a scorer.
	variant, metric int
	// rows has each row's repeats folded into one.
	rows eval.Measures
	numbers
}

// SliceRows returns, in rising order, the positions of the rows in one of the slices that findings are about.
// Columns, turns and diagnoses have filters of their own.
func SliceRows(ctx context.Context, f *eval.Frozen, src Source, variant, metric int, trait eval.Trait, value string) ([]int32, error) {
	o := outputs{task: f, src: src, variant: variant, metric: metric}
	var list []eval.Slice
	var err error
	switch trait {
	case eval.TraitOutput:
		if o.repeats, err = src.RepeatMeasures(ctx); err == nil {
			list = o.byOutput()
		}
	case eval.TraitRetrieved, eval.TraitUnmet:
		list, err = src.OutputSlices(ctx, variant, metric)
	case eval.TraitTheme:
		var themes eval.ThemeSearches
		themes, err = src.ThemeSearches(ctx)
		list = themes.Of(variant).Slices()
	default:
		list, err = src.RowSlices(ctx)
	}
	for _, slice := range list {
		if slice.Trait == trait && slice.Value == value {
			return slice.Positions, err
		}
	}
	return nil, err
}

// rowSlices returns the slices that all of a task's variants share.
func rowSlices(ctx context.Context, src Source, conversations eval.Conversations) ([]eval.Slice, error) {
	list, err := src.RowSlices(ctx)
	if err != nil {
		return nil, fmt.Errorf("slicing the rows: %w", err)
	}
	turns := eval.Groups[int]{}
	for position := range conversations.Cells() {
		turns.Add(conversations.Turn(position).Number, position)
	}
	return slices.Concat(list, turns.Slices(eval.TraitTurn, strconv.Itoa)), nil
}

// ownSlices returns the slices that only this variant has.
func (o *outputs) ownSlices(ctx context.Context) ([]eval.Slice, error) {
	stored, err := o.src.OutputSlices(ctx, o.variant, o.metric)
	if err != nil {
		return nil, fmt.Errorf("slicing the outputs: %w", err)
	}
	return slices.Concat(o.byOutput(), o.byDiagnosis(), stored), nil
}

// byOutput groups the rows by the text of their worst repeat.
func (o *outputs) byOutput() []eval.Slice {
	digests := make([]uint64, o.task.Rows)
	for position := range digests {
		digests[position] = o.repeats[o.worstRepeat(position)][o.variant][position].Digest
	}
	return eval.SharedKeys(digests).Slices(eval.TraitOutput, func(digest uint64) string { return strconv.FormatUint(digest, 16) })
}

func (o *outputs) byDiagnosis() []eval.Slice {
	groups, own := eval.Groups[eval.Diagnosis]{}, o.rows[o.variant]
	for position := range own {
		for _, diagnosis := range own[position].Diagnoses {
			if diagnosis == eval.NoDiagnosis {
				break
			} else if diagnosis.IsFault() {
				groups.Add(diagnosis, position)
			}
		}
	}
	return groups.Slices(eval.TraitDiagnosis, eval.Diagnosis.String)
}

// worstRepeat returns the first of a row's repeats with the lowest score or, without a scorer, the first that lost.
func (o *outputs) worstRepeat(position int) (worst int) {
	if len(o.repeats) == 1 {
		return 0
	}
	lowest := math.Inf(1)
	for repeat, measures := range o.repeats {
		m := &measures[o.variant][position]
		value, ok := 0.0, m.Outcome == eval.Loss
		if o.metric >= 0 {
			value, ok = m.Score(o.metric)
		}
		if ok && value < lowest {
			worst, lowest = repeat, value
		}
	}
	return worst
}
