package store

import (
	"context"
	"database/sql"
	"slices"

	"assay/eval"
)

const selectAnnotations = `
	SELECT a.id, position, variant, user_id, users.name, queue_id, rating, scores, tags, note, correction, best, a.created_at
	FROM annotations AS a JOIN users ON users.id = user_id `

func scanAnnotation(rows *sql.Rows, a *eval.Annotation) error {
	return rows.Scan(&a.ID, &a.Position, &a.Variant, &a.UserID, &a.User, &a.QueueID, &a.Rating,
		asJSON{&a.Scores}, asJSON{&a.Tags}, &a.Note, &a.Correction, &a.Best, asTime{&a.CreatedAt})
}

// Annotations returns the annotations that count, in row order: each person's latest for an output and queue.
func (r *Results) Annotations(ctx context.Context) ([]eval.Annotation, error) {
	latest, err := all(ctx, r.db.read, scanAnnotation, selectAnnotations+`WHERE a.id IN (
		SELECT max(id) FROM annotations WHERE task_id = ? GROUP BY position, variant, user_id, queue_id)
		ORDER BY position, variant, a.id`, r.task.ID)
	return slices.DeleteFunc(latest, eval.Annotation.Empty), err
}
