package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"assay/eval"
)

// record is a person's latest annotation of one output, with the last edit of each of its fields.
type record struct {
	eval.Annotation
	stamps map[string]eval.Stamp
}

// Annotate saves a person's whole annotation in place of their last on that output, and returns it as stored.
// An empty one withdraws their annotation. Bad input is eval.Problems.
func (r *Results) Annotate(ctx context.Context, a eval.Annotation) (eval.Annotation, error) {
	if a.QueueID != 0 {
		return a, eval.Invalid("queue", "A blind review takes scores only on its own page.")
	}
	a.Tidy()
	subject, err := r.check(ctx, a)
	if err != nil {
		return a, err
	}
	next := record{a, map[string]eval.Stamp{}}
	for _, field := range r.frozen.Fields() {
		next.stamps[field] = eval.Stamp{At: now()}
	}
	err = r.db.saver.join(func(tx *sql.Tx) error {
		last, err := r.lastRecord(tx, a)
		if err != nil {
			return err
		}
		return r.putRecord(tx, subject, last, &next)
	})
	return next.Annotation, err
}

// Edit changes one field of a person's annotation, unless they have edited that field since, and returns the
// annotation as it then stands. Sending an edit twice does no harm.
func (r *Results) Edit(ctx context.Context, userID int64, position, variant, repeat int, e eval.Edit) (eval.Annotation, error) {
	return r.edit(ctx, eval.Annotation{UserID: userID, Position: position, Variant: variant, Repeat: repeat}, e, nil)
}

// edit applies e to the annotation that key names. If that changes the field, changed runs in the same transaction,
// with the annotation as it was, and undoes the edit by failing. It may be nil.
func (r *Results) edit(
	ctx context.Context, key eval.Annotation, e eval.Edit, changed func(*sql.Tx, eval.Annotation) error,
) (eval.Annotation, error) {
	// Each field is valid or not on its own, so the check need not hold up the writer.
	alone, err := key.WithIn(r.frozen, e.Field, e.Value)
	var subject eval.Subject
	if err == nil {
		subject, err = r.check(ctx, alone)
	}
	if err == nil && !slices.Contains(r.frozen.Fields(), e.Field) {
		err = eval.Invalid("field", "This task has no such metric.")
	}
	if err != nil {
		return key, err
	}
	var next record
	err = r.db.saver.join(func(tx *sql.Tx) error {
		last, err := r.lastRecord(tx, key)
		if next = last; err != nil || !e.Stamp.Follows(last.stamps[e.Field]) {
			return err
		}
		next.stamps[e.Field] = e.Stamp
		if next.Annotation, err = last.WithIn(r.frozen, e.Field, e.Value); err != nil {
			return err
		}
		if err := r.putRecord(tx, subject, last, &next); err != nil || changed == nil || next.ID == last.ID {
			return err
		}
		return changed(tx, last.Annotation)
	})
	return next.Annotation, err
}

// check returns what a valid annotation is about. It also refuses a verdict on an output that is missing: that would
// pass to whatever a later run puts there.
func (r *Results) check(ctx context.Context, a eval.Annotation) (eval.Subject, error) {
	if err := a.Check(r.frozen); err != nil {
		return eval.Subject{}, err
	}
	line, err := r.LineAt(ctx, a.Position, a.Repeat)
	if err != nil {
		return eval.Subject{}, err
	}
	answered, err := r.ofRepeat(a.Repeat).answered(ctx, a.Position)
	switch {
	case err != nil, a.Empty():
	case a.Best == nil && !slices.Contains(answered, a.Variant):
		err = eval.Invalid("variant", "There is no output to annotate: the application failed on this row, or has not run yet.")
	case a.Best != nil && (len(answered) < 2 || *a.Best != eval.BestTie && !slices.Contains(answered, *a.Best)):
		err = eval.Invalid("best", "Only outputs can be compared, and this row lacks one.")
	}
	return line.Subject(a.Variant), err
}

// answered lists the variants that gave an output for a row.
func (r *Results) answered(ctx context.Context, position int) ([]int, error) {
	return all(ctx, r.db.read, value[int], `SELECT id - ?1 FROM measures WHERE id >= ?1 AND id < ?2 AND flags & ?3`,
		r.resultID(position, 0), r.resultID(position+1, 0), int64(eval.Answered))
}

// lastRecord returns the latest record with key's person, output and queue, or an empty one.
func (r *Results) lastRecord(tx *sql.Tx, key eval.Annotation) (record, error) {
	last, err := one(context.Background(), tx, func(rows *sql.Rows, last *record) error {
		return rows.Scan(append(annotationFields(&last.Annotation), asJSON{&last.stamps})...)
	}, `SELECT `+annotationColumns+`, stamps`+fromAnnotations+`
		WHERE task_id = ? AND position = ? AND variant = ? AND repeat = ? AND user_id = ? AND queue_id = ?
		ORDER BY a.id DESC LIMIT 1`, r.task.ID, key.Position, key.Variant, key.Repeat, key.UserID, key.QueueID)
	if errors.Is(err, eval.ErrNotFound) {
		empty := eval.Annotation{
			Position: key.Position, Variant: key.Variant, Repeat: key.Repeat, UserID: key.UserID, QueueID: key.QueueID,
		}
		return record{empty, map[string]eval.Stamp{}}, nil
	}
	return last, err
}

// putRecord makes next the latest, and raises the task's revision, which marks its exports as outdated.
func (r *Results) putRecord(tx *sql.Tx, subject eval.Subject, last record, next *record) error {
	changed := func(field string) bool { return last.Field(field) != next.Field(field) }
	if last.ID != 0 && !slices.ContainsFunc(r.frozen.Fields(), changed) {
		next.Annotation = last.Annotation
		_, err := tx.Exec(`UPDATE annotations SET stamps = ? WHERE id = ?`, asJSON{next.stamps}, last.ID)
		return err
	}
	ctx := context.Background()
	if err := change(ctx, tx, `UPDATE tasks SET revision = revision + 1 WHERE id = ? AND NOT deleted`, r.task.ID); err != nil {
		return err
	}
	if last.ID != 0 {
		if _, err := tx.Exec(`UPDATE annotations SET counts = 0, stamps = NULL WHERE id = ?`, last.ID); err != nil {
			return err
		}
	}
	next.CreatedAt = time.UnixMilli(now())
	result, err := tx.Exec(`INSERT INTO annotations (workspace_id, task_id, position, variant, repeat,
		input, output, evidence, scales, user_id, queue_id, counts, created_at,
		stamps, best, rating, scores, categories, tags, note, correction)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, coalesce(?, 'null'), ?, ?, ?)`,
		r.task.WorkspaceID, r.task.ID, next.Position, next.Variant, next.Repeat,
		int64(subject.Input), int64(subject.Output), int64(subject.Evidence), asJSON{r.scalesOf(next.Scores)},
		next.UserID, next.QueueID, !next.Empty(), next.CreatedAt.UnixMilli(),
		asJSON{next.stamps}, next.Best, next.Rating, asJSON{next.Scores}, asJSON{next.Categories},
		asJSON{next.Tags}, next.Note, next.Correction)
	if err != nil {
		return err
	}
	next.ID, err = result.LastInsertId()
	return err
}
