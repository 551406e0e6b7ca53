package store

import (
	"context"
	"database/sql"

	"assay/eval"
)

const (
	annotationColumns = `a.id, position, variant, repeat, user_id, users.name, queue_id,
		rating, scores, tags, note, correction, best, a.created_at`
	fromAnnotations   = ` FROM annotations AS a JOIN users ON users.id = user_id `
	selectAnnotations = `SELECT ` + annotationColumns + fromAnnotations
)

func annotationFields(a *eval.Annotation) []any {
	return []any{&a.ID, &a.Position, &a.Variant, &a.Repeat, &a.UserID, &a.User, &a.QueueID, &a.Rating,
		asJSON{&a.Scores}, asJSON{&a.Tags}, &a.Note, &a.Correction, &a.Best, asTime{&a.CreatedAt}}
}

func scanAnnotation(rows *sql.Rows, a *eval.Annotation) error {
	return rows.Scan(annotationFields(a)...)
}

// AnnotationsAt is Annotations for some rows only.
func (r *Results) AnnotationsAt(ctx context.Context, positions []int) ([]eval.Annotation, error) {
	return all(ctx, r.db.read, scanAnnotation, selectAnnotations+`WHERE task_id = ? AND counts
		AND position IN (SELECT value FROM json_each(?)) ORDER BY position, variant, a.id`, r.task.ID, asJSON{positions})
}

// History returns every annotation that was ever saved on a row, oldest first.
func (r *Results) History(ctx context.Context, position int) ([]eval.Annotation, error) {
	return all(ctx, r.db.read, scanAnnotation,
		selectAnnotations+`WHERE task_id = ? AND position = ? ORDER BY a.id`, r.task.ID, position)
}

// ReviewedRows counts the rows that have an annotation that counts.
func (r *Results) ReviewedRows(ctx context.Context) (int, error) {
	return one(ctx, r.db.read, value[int],
		`SELECT count(DISTINCT position) FROM annotations WHERE task_id = ? AND counts`, r.task.ID)
}

// Tags lists the tags in use, the commonest first.
func (r *Results) Tags(ctx context.Context, limit int) ([]string, error) {
	return all(ctx, r.db.read, value[string], `SELECT tag.value FROM annotations, json_each(tags) AS tag
		WHERE task_id = ? AND counts AND tags IS NOT NULL GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT ?`, r.task.ID, limit)
}

// purgeAnnotations removes what people did on a deleted task, in steps too short to hold up other writes.
func (db *DB) purgeAnnotations(ctx context.Context, taskID int64) error {
	err := db.inSteps(ctx, `DELETE FROM annotations WHERE id IN (
		SELECT id FROM annotations WHERE task_id = ? LIMIT 200)`, taskID)
	if err != nil {
		return err
	}
	return db.inSteps(ctx, `DELETE FROM turns WHERE (queue_id, item, user_id) IN (
		SELECT queue_id, item, user_id FROM turns JOIN queues ON id = queue_id WHERE task_id = ? LIMIT 500)`, taskID)
}
