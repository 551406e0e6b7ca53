package store

import (
	"context"
	"iter"

	"assay/eval"
)

// RepeatsAt is StreamAt for every repeat: it gives a row's repeats in order, then the next row's.
func (r *Results) RepeatsAt(ctx context.Context, positions []int) iter.Seq2[eval.Line, error] {
	return r.interleaved(func(repeat *Results) iter.Seq2[eval.Line, error] { return repeat.StreamAt(ctx, positions) })
}

// Lines streams every row with its results, in row order. A row's repeats follow each other.
func (r *Results) Lines(ctx context.Context) iter.Seq2[eval.Line, error] {
	return r.interleaved(func(repeat *Results) iter.Seq2[eval.Line, error] {
		return func(yield func(eval.Line, error) bool) {
			for from := 0; from < r.frozen.Rows; from += pageRows {
				if !repeat.yieldLines(ctx, positionsFrom(from, min(from+pageRows, r.frozen.Rows)), yield) {
					return
				}
			}
		}
	})
}

// interleaved opens a stream for each repeat, and takes a line from each in turn. The streams must be equally long.
func (r *Results) interleaved(open func(repeat *Results) iter.Seq2[eval.Line, error]) iter.Seq2[eval.Line, error] {
	if r.frozen.RepeatCount() == 1 {
		return open(r)
	}
	return func(yield func(eval.Line, error) bool) {
		var streams []func() (eval.Line, error, bool)
		for repeat := range r.frozen.RepeatCount() {
			next, stop := iter.Pull2(open(r.ofRepeat(repeat)))
			defer stop()
			streams = append(streams, next)
		}
		for {
			for _, next := range streams {
				if line, err, ok := next(); !ok || !yield(line, err) || err != nil {
					return
				}
			}
		}
	}
}

// RepeatExcerptsAt is ExcerptsAt for every repeat, in the order of RepeatsAt.
func (r *Results) RepeatExcerptsAt(ctx context.Context, positions []int) ([]eval.Line, error) {
	return excerptsOf(ctx, r.RepeatsAt(ctx, positions))
}

// RepeatsOf returns one row, whole, with a line for each repeat.
func (r *Results) RepeatsOf(ctx context.Context, position int) (lines []eval.Line, err error) {
	lines = make([]eval.Line, r.frozen.RepeatCount())
	for repeat := range lines {
		if lines[repeat], err = r.LineAt(ctx, position, repeat); err != nil {
			return nil, err
		}
	}
	return lines, nil
}
