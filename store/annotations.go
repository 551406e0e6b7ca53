package store

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"

	"assay/eval"
)

const (
	annotationColumns = `a.id, position, variant, repeat, user_id, users.name, queue_id,
		rating, scores, categories, tags, note, correction, best, a.created_at`
	fromAnnotations   = ` FROM annotations AS a JOIN users ON users.id = user_id `
	selectAnnotations = `SELECT ` + annotationColumns + fromAnnotations
)

func annotationFields(a *eval.Annotation) []any {
	return []any{&a.ID, &a.Position, &a.Variant, &a.Repeat, &a.UserID, &a.User, &a.QueueID, &a.Rating,
		asJSON{&a.Scores}, asJSON{&a.Categories}, asJSON{&a.Tags}, &a.Note, &a.Correction, &a.Best, asTime{&a.CreatedAt}}
}

func scanAnnotation(rows *sql.Rows, a *eval.Annotation) error {
	return rows.Scan(annotationFields(a)...)
}

func inRowOrder(a, b eval.Annotation) int {
	return cmp.Or(a.Position-b.Position, a.Variant-b.Variant, cmp.Compare(a.ID, b.ID))
}

// merged returns two lists that are in row order as one. It may return either of them.
func merged(first, second []eval.Annotation) []eval.Annotation {
	if len(second) == 0 {
		return first
	}
	list := make([]eval.Annotation, 0, len(first)+len(second))
	for len(first) > 0 && len(second) > 0 {
		if inRowOrder(first[0], second[0]) > 0 {
			first, second = second, first
		}
		list, first = append(list, first[0]), first[1:]
	}
	return append(append(list, first...), second...)
}

// onRow returns one row's part of a list that is in row order.
func onRow(list []eval.Annotation, position int) []eval.Annotation {
	start := func(position int) int {
		i, _ := slices.BinarySearchFunc(list, position, func(a eval.Annotation, p int) int { return a.Position - p })
		return i
	}
	return list[start(position):start(position+1)]
}

// Annotations returns the annotations that count, in row order: each person's latest for an output and queue, and
// those that follow the task's outputs from other tasks. They are shared between callers: do not change them.
func (r *Results) Annotations(ctx context.Context) ([]eval.Annotation, error) {
	own, err := r.ownAnnotations(ctx)
	if err != nil {
		return nil, err
	}
	followed, err := r.followed(ctx)
	return merged(own, followed.list), err
}

// AnnotationsAt is Annotations for some rows only.
func (r *Results) AnnotationsAt(ctx context.Context, positions []int) ([]eval.Annotation, error) {
	own, err := all(ctx, r.db.read, scanAnnotation, selectAnnotations+`WHERE task_id = ? AND counts
		AND position IN (SELECT value FROM json_each(?)) ORDER BY position, variant, a.id`, r.task.ID, asJSON{positions})
	if err != nil {
		return nil, err
	}
	followed, err := r.followed(ctx)
	var others []eval.Annotation
	for _, position := range slices.Compact(slices.Sorted(slices.Values(positions))) {
		others = append(others, onRow(followed.list, position)...)
	}
	return merged(own, others), err
}

// History returns every annotation that was ever saved on a row, and those that follow it from other tasks,
// oldest first.
func (r *Results) History(ctx context.Context, position int) ([]eval.Annotation, error) {
	saved, err := all(ctx, r.db.read, scanAnnotation, selectAnnotations+`WHERE task_id = ? AND position = ?`, r.task.ID, position)
	if err != nil {
		return nil, err
	}
	followed, err := r.followed(ctx)
	saved = append(saved, onRow(followed.list, position)...)
	slices.SortFunc(saved, func(a, b eval.Annotation) int { return cmp.Compare(a.ID, b.ID) })
	return saved, err
}

// ReviewedRows counts the rows that have an annotation that counts.
func (r *Results) ReviewedRows(ctx context.Context) (int, error) {
	followed, err := r.followed(ctx)
	if err != nil {
		return 0, err
	}
	own, err := one(ctx, r.db.read, value[int],
		`SELECT count(DISTINCT position) FROM annotations WHERE task_id = ? AND counts`, r.task.ID)
	return own + followed.moreRows, err
}

// Tags lists the tags in use, the commonest first.
func (r *Results) Tags(ctx context.Context, limit int) ([]string, error) {
	followed, err := r.followed(ctx)
	if err != nil {
		return nil, err
	}
	uses := map[string]int{}
	for i := range followed.list {
		for _, tag := range followed.list[i].Tags {
			uses[tag]++
		}
	}
	err = each(ctx, r.db.read, func(rows *sql.Rows) error {
		var tag string
		var count int
		err := rows.Scan(&tag, &count)
		uses[tag] += count
		return err
	}, `SELECT tag.value, count(*) FROM annotations, json_each(tags) AS tag
		WHERE task_id = ? AND counts AND tags IS NOT NULL GROUP BY 1`, r.task.ID)
	tags := slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(uses[b]-uses[a], cmp.Compare(a, b)) })
	return tags[:min(limit, len(tags))], err
}
