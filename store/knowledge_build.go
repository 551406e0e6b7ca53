package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/eval/knowledge"
)

// idsPerVersion is the width of a version's range of ids in passages.
const idsPerVersion = 1_000_000

// A batch of passages is small enough that other writes never notice the wait.
const (
	indexBatchPassages = 400
	indexBatchBytes    = 128 << 10
)

const indexTablePrefix = "passage_index_"

func indexTable(version int64) string { return fmt.Sprint(indexTablePrefix, version) }

// buildVersion stores and indexes passages in short transactions. Until the last, nothing can use the version,
// and if that never comes Purge removes it.
func (w Workspace) buildVersion(ctx context.Context, hash []byte, passages []Passage) (version int64, err error) {
	err = w.db.transact(ctx, func(tx *sql.Tx) (err error) {
		version, err = one(ctx, tx, value[int64], `INSERT INTO knowledge_versions
			(workspace_id, hash, passages, pinned_at, has_headings) VALUES (?, ?, ?, 0, 1) RETURNING id`, w.ID, hash, len(passages))
		if err != nil {
			return err
		}
		// knowledge.Terms has done the tokenizing: "ascii" only splits at its spaces.
		_, err = tx.ExecContext(ctx, `CREATE VIRTUAL TABLE `+indexTable(version)+
			` USING fts5(terms, content = '', tokenize = 'porter ascii')`)
		return err
	})
	for first := 0; err == nil && first < len(passages); {
		terms := nextBatch(passages[first:])
		err = w.db.transact(ctx, func(tx *sql.Tx) error {
			return insertPassages(ctx, tx, version, first, passages[first:], terms)
		})
		first += len(terms)
	}
	if err != nil {
		return 0, err
	}
	return version, change(ctx, w.db.write, `UPDATE knowledge_versions SET ready = 1, pinned_at = ? WHERE id = ?`,
		now(), version)
}

// nextBatch returns the terms of as many passages as one transaction may take.
// A document's name counts as part of each of its passages, since it often gives the subject that they leave out.
func nextBatch(passages []Passage) (terms []string) {
	size := 0
	for _, p := range passages[:min(len(passages), indexBatchPassages)] {
		subject := strings.TrimSuffix(p.Document, path.Ext(p.Document))
		terms = append(terms, strings.Join(knowledge.Terms(subject+"\n"+p.Text), " "))
		if size += max(len(terms[len(terms)-1]), len(p.Text)); size >= indexBatchBytes {
			break
		}
	}
	return terms
}

func insertPassages(ctx context.Context, tx *sql.Tx, version int64, first int, passages []Passage, terms []string) error {
	store, err := tx.PrepareContext(ctx, `INSERT INTO passages (id, hash, document, heading, page, text) VALUES (?, ?, ?, ?, ?, ?)`)
	if err != nil {
		return err
	}
	defer store.Close()
	index, err := tx.PrepareContext(ctx, `INSERT INTO `+indexTable(version)+` (rowid, terms) VALUES (?, ?)`)
	if err != nil {
		return err
	}
	defer index.Close()
	for i, p := range passages[:len(terms)] {
		hash := sha256.Sum256([]byte(p.Text))
		if _, err := store.Exec(version*idsPerVersion+int64(first+i), hash[:], p.Document, p.Heading, p.Page, p.Text); err != nil {
			return err
		}
		if _, err := index.Exec(first+i, terms[i]); err != nil {
			return err
		}
	}
	return nil
}

// addHeadings completes a version that was built before passages kept their headings. It stays the same version, so
// tasks that pinned it see no change of documents.
func (w Workspace) addHeadings(ctx context.Context, version int64, docs []knowledge.Document) error {
	complete, err := one(ctx, w.db.read, value[bool], `SELECT has_headings FROM knowledge_versions WHERE id = ?`, version)
	if err != nil || complete {
		return err
	}
	var headings []string
	for _, doc := range docs {
		for _, passage := range doc.Passages() {
			headings = append(headings, passage.Heading)
		}
	}
	first := version * idsPerVersion
	for batch := range slices.Chunk(headings, indexBatchPassages) {
		_, err := w.db.write.ExecContext(ctx, `UPDATE passages SET heading = h.value FROM json_each(?) h
			WHERE passages.id = ? + h.key AND h.value != ''`, asJSON{batch}, first)
		if err != nil {
			return err
		}
		first += int64(len(batch))
	}
	return change(ctx, w.db.write, `UPDATE knowledge_versions SET has_headings = 1 WHERE id = ?`, version)
}
