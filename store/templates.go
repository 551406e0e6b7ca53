package store

import (
	"context"
	"database/sql"

	"assay/eval"
	"assay/eval/text"
)

// JudgeTemplates lists the templates that the workspace's people have saved.
func (w Workspace) JudgeTemplates(ctx context.Context) ([]eval.JudgeTemplate, error) {
	return all(ctx, w.db.read, func(rows *sql.Rows, t *eval.JudgeTemplate) error {
		return rows.Scan(asJSON{t}, &t.ID)
	}, `SELECT config, id FROM judge_templates WHERE workspace_id = ? ORDER BY name COLLATE NOCASE`, w.ID)
}

// CreateJudgeTemplate saves a template under a new name, and returns its ID.
func (w Workspace) CreateJudgeTemplate(ctx context.Context, template eval.JudgeTemplate) (int64, error) {
	if err := eval.CheckName(template.Name); err != nil {
		return 0, err
	}
	id, err := one(ctx, w.db.write, value[int64],
		`INSERT INTO judge_templates (workspace_id, name, config) VALUES (?, ?, ?) RETURNING id`,
		w.ID, template.Name, asJSON{template})
	return id, nameTaken(err, text.New("template"), template.Name)
}

// DeleteJudgeTemplate deletes a saved template. Tasks keep the prompt that they started with.
func (w Workspace) DeleteJudgeTemplate(ctx context.Context, id int64) error {
	return change(ctx, w.db.write, `DELETE FROM judge_templates WHERE workspace_id = ? AND id = ?`, w.ID, id)
}
