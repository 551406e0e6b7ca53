package store

import (
	"context"
	"database/sql"

	"assay/eval"
)

const selectModels = `SELECT config, id, name, secrets IS NOT NULL FROM models WHERE workspace_id = ? `

func scanModel(rows *sql.Rows, m *eval.Model) error {
	return rows.Scan(asJSON{m}, &m.ID, &m.Name, &m.HasKey)
}

// Models lists the workspace's models by name.
func (w Workspace) Models(ctx context.Context) ([]eval.Model, error) {
	return all(ctx, w.db.read, scanModel, selectModels+`ORDER BY name COLLATE NOCASE`, w.ID)
}

// Model returns a model, without its key.
func (w Workspace) Model(ctx context.Context, id int64) (eval.Model, error) {
	return one(ctx, w.db.read, scanModel, selectModels+`AND id = ?`, w.ID, id)
}

// ModelSecrets returns a model with its key, read together so that the key is the one for that base URL.
func (w Workspace) ModelSecrets(ctx context.Context, id int64) (eval.Model, eval.Secrets, error) {
	var sealed []byte
	model, err := one(ctx, w.db.read, func(rows *sql.Rows, m *eval.Model) error {
		return rows.Scan(asJSON{m}, &m.ID, &m.Name, &sealed)
	}, `SELECT config, id, name, secrets FROM models WHERE workspace_id = ? AND id = ?`, w.ID, id)
	if err != nil {
		return model, eval.Secrets{}, err
	}
	model.HasKey = sealed != nil
	secrets, err := w.db.unseal(sealed, model.BaseURL)
	return model, secrets, err
}

// SaveModel creates the model if its ID is 0, else updates it, and returns its ID.
// A nil key keeps the saved one, which is refused if the base URL has changed; an empty key removes it.
// Renaming a model renames it in the applications and drafts that use it.
func (w Workspace) SaveModel(ctx context.Context, model eval.Model, key *eval.Secret) (int64, error) {
	if err := eval.CheckName(model.Name); err != nil {
		return 0, err
	}
	var sealed []byte
	if key != nil {
		var err error
		if sealed, err = w.db.seal(ctx, eval.Secrets{Key: *key}, model.BaseURL); err != nil {
			return 0, err
		}
	}
	err := w.db.transact(ctx, func(tx *sql.Tx) (err error) {
		if model.ID == 0 {
			model.ID, err = one(ctx, tx, value[int64],
				`INSERT INTO models (workspace_id, name, config, secrets) VALUES (?, ?, ?, ?) RETURNING id`,
				w.ID, model.Name, asJSON{model}, sealed)
			return err
		}
		old, err := one(ctx, tx, scanModel, selectModels+`AND id = ?`, w.ID, model.ID)
		if err != nil {
			return err
		}
		if err := w.recordEdit(ctx, tx, ModelRecord, model.ID); err != nil {
			return err
		}
		if key == nil && old.HasKey && old.BaseURL != model.BaseURL {
			return eval.Invalid("key", "The base URL has changed, so enter the key again.")
		}
		err = change(ctx, tx, `UPDATE models SET name = ?, config = ?, secrets = iif(?, secrets, ?) WHERE id = ?`,
			model.Name, asJSON{model}, key == nil, sealed, model.ID)
		if err != nil {
			return err
		}
		return w.followRename(ctx, tx, eval.Rename{Of: eval.RenameModel, From: old.Name, To: model.Name})
	})
	return model.ID, nameTaken(err, "model", model.Name)
}

// DeleteModel deletes a model and its key.
func (w Workspace) DeleteModel(ctx context.Context, id int64) error {
	return change(ctx, w.db.write, `DELETE FROM models WHERE workspace_id = ? AND id = ?`, w.ID, id)
}
