package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"

	"assay/eval"
	"assay/eval/knowledge"
)

// PinKnowledge returns the version that shows a knowledge base as it is now, indexing it if it is new.
func (w Workspace) PinKnowledge(ctx context.Context, name string) (version int64, err error) {
	type state struct{ id, revision, version int64 }
	base, err := one(ctx, w.db.read, func(rows *sql.Rows, s *state) error {
		return rows.Scan(&s.id, &s.revision, &s.version)
	}, `SELECT b.id, revision, iif(version_revision = revision AND ready AND has_headings, version_id, 0)
		FROM knowledge_bases b LEFT JOIN knowledge_versions v ON v.id = version_id
		WHERE b.workspace_id = ? AND name = ?`, w.ID, name)
	if errors.Is(err, eval.ErrNotFound) {
		return 0, eval.Invalid("", "There is no knowledge base named “%s”.", name)
	}
	if err != nil || base.version != 0 {
		return base.version, err
	}
	// These may be newer than the revision just read, which only makes the next pin read them again.
	docs, err := all(ctx, w.db.read, func(rows *sql.Rows, d *knowledge.Document) error {
		return rows.Scan(&d.Name, &d.Text)
	}, `SELECT name, text FROM documents WHERE base_id = ? ORDER BY name`, base.id)
	if err != nil {
		return 0, err
	}
	if len(docs) == 0 {
		return 0, eval.Invalid("", "The knowledge base “%s” has no documents. Add some first.", name)
	}
	if version, err = w.PinDocuments(ctx, docs); err != nil {
		return 0, err
	}
	return version, w.db.transact(ctx, func(tx *sql.Tx) error {
		if err := releaseVersion(ctx, tx, base.id, now()); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `UPDATE knowledge_bases SET version_id = ?, version_revision = ? WHERE id = ?`,
			version, base.revision, base.id)
		return err
	})
}

// releaseVersion must be called before a knowledge base changes or gives up its version. Someone may have pinned that
// version a moment ago, so Purge spares it for pinGrace from the time given.
func releaseVersion(ctx context.Context, tx *sql.Tx, baseID, graceFrom int64) error {
	_, err := tx.ExecContext(ctx, `UPDATE knowledge_versions SET pinned_at = ?
		WHERE id = (SELECT version_id FROM knowledge_bases WHERE id = ?)`, graceFrom, baseID)
	return err
}

// PinDocuments returns the version that holds exactly these documents, indexing them if it is new.
// Purge spares the version for pinGrace, and from then on for as long as a task or a knowledge base holds it.
func (w Workspace) PinDocuments(ctx context.Context, docs []knowledge.Document) (version int64, err error) {
	digest := sha256.New()
	for _, doc := range docs {
		fmt.Fprintf(digest, "%q %d %s", doc.Name, len(doc.Text), doc.Text)
	}
	hash := digest.Sum(nil)

	w.db.indexing.Lock()
	defer w.db.indexing.Unlock()
	version, err = one(ctx, w.db.write, value[int64], `UPDATE knowledge_versions SET pinned_at = ?
		WHERE workspace_id = ? AND hash = ? AND ready RETURNING id`, now(), w.ID, hash)
	if err == nil {
		return version, w.addHeadings(ctx, version, docs)
	}
	if !errors.Is(err, eval.ErrNotFound) {
		return 0, err
	}
	passages, err := splitDocuments(docs)
	if err != nil {
		return 0, err
	}
	if version, err = w.buildVersion(ctx, hash, passages); err != nil {
		return 0, fmt.Errorf("index the documents: %w", err)
	}
	return version, nil
}

func splitDocuments(docs []knowledge.Document) ([]Passage, error) {
	var passages []Passage
	var size int64
	for _, doc := range docs {
		if err := doc.Check(); err != nil {
			return nil, err
		}
		passages = append(passages, doc.Passages()...)
		size += int64(len(doc.Text))
		if err := knowledge.CheckTotals(len(docs), len(passages), size); err != nil {
			return nil, err
		}
	}
	if len(passages) == 0 {
		return nil, eval.Invalid("", "The documents hold no text to retrieve.")
	}
	return passages, nil
}

// holdKnowledge keeps Purge from removing the versions that a task retrieves from.
func (w Workspace) holdKnowledge(ctx context.Context, tx *sql.Tx, taskID int64, frozen *eval.Frozen) error {
	for _, variant := range frozen.Variants {
		k := variant.App.Knowledge
		if k == nil || k.Version == 0 {
			continue
		}
		err := change(ctx, tx, `INSERT OR REPLACE INTO task_knowledge (task_id, version_id)
			SELECT ?, id FROM knowledge_versions WHERE workspace_id = ? AND id = ? AND ready`, taskID, w.ID, k.Version)
		if errors.Is(err, eval.ErrNotFound) {
			return eval.Invalid("app.knowledge", "The knowledge base has changed. Start the task again.")
		}
		if err != nil {
			return err
		}
	}
	return nil
}
