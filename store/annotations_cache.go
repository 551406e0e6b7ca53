package store

import (
	"context"
	"slices"

	"assay/eval"
)

// ownAnnotations is Annotations without those from other tasks.
//
// While people annotate, any copy is out of date within a second. So the last one is kept, and only the records
// added since are read. Its revision is the id of the newest record that it has taken in.
func (r *Results) ownAnnotations(ctx context.Context) ([]eval.Annotation, error) {
	known, _ := r.db.caches.annotations.last(r.task.ID)
	added, err := all(ctx, r.db.read, scanAnnotation,
		selectAnnotations+`WHERE task_id = ?1 AND a.id > ?2 AND (?2 OR counts) ORDER BY +a.id`, r.task.ID, known.revision)
	if err != nil || len(added) == 0 {
		return known.value, err
	}
	latest := map[eval.AnnotationKey]int64{}
	for _, a := range added {
		latest[a.Key()] = a.ID
	}
	list := slices.DeleteFunc(slices.Concat(known.value, added), func(a eval.Annotation) bool {
		return a.ID < latest[a.Key()] || a.Empty()
	})
	slices.SortFunc(list, inRowOrder)
	r.db.caches.annotations.entries.Add(r.task.ID, revised[[]eval.Annotation]{added[len(added)-1].ID, list})
	return list, nil
}
