package run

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
	row, err := w.newRowWork(ctx, line)
	if err != nil {
		return err
	}
	// This row's reply may have shown how to read those that are held.
	return errors.Join(row.advance(ctx), w.held.release(ctx))
}

func (w *worker) newRowWork(ctx context.Context, line eval.Line) (*rowWork, error) {
	outputs := make([]*outputWork, len(line.Results))
	for variant, result := range line.Results {
		outputs[variant] = &outputWork{
			worker: w, row: line.Row,
			caller: &call.Caller{Owner: w.caller.Owner, Stop: w.caller.Stop, Trace: w.caller.Trace},
			change: store.Change{Position: line.Row.Position, Variant: variant, Repeat: line.Repeat, Result: result},
		}
		w.held.restore(outputs[variant])
	}
	if err := w.shelf.hand(ctx, line, outputs); err != nil {
		w.stop(err)
		return nil, err
	}
	return &rowWork{worker: w, line: line, outputs: outputs}, nil
}

// rowWork is a row that is being worked on, with an outputWork for each variant.
type rowWork struct {
	*worker
	line    eval.Line
	outputs []*outputWork
}

func (r *rowWork) asking() []*outputWork { return r.outputs }

// advance takes a row as far as it can go without knowing more of its services.
func (r *rowWork) advance(ctx context.Context) error {
	outputs := r.outputs
	// A baseline that is done is still compared, so it is evidence and may have to wait for more.
	if baseline := outputs[0]; r.Pairwise != nil && baseline.change.Result.Done && baseline.change.Result.Output.Error.IsZero() {
		baseline.waiting = slices.Contains(r.evidence.note(baseline), eval.NamePairwise)
	}
	err := inParallel(len(outputs), func(i int) error { return outputs[i].runAndSave(ctx, outputs[i].answerAndScore) })
	if err == nil && r.Pairwise != nil && !slices.ContainsFunc(outputs, func(o *outputWork) bool { return o.waiting }) {
		err = inParallel(len(outputs)-1, func(i int) error {
			return outputs[i+1].runAndSave(ctx, func(ctx context.Context) error { return outputs[i+1].compare(ctx, outputs[0]) })
		})
	}
	for variant, o := range outputs {
		o.countAsScoring(false)
		r.line.Results[variant] = o.change.Result
	}
	if err == nil && slices.ContainsFunc(outputs, func(o *outputWork) bool { return o.heldReply != nil }) {
		r.held.add(r)
	}
	return err
}
