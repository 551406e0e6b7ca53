package store

import "context"

// ReplacedKeys holds the IDs of the models and applications whose key or secret headers have changed.
type ReplacedKeys struct{ Models, Applications []int64 }

// ReplacedKeys returns what has had its secrets changed since a task was last started or continued.
func (w Workspace) ReplacedKeys(ctx context.Context, taskID int64) (replaced ReplacedKeys, err error) {
	const since = ` WHERE workspace_id = ? AND secrets_at > (SELECT queued_at FROM tasks WHERE id = ?)`
	if replaced.Models, err = all(ctx, w.db.read, value[int64], `SELECT id FROM models`+since, w.ID, taskID); err != nil {
		return replaced, err
	}
	replaced.Applications, err = all(ctx, w.db.read, value[int64], `SELECT id FROM applications`+since, w.ID, taskID)
	return replaced, err
}
