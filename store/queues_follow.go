package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"assay/eval"
)

// Queues lists the blind reviews that are a random sample of the task's outputs: its own, oldest first, then those of
// other tasks that have the same outputs in the same order. The latter have only their ID, Metric and Positions.
func (r *Results) Queues(ctx context.Context) ([]eval.Queue, error) {
	own, err := r.ownQueues(ctx)
	if err != nil {
		return nil, err
	}
	followed, err := r.followed(ctx)
	tasks := map[int64]int64{} // by review
	for i := range followed.list {
		if a := &followed.list[i]; a.QueueID != 0 {
			tasks[a.QueueID] = a.From.TaskID
		}
	}
	if err != nil || len(tasks) == 0 || r.task.Status.Active() {
		return own, err
	}
	for _, id := range slices.Compact(slices.Sorted(maps.Values(tasks))) {
		// A page must still show when the disk is full. A record that is left as it was is still true of its sample.
		_ = r.db.In(r.task.WorkspaceID).recordSamples(ctx, id)
	}
	outputs, err := r.outputsDigest(ctx)
	if err != nil {
		return nil, err
	}
	others, err := all(ctx, r.db.read, func(rows *sql.Rows, q *eval.Queue) error {
		return rows.Scan(&q.ID, &q.Metric, asJSON{&q.Positions})
	}, `SELECT queue_id, metric, positions FROM samples WHERE queue_id IN (SELECT value FROM json_each(?)) AND outputs = ?
		ORDER BY queue_id`, asJSON{slices.Collect(maps.Keys(tasks))}, outputs)
	return append(own, others...), err
}

// recordSamples notes which outputs a task's blind reviews stand for, where that is new or a retry may have changed it.
func (w Workspace) recordSamples(ctx context.Context, taskID int64) error {
	stale, err := all(ctx, w.db.read, value[int64], `SELECT tasks.results_revision
		FROM tasks JOIN queues ON task_id = tasks.id LEFT JOIN samples ON queue_id = queues.id
		WHERE tasks.workspace_id = ? AND tasks.id = ? AND NOT deleted AND samples.results_revision IS NOT tasks.results_revision
			AND (queue_id IS NULL OR status NOT IN ('queued', 'running'))`, w.ID, taskID)
	if err != nil || len(stale) == 0 {
		return err
	}
	results, err := w.TaskResults(ctx, taskID)
	if err != nil {
		return err
	}
	outputs, err := results.outputsDigest(ctx)
	if err != nil {
		return err
	}
	_, err = w.db.write.ExecContext(ctx, `REPLACE INTO samples (queue_id, workspace_id, metric, positions, outputs, results_revision)
		SELECT id, ?, metric, positions, ?, ? FROM queues WHERE task_id = ?`, w.ID, outputs, stale[0], taskID)
	return err
}

// outputsDigest is equal for tasks that have the same inputs and the same outputs, in the same places. It is stored.
func (r *Results) outputsDigest(ctx context.Context) (int64, error) {
	revision, err := r.resultsRevision(ctx)
	if err != nil {
		return 0, err
	}
	return r.db.caches.outputDigests.Get(ctx, r.task.ID, revision, func(ctx context.Context) (int64, error) {
		keys, err := r.RowKeys(ctx)
		if err != nil {
			return 0, err
		}
		repeats, err := r.RepeatMeasures(ctx)
		if err != nil {
			return 0, err
		}
		columns, digest := slices.Concat(repeats...), xxhash.New()
		var row []byte
		for position, key := range keys {
			row = littleEndian.AppendUint64(row[:0], key.Input)
			for _, measures := range columns {
				row = littleEndian.AppendUint64(row, measures[position].Digest)
			}
			_, _ = digest.Write(row) // never fails
		}
		return int64(digest.Sum64()), nil
	})
}
