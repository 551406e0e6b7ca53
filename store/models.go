package store

import (
	"context"

	"assay/eval"
	"assay/eval/text"
)

var modelTable = endpointTable[eval.Model]{
	name: "models", kind: ModelRecord, noun: text.New("model"), rename: eval.RenameModel,
	fields: func(m *eval.Model) endpointFields { return endpointFields{&m.ID, &m.Name, &m.HasKey, &m.BaseURL} },
	checkMove: func(from, to string) error {
		if from != to {
			return eval.Invalid("key", "The base URL has changed, so enter the key again.")
		}
		return nil
	},
}

// Models lists the workspace's models by name.
func (w Workspace) Models(ctx context.Context) ([]eval.Model, error) { return modelTable.list(ctx, w) }

// Model returns a model, without its key.
func (w Workspace) Model(ctx context.Context, id int64) (eval.Model, error) {
	return modelTable.get(ctx, w, id)
}

// ModelSecrets returns a model with its key.
func (w Workspace) ModelSecrets(ctx context.Context, id int64) (eval.Model, eval.Secrets, error) {
	return modelTable.withSecrets(ctx, w, id)
}

// SaveModel creates the model if its ID is 0, else updates it, and returns its ID.
// A nil key keeps the saved one, which is refused if the base URL has changed; an empty key removes it.
// Renaming a model renames it in the applications and drafts that use it.
func (w Workspace) SaveModel(ctx context.Context, model eval.Model, key *eval.Secret) (int64, error) {
	var secrets *eval.Secrets
	if key != nil {
		secrets = &eval.Secrets{Key: *key}
	}
	return modelTable.save(ctx, w, model, secrets)
}

// DeleteModel deletes a model and its key.
func (w Workspace) DeleteModel(ctx context.Context, id int64) error {
	return modelTable.delete(ctx, w, id)
}
