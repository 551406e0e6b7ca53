package store

import (
	"context"
	"database/sql"
	"time"

	"assay/eval/knowledge"
	"assay/eval/text"
)

// Document is a document in a knowledge base.
type Document struct {
	knowledge.Document
	ID        int64
	Size      int64
	Passages  int
	UpdatedAt time.Time
}

const (
	documentColumns = `d.id, d.name, size, passages, updated_at`
	fromDocuments   = ` FROM documents d JOIN knowledge_bases b ON b.id = base_id WHERE workspace_id = ? AND b.id = ? `
)

func scanDocument(rows *sql.Rows, d *Document) error {
	return rows.Scan(&d.ID, &d.Name, &d.Size, &d.Passages, asTime{&d.UpdatedAt}, &d.Text)
}

// Documents lists up to limit of a knowledge base's documents by name, from the one at offset, without their text.
func (w Workspace) Documents(ctx context.Context, baseID int64, offset, limit int) ([]Document, error) {
	return all(ctx, w.db.read, scanDocument,
		`SELECT `+documentColumns+`, ''`+fromDocuments+`ORDER BY d.name LIMIT ? OFFSET ?`, w.ID, baseID, limit, offset)
}

// Document returns a document with its text.
func (w Workspace) Document(ctx context.Context, baseID, id int64) (Document, error) {
	return one(ctx, w.db.read, scanDocument, `SELECT `+documentColumns+`, text`+fromDocuments+`AND d.id = ?`,
		w.ID, baseID, id)
}

// DocumentID returns the ID of the document of that name.
func (w Workspace) DocumentID(ctx context.Context, baseID int64, name string) (int64, error) {
	return one(ctx, w.db.read, value[int64], `SELECT d.id`+fromDocuments+`AND d.name = ?`, w.ID, baseID, name)
}

// SaveDocument adds a document to a knowledge base if id is 0, else replaces that one, and returns its ID.
func (w Workspace) SaveDocument(ctx context.Context, baseID, id int64, doc knowledge.Document) (int64, error) {
	return w.saveDocument(ctx, baseID, id, doc, func(*sql.Tx) error { return nil })
}

// saveDocument calls also in the transaction that saves the document.
func (w Workspace) saveDocument(ctx context.Context, baseID, id int64, doc knowledge.Document, also func(*sql.Tx) error) (int64, error) {
	if err := knowledge.CheckName(doc.Name); err != nil {
		return 0, err
	}
	if err := doc.Check(); err != nil {
		return 0, err
	}
	passages := len(knowledge.Split(doc.Text))
	err := w.changeDocuments(ctx, baseID, func(tx *sql.Tx) (err error) {
		statement := `UPDATE documents SET name = ?3, size = ?4, passages = ?5, updated_at = ?6, text = ?7
			WHERE id = ?1 AND base_id = ?2 RETURNING id`
		if id == 0 {
			statement = `INSERT INTO documents (base_id, name, size, passages, updated_at, text)
				VALUES (?2, ?3, ?4, ?5, ?6, ?7) RETURNING id`
		} else if err := w.recordEdit(ctx, tx, DocumentRecord, id); err != nil {
			return err
		}
		if err := releaseVersion(ctx, tx, baseID, now()); err != nil {
			return err
		}
		id, err = one(ctx, tx, value[int64], statement, id, baseID, doc.Name, len(doc.Text), passages, now(), doc.Text)
		if err != nil {
			return err
		}
		base, err := one(ctx, tx, scanBase, selectBase, w.ID, baseID)
		if err != nil {
			return err
		}
		if err := knowledge.CheckTotals(base.Documents, base.Passages, base.Size); err != nil {
			return err
		}
		return also(tx)
	})
	return id, nameTaken(err, text.New("document"), doc.Name)
}

// DeleteDocument removes a document from a knowledge base.
func (w Workspace) DeleteDocument(ctx context.Context, baseID, id int64) error {
	return w.changeDocuments(ctx, baseID, func(tx *sql.Tx) error {
		if err := releaseVersion(ctx, tx, baseID, withoutGrace); err != nil {
			return err
		}
		return change(ctx, tx, `DELETE FROM documents WHERE base_id = ? AND id = ?`, baseID, id)
	})
}

func (w Workspace) changeDocuments(ctx context.Context, baseID int64, do func(*sql.Tx) error) error {
	return w.db.transact(ctx, func(tx *sql.Tx) error {
		err := change(ctx, tx, `UPDATE knowledge_bases SET revision = revision + 1 WHERE workspace_id = ? AND id = ?`,
			w.ID, baseID)
		if err != nil {
			return err
		}
		return do(tx)
	})
}
