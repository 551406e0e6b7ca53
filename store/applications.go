package store

import (
	"context"
	"database/sql"

	"assay/eval"
)

const selectApplications = `SELECT config, id, name, secrets IS NOT NULL FROM applications WHERE workspace_id = ? `

func scanApplication(rows *sql.Rows, a *eval.App) error {
	return rows.Scan(asJSON{a}, &a.ID, &a.Name, &a.HasSecrets)
}

// Applications lists the workspace's applications by name.
func (w Workspace) Applications(ctx context.Context) ([]eval.App, error) {
	return all(ctx, w.db.read, scanApplication, selectApplications+`ORDER BY name COLLATE NOCASE`, w.ID)
}

// Application returns an application, without its secrets.
func (w Workspace) Application(ctx context.Context, id int64) (eval.App, error) {
	return one(ctx, w.db.read, scanApplication, selectApplications+`AND id = ?`, w.ID, id)
}

// ApplicationSecrets returns an application with its secrets, read together so that they are the ones for that URL.
func (w Workspace) ApplicationSecrets(ctx context.Context, id int64) (eval.App, eval.Secrets, error) {
	var sealed []byte
	app, err := one(ctx, w.db.read, func(rows *sql.Rows, a *eval.App) error {
		return rows.Scan(asJSON{a}, &a.ID, &a.Name, &sealed)
	}, `SELECT config, id, name, secrets FROM applications WHERE workspace_id = ? AND id = ?`, w.ID, id)
	if err != nil {
		return app, eval.Secrets{}, err
	}
	app.HasSecrets = sealed != nil
	secrets, err := w.db.unseal(sealed, app.URL)
	return app, secrets, err
}

// SaveApplication creates the application if its ID is 0, else updates it, and returns its ID.
// Nil secrets keep the saved ones, which is refused if the URL now points to another origin.
// Renaming an application renames it in the drafts that use it.
func (w Workspace) SaveApplication(ctx context.Context, app eval.App, secrets *eval.Secrets) (int64, error) {
	if err := eval.CheckName(app.Name); err != nil {
		return 0, err
	}
	var sealed []byte
	if secrets != nil {
		var err error
		if sealed, err = w.db.seal(ctx, *secrets, app.URL); err != nil {
			return 0, err
		}
	}
	err := w.db.transact(ctx, func(tx *sql.Tx) (err error) {
		if app.ID == 0 {
			app.ID, err = one(ctx, tx, value[int64],
				`INSERT INTO applications (workspace_id, name, config, secrets) VALUES (?, ?, ?, ?) RETURNING id`,
				w.ID, app.Name, asJSON{app}, sealed)
			return err
		}
		old, err := one(ctx, tx, scanApplication, selectApplications+`AND id = ?`, w.ID, app.ID)
		if err != nil {
			return err
		}
		if err := w.recordEdit(ctx, tx, ApplicationRecord, app.ID); err != nil {
			return err
		}
		if secrets == nil && old.HasSecrets && eval.Origin(old.URL) != eval.Origin(app.URL) {
			return eval.Invalid("key", "The URL now points to another server, so enter the key and secret headers again.")
		}
		err = change(ctx, tx, `UPDATE applications SET name = ?, config = ?, secrets = iif(?, secrets, ?) WHERE id = ?`,
			app.Name, asJSON{app}, secrets == nil, sealed, app.ID)
		if err != nil {
			return err
		}
		return w.followRename(ctx, tx, eval.Rename{Of: eval.RenameApp, From: old.Name, To: app.Name})
	})
	return app.ID, nameTaken(err, "application", app.Name)
}

// DeleteApplication deletes an application and its secrets.
func (w Workspace) DeleteApplication(ctx context.Context, id int64) error {
	return change(ctx, w.db.write, `DELETE FROM applications WHERE workspace_id = ? AND id = ?`, w.ID, id)
}
