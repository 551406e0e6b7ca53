package store

import (
	"context"
	"database/sql"

	"assay/eval/knowledge"
	"assay/eval/text"
)

// ReadingJob is the kind of job that reads uploaded files into documents. Its subject is the knowledge base.
const ReadingJob = "read-documents"

// FileStatus says what has become of an uploaded file.
type FileStatus string

// A file is skipped if it is in a folder or a zip, and is of a kind that cannot be a document.
const (
	FileWaiting FileStatus = "waiting"
	FileAdded   FileStatus = "added"
	FileRefused FileStatus = "refused"
	FileSkipped FileStatus = "skipped"
)

// DocumentFile is a file that was uploaded to a knowledge base.
type DocumentFile struct {
	ID      int64
	Name    string
	Status  FileStatus
	Problem text.Message
	// UserID uploaded it, and Replaces says whether it may replace a document of its name.
	UserID   int64
	Replaces bool
	Bytes    UploadedBytes
	// Entry is its position from 1 in the zip that Bytes are, or 0 if they are the file itself.
	Entry int
}

// UploadedBytes is a stretch of the file on disk that holds an upload.
type UploadedBytes struct {
	Upload      string
	Start, Size int64
}

// Reading counts the files of a knowledge base's latest uploads.
type Reading struct {
	Waiting int `json:"waiting"`
	Added   int `json:"added"`
	Refused int `json:"refused"`
	Skipped int `json:"skipped"`
}

const fromFiles = ` FROM document_files f JOIN knowledge_bases b ON b.id = base_id WHERE workspace_id = ? AND b.id = ? `

// AddDocumentFiles records an upload, and queues the job that reads it. Earlier uploads are forgotten if they are done.
func (w Workspace) AddDocumentFiles(ctx context.Context, baseID int64, files []DocumentFile) error {
	return w.db.transact(ctx, func(tx *sql.Tx) error {
		if _, err := one(ctx, tx, value[int64], `SELECT id FROM knowledge_bases WHERE workspace_id = ? AND id = ?`, w.ID, baseID); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM document_files WHERE base_id = ?1
			AND NOT EXISTS (SELECT 1 FROM document_files WHERE base_id = ?1 AND status = 'waiting')`, baseID)
		if err != nil {
			return err
		}
		insert, err := tx.PrepareContext(ctx, `INSERT INTO document_files
			(base_id, user_id, name, upload, start, size, entry, replaces, status, problem) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`)
		if err != nil {
			return err
		}
		defer insert.Close()
		for _, f := range files {
			_, err := insert.Exec(baseID, f.UserID, f.Name, f.Bytes.Upload, f.Bytes.Start, f.Bytes.Size, f.Entry, f.Replaces, f.Status, f.Problem)
			if err != nil {
				return err
			}
		}
		return addJob(ctx, tx, Job{Kind: ReadingJob, Subject: baseID})
	})
}

// Reading returns how far a knowledge base's latest uploads have been read.
func (w Workspace) Reading(ctx context.Context, baseID int64) (Reading, error) {
	return one(ctx, w.db.read, func(rows *sql.Rows, r *Reading) error { return rows.Scan(&r.Waiting, &r.Added, &r.Refused, &r.Skipped) },
		`SELECT count(*) FILTER (WHERE status = 'waiting'), count(*) FILTER (WHERE status = 'added'),
			count(*) FILTER (WHERE status = 'refused'), count(*) FILTER (WHERE status = 'skipped')`+fromFiles, w.ID, baseID)
}

// DocumentFiles lists up to limit of the files of a status, in the order in which they were sent.
func (w Workspace) DocumentFiles(ctx context.Context, baseID int64, status FileStatus, limit int) ([]DocumentFile, error) {
	return all(ctx, w.db.read, func(rows *sql.Rows, f *DocumentFile) error {
		return rows.Scan(&f.ID, &f.Name, &f.Status, &f.Problem, &f.UserID, &f.Replaces, &f.Bytes.Upload, &f.Bytes.Start, &f.Bytes.Size, &f.Entry)
	}, `SELECT f.id, f.name, status, problem, user_id, replaces, upload, start, size, entry`+fromFiles+
		`AND status = ? ORDER BY f.id LIMIT ?`, w.ID, baseID, status, limit)
}

// SaveReadDocument is SaveDocument for a file that was waiting. It returns eval.ErrNotFound if that no longer is.
func (w Workspace) SaveReadDocument(ctx context.Context, baseID, id int64, file DocumentFile, doc knowledge.Document) error {
	_, err := w.Editing(Edit{UserID: file.UserID}).saveDocument(ctx, baseID, id, doc, func(tx *sql.Tx) error {
		return change(ctx, tx, `UPDATE document_files SET status = 'added' WHERE id = ? AND status = 'waiting'`, file.ID)
	})
	return err
}

// RefuseDocumentFile records why a file did not become a document.
func (w Workspace) RefuseDocumentFile(ctx context.Context, file DocumentFile, problem text.Message) error {
	return change(ctx, w.db.write, `UPDATE document_files SET status = 'refused', problem = ? WHERE id = ?`, problem, file.ID)
}

// ForgetDocumentFiles forgets a knowledge base's uploads, with the files that were still waiting.
func (w Workspace) ForgetDocumentFiles(ctx context.Context, baseID int64) error {
	_, err := w.db.write.ExecContext(ctx, `DELETE FROM document_files WHERE id IN (SELECT f.id`+fromFiles+`)`, w.ID, baseID)
	return err
}

// WorkspaceOfKnowledgeBase returns the workspace that a knowledge base is in.
func (db *DB) WorkspaceOfKnowledgeBase(ctx context.Context, baseID int64) (Workspace, error) {
	id, err := one(ctx, db.read, value[int64], `SELECT workspace_id FROM knowledge_bases WHERE id = ?`, baseID)
	return db.In(id), err
}

// WaitingUploads lists the uploads of which a file has yet to be read.
func (db *DB) WaitingUploads(ctx context.Context) ([]string, error) {
	return all(ctx, db.read, value[string], `SELECT DISTINCT upload FROM document_files WHERE status = 'waiting'`)
}
