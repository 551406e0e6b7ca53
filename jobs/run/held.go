package run

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/text"
	"assay/store"
)

// heldRows are the rows whose replies wait for another reply to show how their service's streams are to be read.
// No goroutine waits with them, so any number of rows can be held at any concurrency.
type heldRows struct {
	mu   sync.Mutex
	rows []heldWork
	// restored has the replies that earlier runs held, until their rows are taken up.
	restored map[resultKey]restoredReply
	// final says that no other reply will come.
	final atomic.Bool
}

// heldWork is a row, or a conversation, that waits with a reply.
type heldWork interface {
	// asking returns the outputs among which are those that hold one.
	asking() []*outputWork
	advance(ctx context.Context) error
}

type resultKey struct{ position, variant, repeat int }

// restoredReply has a nil reply if its application has changed since.
type restoredReply struct {
	reply *app.Held
	usage eval.Usage
}

// restore gives an output the reply that an earlier run held for it, if there is one.
func (h *heldRows) restore(o *outputWork) {
	h.mu.Lock()
	defer h.mu.Unlock()
	key := resultKey{o.change.Position, o.change.Variant, o.change.Repeat}
	if found, ok := h.restored[key]; ok {
		o.heldReply, o.answerUsage, o.change.WasHeld = found.reply, found.usage, true
		delete(h.restored, key)
	}
}

func (h *heldRows) add(row heldWork) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.rows = append(h.rows, row)
}

// canRead reports whether the time has come to read a held reply.
func (h *heldRows) canRead(reply *app.Held) bool { return h.final.Load() || reply.Ready() }

func (h *heldRows) takeReadable() (readable []heldWork) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.rows = slices.DeleteFunc(h.rows, func(row heldWork) bool {
		if !slices.ContainsFunc(row.asking(), func(o *outputWork) bool { return o.heldReply != nil && h.canRead(o.heldReply) }) {
			return false
		}
		readable = append(readable, row)
		return true
	})
	return readable
}

// release goes on with the rows whose replies can be read. Its error is one that must stop the run.
func (h *heldRows) release(ctx context.Context) error {
	for rows := h.takeReadable(); len(rows) > 0; rows = h.takeReadable() {
		if err := inParallel(len(rows), func(i int) error { return rows[i].advance(ctx) }); err != nil {
			return err
		}
	}
	return nil
}

// releaseAll finishes the rows that are still held once every row has been asked.
func (h *heldRows) releaseAll(ctx context.Context) error {
	h.final.Store(true)
	return h.release(ctx)
}

// ask calls the application, unless the output already holds its reply.
func (o *outputWork) ask(ctx context.Context) (eval.Output, error) {
	if _, err := o.row.History(); err != nil {
		return eval.Output{}, text.Errorf("This row's history cannot be read. %w", err)
	}
	ctx = app.WithRepeat(ctx, o.change.Repeat)
	switch {
	case o.heldReply == nil:
		return o.Apps[o.change.Variant].Answer(ctx, o.row)
	case o.held.canRead(o.heldReply):
		return o.heldReply.Answer(ctx, o.row)
	}
	return eval.Output{}, o.heldReply
}

// hold has the output wait with a reply, which is stored so that no later run pays for it again.
func (o *outputWork) hold(reply *app.Held) (err error) {
	if reply == o.heldReply {
		return nil
	}
	o.heldReply, o.change.WasHeld, o.dirty = reply, true, true
	if o.change.HeldReply, err = reply.Encode(o.answerUsage); err != nil {
		return internalError{err}
	}
	return reply.Halt
}

// rememberStreams gives each service what the task's earlier runs learnt and held, and stores what this one learns.
func (r *Run) rememberStreams(results *store.Results, w *worker) error {
	for i, variant := range w.Frozen.Variants {
		app.Remember(w.Apps[i], w.Frozen.Streams[variant.Name], func(shape eval.StreamShape) {
			if err := r.w.SaveStreamShape(context.Background(), r.task.ID, variant.Name, shape); err != nil {
				r.stop(storeError{err})
			}
		})
	}
	stored, err := results.HeldReplies(r.calls)
	if err != nil {
		return fmt.Errorf("read the held replies: %w", err)
	}
	w.held.restored = map[resultKey]restoredReply{}
	for _, held := range stored {
		reply, usage := app.Restore(w.Apps[held.Variant], held.Reply)
		w.held.restored[resultKey{held.Position, held.Variant, held.Repeat}] = restoredReply{reply, usage}
	}
	return nil
}

// finishRows works through the rows, and then through those that had to wait for what the others would show.
func (r *Run) finishRows(results *store.Results, w *worker, width func() int) error {
	if err := r.rememberStreams(results, w); err != nil {
		return err
	}
	if err := r.markOutputsFromEarlierRuns(results, w.evidence); err != nil {
		return err
	}
	err := r.feed(results, w, width)
	if err == nil && r.accepting.Err() == nil {
		err = w.held.releaseAll(r.calls)
	}
	switch {
	case w.evidence.halted.Load():
		return r.discardWaitingOutputs(results, w.evidence)
	case err != nil || r.accepting.Err() != nil:
		return err
	}
	return r.scoreWaitingOutputs(results, w, width)
}
