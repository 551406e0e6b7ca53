package jobs

import (
	"context"
	"errors"
	"slices"

	"assay/eval"
	"assay/eval/call"
	"assay/store"
)

// line works on a row for every variant, updating line.Results. It leaves unfinished what must wait for other rows to
// show more of a service. Its error is one that must stop the run.
func (w *worker) line(ctx context.Context, line eval.Line) error {
	units := make([]*unit, len(line.Results))
	for variant, result := range line.Results {
		units[variant] = &unit{
			worker: w, row: line.Row,
			caller: &call.Caller{Owner: w.caller.Owner, Stop: w.caller.Stop, Trace: w.caller.Trace, Impatient: w.caller.Impatient},
			change: store.Change{Position: line.Row.Position, Variant: variant, Repeat: line.Repeat, Result: result},
		}
		w.held.restore(units[variant])
	}
	err := (&rowWork{worker: w, line: line, units: units}).advance(ctx)
	// This row's reply may have shown how to read those that are held.
	return errors.Join(err, w.held.release(ctx))
}

// rowWork is a row in hand, with a unit for each variant.
type rowWork struct {
	*worker
	line  eval.Line
	units []*unit
}

// advance takes a row as far as it can go without knowing more of its services.
func (r *rowWork) advance(ctx context.Context) error {
	units := r.units
	// A baseline that is done is still compared, so its passages are evidence and may lack it.
	if baseline := units[0]; r.Pairwise != nil && baseline.change.Result.Done && baseline.change.Result.Output.Error == "" {
		baseline.waiting = r.passages.note(baseline) && r.passages.isReader(eval.NamePairwise)
	}
	err := inParallel(len(units), func(i int) error { return units[i].phase(ctx, units[i].answerAndScore) })
	if err == nil && r.Pairwise != nil && !slices.ContainsFunc(units, func(u *unit) bool { return u.waiting }) {
		err = inParallel(len(units)-1, func(i int) error {
			return units[i+1].phase(ctx, func(ctx context.Context) error { return units[i+1].compare(ctx, units[0]) })
		})
	}
	for variant, u := range units {
		u.countAsScoring(false)
		r.line.Results[variant] = u.change.Result
	}
	if err == nil && slices.ContainsFunc(units, func(u *unit) bool { return u.heldReply != nil }) {
		r.held.add(r)
	}
	return err
}
