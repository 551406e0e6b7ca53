package web

import (
	"context"

	"assay/eval"
	"assay/eval/report"
	"assay/store"
	reportview "assay/views/report"
)

// comparedResults is one side of a comparison, opened.
type comparedResults struct {
	*store.Results
	variant int
}

// changedRows reads each change's row in both tasks.
func changedRows(
	ctx context.Context, before, after comparedResults, metric string, changes []report.Change,
) (rows []reportview.ChangedRow, err error) {
	for _, change := range changes {
		row, fell := reportview.ChangedRow{Change: change}, change.Standing != report.Better
		if row.BeforeLine, err = before.extremeRepeat(ctx, change.BeforePosition, metric, !fell); err != nil {
			return nil, err
		}
		if row.AfterLine, err = after.extremeRepeat(ctx, change.AfterPosition, metric, fell); err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// comparedLength is more characters of a text than a changed row shows or compares.
const comparedLength = 4000

// extremeRepeat returns the start of a row's lowest or highest scoring repeat. Where a mean has moved, the first
// repeats of the two tasks may well be alike.
func (c comparedResults) extremeRepeat(ctx context.Context, position int, metric string, lowest bool) (eval.Line, error) {
	frozen, chosen := c.Task().Frozen, 0
	if frozen.RepeatCount() > 1 {
		repeats, err := c.RepeatMeasures(ctx)
		if err != nil {
			return eval.Line{}, err
		}
		for repeat, measures := range repeats {
			score, scored := measures[c.variant][position].Score(frozen.MetricIndex(metric))
			extreme, found := repeats[chosen][c.variant][position].Score(frozen.MetricIndex(metric))
			if scored && (!found || lowest && score < extreme || !lowest && score > extreme) {
				chosen = repeat
			}
		}
	}
	line, err := c.LineAt(ctx, position, chosen)
	if err == nil {
		line.Shorten(ctx, comparedLength)
	}
	return line, err
}
