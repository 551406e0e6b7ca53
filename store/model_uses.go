package store

import (
	"context"
	"database/sql"

	"assay/eval"
)

// ModelUses names what would stop working without a model.
type ModelUses struct{ Applications, KnowledgeBases, Tasks []string }

// ModelUses returns the uses of each model, by its ID. Of the tasks, only those with work left count.
func (w Workspace) ModelUses(ctx context.Context, models []eval.Model) (map[int64]ModelUses, error) {
	apps, err := w.Applications(ctx)
	if err != nil {
		return nil, err
	}
	bases, err := w.KnowledgeBases(ctx)
	if err != nil {
		return nil, err
	}
	// A started task holds its models by ID, a draft by name.
	tasks, err := all(ctx, w.db.read, func(rows *sql.Rows, t *eval.Task) error {
		return rows.Scan(&t.Name, asJSON{&t.Spec}, asJSON{&t.Frozen})
	}, `SELECT name, iif(frozen IS NULL, spec, NULL), iif(frozen IS NULL, NULL, json_object('models', frozen -> 'models'))
		FROM tasks JOIN task_specs ON task_id = id
		WHERE workspace_id = ? AND NOT deleted AND (status = 'draft' OR done < total) ORDER BY id DESC`, w.ID)
	if err != nil {
		return nil, err
	}
	uses := map[int64]ModelUses{}
	for _, model := range models {
		uses[model.ID] = usesOf(model, apps, bases, tasks)
	}
	return uses, nil
}

func usesOf(model eval.Model, apps []eval.App, bases []eval.KnowledgeBase, tasks []eval.Task) (uses ModelUses) {
	// Renaming a model to its own name changes nothing, and finds every reference to it.
	mention := eval.Rename{Of: eval.RenameModel, From: model.Name, To: model.Name}
	for _, app := range apps {
		if mention.InApp(&app) {
			uses.Applications = append(uses.Applications, app.Name)
		}
	}
	for _, base := range bases {
		if base.EmbeddingModel == model.Name {
			uses.KnowledgeBases = append(uses.KnowledgeBases, base.Name)
		}
	}
	for _, task := range tasks {
		if mention.InSpec(&task.Spec) || holdsModel(task.Frozen, model.ID) {
			uses.Tasks = append(uses.Tasks, task.Name)
		}
	}
	return uses
}

func holdsModel(frozen *eval.Frozen, id int64) bool {
	if frozen == nil {
		return false
	}
	for _, model := range frozen.Models {
		if model.ID == id {
			return true
		}
	}
	return false
}
