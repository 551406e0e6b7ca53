package store

import (
	"context"

	"assay/eval"
	"assay/eval/text"
)

var applicationTable = endpointTable[eval.App]{
	name: "applications", kind: ApplicationRecord, noun: text.New("application"), rename: eval.RenameApp,
	fields: func(a *eval.App) endpointFields { return endpointFields{&a.ID, &a.Name, &a.HasSecrets, &a.URL} },
	checkMove: func(from, to string) error {
		if eval.Origin(from) != eval.Origin(to) {
			return eval.Invalid("key", "The URL now points to another server, so enter the key and secret headers again.")
		}
		return nil
	},
}

// Applications lists the workspace's applications by name.
func (w Workspace) Applications(ctx context.Context) ([]eval.App, error) {
	return applicationTable.list(ctx, w)
}

// Application returns an application, without its secrets.
func (w Workspace) Application(ctx context.Context, id int64) (eval.App, error) {
	return applicationTable.get(ctx, w, id)
}

// ApplicationSecrets returns an application with its secrets.
func (w Workspace) ApplicationSecrets(ctx context.Context, id int64) (eval.App, eval.Secrets, error) {
	return applicationTable.withSecrets(ctx, w, id)
}

// SaveApplication creates the application if its ID is 0, else updates it, and returns its ID.
// Nil secrets keep the saved ones, which is refused if the URL now points to another origin.
// Renaming an application renames it in the drafts that use it.
func (w Workspace) SaveApplication(ctx context.Context, app eval.App, secrets *eval.Secrets) (int64, error) {
	return applicationTable.save(ctx, w, app, secrets)
}

// DeleteApplication deletes an application and its secrets.
func (w Workspace) DeleteApplication(ctx context.Context, id int64) error {
	return applicationTable.delete(ctx, w, id)
}
