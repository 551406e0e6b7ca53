package store

import (
	"context"
	"database/sql"

	"assay/eval"
	"assay/eval/text"
)

const (
	selectBases = `SELECT b.id, b.name, embedding_model, count(d.id), coalesce(sum(passages), 0), coalesce(sum(size), 0)
		FROM knowledge_bases b LEFT JOIN documents d ON base_id = b.id WHERE workspace_id = ? `
	selectBase = selectBases + `AND b.id = ? GROUP BY b.id`
)

func scanBase(rows *sql.Rows, b *eval.KnowledgeBase) error {
	return rows.Scan(&b.ID, &b.Name, &b.EmbeddingModel, &b.Documents, &b.Passages, &b.Size)
}

// KnowledgeBases lists the workspace's knowledge bases by name.
func (w Workspace) KnowledgeBases(ctx context.Context) ([]eval.KnowledgeBase, error) {
	return all(ctx, w.db.read, scanBase, selectBases+`GROUP BY b.id ORDER BY b.name COLLATE NOCASE`, w.ID)
}

// KnowledgeBase returns a knowledge base.
func (w Workspace) KnowledgeBase(ctx context.Context, id int64) (eval.KnowledgeBase, error) {
	return one(ctx, w.db.read, scanBase, selectBase, w.ID, id)
}

// SaveKnowledgeBase creates the knowledge base if its ID is 0, else updates it, and returns its ID.
// Renaming it renames it in the applications and drafts that use it.
func (w Workspace) SaveKnowledgeBase(ctx context.Context, base eval.KnowledgeBase) (int64, error) {
	if err := eval.CheckName(base.Name); err != nil {
		return 0, err
	}
	err := w.db.transact(ctx, func(tx *sql.Tx) (err error) {
		if base.ID == 0 {
			base.ID, err = one(ctx, tx, value[int64],
				`INSERT INTO knowledge_bases (workspace_id, name, embedding_model) VALUES (?, ?, ?) RETURNING id`,
				w.ID, base.Name, base.EmbeddingModel)
			return err
		}
		old, err := one(ctx, tx, scanBase, selectBase, w.ID, base.ID)
		if err != nil {
			return err
		}
		if err := w.recordEdit(ctx, tx, KnowledgeBaseRecord, base.ID); err != nil {
			return err
		}
		err = change(ctx, tx, `UPDATE knowledge_bases SET name = ?, embedding_model = ? WHERE id = ?`,
			base.Name, base.EmbeddingModel, base.ID)
		if err != nil {
			return err
		}
		return w.followRename(ctx, tx, eval.Rename{Of: eval.RenameKnowledge, From: old.Name, To: base.Name})
	})
	return base.ID, nameTaken(err, text.New("knowledge base"), base.Name)
}

// DeleteKnowledgeBase deletes a knowledge base and leaves its documents to Purge. Tasks keep their versions.
func (w Workspace) DeleteKnowledgeBase(ctx context.Context, id int64) error {
	return w.db.transact(ctx, func(tx *sql.Tx) error {
		if err := releaseVersion(ctx, tx, id, withoutGrace); err != nil {
			return err
		}
		return change(ctx, tx, `DELETE FROM knowledge_bases WHERE workspace_id = ? AND id = ?`, w.ID, id)
	})
}
