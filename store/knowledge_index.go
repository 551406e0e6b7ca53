package store

import (
	"context"
	"database/sql"
	"errors"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/text"
)

// Passage is a piece of a document, as it is retrieved.
type Passage = knowledge.Passage

// Index searches one version of a knowledge base, whose passages it knows by their positions from 0.
// It is safe for concurrent use.
type Index struct {
	w        Workspace
	version  int64
	passages int
}

// Index opens a version that has been pinned.
func (w Workspace) Index(ctx context.Context, version int64) (*Index, error) {
	passages, err := one(ctx, w.db.read, value[int],
		`SELECT passages FROM knowledge_versions WHERE workspace_id = ? AND id = ? AND ready`, w.ID, version)
	return &Index{w: w, version: version, passages: passages}, err
}

// Passages returns the passages at some positions, in that order.
func (x *Index) Passages(ctx context.Context, positions []int) ([]Passage, error) {
	passages, err := all(ctx, x.w.db.read, func(rows *sql.Rows, p *Passage) error {
		return rows.Scan(&p.Document, &p.Heading, &p.Page, &p.Text)
	}, `SELECT document, heading, page, text FROM json_each(?) wanted CROSS JOIN passages p ON p.id = ? + wanted.value
		WHERE (SELECT ready FROM knowledge_versions WHERE id = ?) ORDER BY wanted.key`,
		asJSON{positions}, x.version*idsPerVersion, x.version)
	if err == nil && len(passages) < len(positions) {
		return nil, errVersionPurged
	}
	return passages, err
}

// DocumentNames returns the names of the documents in a pinned version of a knowledge base.
func (w Workspace) DocumentNames(ctx context.Context, version int64) (eval.DocumentNames, error) {
	names, err := all(ctx, w.db.read, value[string], `SELECT DISTINCT document FROM passages WHERE id >= ? AND id < ?`,
		version*idsPerVersion, (version+1)*idsPerVersion)
	return eval.NewDocumentNames(names), err
}

// errVersionPurged ends a search or a trial that was under way when a document was deleted.
// A task never gets it, because its version is not purged.
var errVersionPurged = eval.Conflict(text.New("The knowledge base has just been changed or deleted. Try again."))

// explainIfPurged returns errVersionPurged in place of an error that came of the version being purged.
func (x *Index) explainIfPurged(ctx context.Context, err error) error {
	if err != nil {
		if _, gone := x.w.Index(ctx, x.version); errors.Is(gone, eval.ErrNotFound) {
			return errVersionPurged
		}
	}
	return err
}
