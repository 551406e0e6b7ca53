package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"time"

	"golang.org/x/sync/errgroup"

	"assay/eval"
)

// A batch is small enough that other writes never notice the wait.
const (
	batchRows  = 2000
	batchBytes = 1 << 20
)

const insertRow = `INSERT INTO rows (id, number, cells) VALUES (?, ?, ?)`

// SetWriter stores a new set in short transactions. Nobody sees the set before Finish.
type SetWriter struct {
	w       Workspace
	id      int64
	version int
	written int64
	pending []pendingRow
	bytes   int
	// storing holds the one batch that is on its way to disk while the next is read. It alone touches written.
	storing errgroup.Group
}

type pendingRow struct {
	number int
	cells  driver.Value
}

// NewSet starts a set. The caller must Finish or Abandon it.
func (w Workspace) NewSet(ctx context.Context) (*SetWriter, error) {
	id, err := one(ctx, w.db.write, value[int64],
		`INSERT INTO sets (workspace_id, state, name, hash) VALUES (?, 'importing', '', '') RETURNING id`, w.ID)
	return &SetWriter{w: w, id: id}, err
}

// AddRow appends a row.
func (s *SetWriter) AddRow(ctx context.Context, number int, cells []string) error {
	encoded, err := asJSON{cells}.Value()
	if err != nil {
		return err
	}
	s.pending = append(s.pending, pendingRow{number, encoded})
	for _, cell := range cells {
		s.bytes += len(cell)
	}
	if len(s.pending) < batchRows && s.bytes < batchBytes {
		return nil
	}
	if err := s.storing.Wait(); err != nil {
		return err
	}
	batch := s.pending
	s.pending, s.bytes = nil, 0
	s.storing.Go(func() error {
		return s.w.db.transact(ctx, func(tx *sql.Tx) error { return s.insert(ctx, tx, batch) })
	})
	return nil
}

func (s *SetWriter) insert(ctx context.Context, tx *sql.Tx, batch []pendingRow) error {
	insert, err := tx.PrepareContext(ctx, insertRow)
	if err != nil {
		return err
	}
	defer insert.Close()
	for _, row := range batch {
		// Without ctx: the driver would start a goroutine to watch it for every row.
		if _, err := insert.Exec(firstRowID(s.id, s.version)+s.written, row.number, row.cells); err != nil {
			return err
		}
		s.written++
	}
	return nil
}

// AddFile stores the file that the set is read from.
func (s *SetWriter) AddFile(ctx context.Context, file io.Reader) error {
	piece := make([]byte, batchBytes)
	for id := s.id * idsPerSet; ; id++ {
		n, err := io.ReadFull(file, piece)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
		if err := change(ctx, s.w.db.write, `INSERT INTO file_pieces (id, data) VALUES (?, ?)`, id, piece[:n]); err != nil {
			return err
		}
	}
}

// Finish makes the set visible, under a numbered name if its own is taken.
// If a set with the same hash has appeared in the meantime, it returns that one instead.
func (s *SetWriter) Finish(ctx context.Context, set eval.Set) (eval.Set, error) {
	if err := s.storing.Wait(); err != nil {
		return set, err
	}
	err := s.w.db.transact(ctx, func(tx *sql.Tx) error {
		twin, err := one(ctx, tx, scanSet, selectSets+`AND hash = ?`, s.w.ID, set.Hash)
		if err == nil {
			set = twin
			return change(ctx, tx, `UPDATE sets SET state = 'deleted' WHERE id = ?`, s.id)
		}
		if !errors.Is(err, eval.ErrNotFound) {
			return err
		}
		if err := s.insert(ctx, tx, s.pending); err != nil {
			return err
		}
		set.ID, set.Rows, set.CreatedAt = s.id, int(s.written), time.Now()
		set.Name, err = s.w.freeName(ctx, tx,
			`SELECT id FROM sets WHERE workspace_id = ? AND name = ? AND state = 'ready'`, set.Name)
		if err != nil {
			return err
		}
		if err := s.w.insertVersion(ctx, tx, set, []rowRun{{s.id * idsPerSet, s.id*idsPerSet + s.written}}); err != nil {
			return err
		}
		return change(ctx, tx, `UPDATE sets SET state = 'ready', name = ?, hash = ?
			WHERE id = ? AND state = 'importing'`, set.Name, set.Hash, s.id)
	})
	return set, err
}

// Abandon gives up an unfinished set. It removes the rows itself, because a command may exit before Purge gets to them,
// but leaves them to Purge once ctx has ended. It must not be called after Finish has succeeded.
func (s *SetWriter) Abandon(ctx context.Context) error {
	_ = s.storing.Wait() // a row stored after the purge would stay for ever
	purged := s.w.db.purgeRange(ctx, "rows", s.id*idsPerSet, idsPerSet)
	if ctx.Err() != nil {
		purged = nil
	}
	_, err := s.w.db.write.Exec(`UPDATE sets SET state = 'deleted' WHERE id = ? AND state = 'importing'`, s.id)
	return errors.Join(purged, err)
}
