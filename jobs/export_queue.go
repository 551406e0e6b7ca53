package jobs

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"assay/store"
)

// A big workbook takes a core and much memory. The further places are for small exports, which never wait behind it.
const (
	maxExports    = 4
	maxBigExports = 2
)

const (
	fileLifetime         = 7 * 24 * time.Hour
	notificationLifetime = 30 * 24 * time.Hour
	// maxExportRestarts keeps an export that exhausts the server's memory from doing so at every start.
	maxExportRestarts = 3
)

// exportQueue starts exports and cleans up after them. One goroutine does both, so no file is removed as it is made.
type exportQueue struct {
	s *Scheduler
	// writers holds the exports being written, by id.
	writers map[int64]exportWriter
	// expiry wakes the queue when the oldest file is due to go.
	expiry  *time.Timer
	resumed bool
}

type exportWriter struct {
	cancel context.CancelFunc
	done   context.Context
}

func (s *Scheduler) serveExports() {
	q := &exportQueue{s: s, writers: map[int64]exportWriter{}}
	s.whenWoken(s.wakeExports, "run exports", q.turn)
}

func (q *exportQueue) turn(ctx context.Context) error {
	if !q.resumed {
		if err := q.giveUpOnRestarted(ctx); err != nil {
			return err
		}
		q.resumed = true
	}
	// Writers that have ended are dropped before the exports are read, so that a finished export is not started again.
	for id, writer := range q.writers {
		if writer.done.Err() != nil {
			delete(q.writers, id)
		}
	}
	live, err := q.s.db.LiveExports(ctx, time.Now().Add(-fileLifetime))
	if err != nil {
		return err
	}
	for id, writer := range q.writers {
		if !slices.ContainsFunc(live, func(e store.Export) bool { return e.ID == id }) {
			writer.cancel()
		}
	}
	for _, export := range live {
		_, writing := q.writers[export.ID]
		room := len(q.writers) < maxBigExports || export.Outputs <= smallOutputs && len(q.writers) < maxExports
		if export.Status == store.ExportPreparing && !writing && room {
			q.launch(ctx, export)
		}
	}
	q.wakeAtExpiry(live)
	return errors.Join(q.removeFilesBut(live), q.s.db.ForgetNotifications(ctx, time.Now().Add(-notificationLifetime)))
}

func (q *exportQueue) giveUpOnRestarted(ctx context.Context) error {
	stuck, err := q.s.db.CountExportRestart(ctx, maxExportRestarts)
	for _, export := range stuck {
		export.Status = store.ExportFailed
		export.Cause = "The server stopped several times while it made this file. Try again, or choose CSV, which needs less memory."
		err = errors.Join(err, q.s.db.In(export.WorkspaceID).EndExport(ctx, export, 0))
	}
	return err
}

func (q *exportQueue) launch(ctx context.Context, export store.Export) {
	ctx, cancel := context.WithCancel(ctx)
	done, finish := context.WithCancel(context.Background())
	q.writers[export.ID] = exportWriter{cancel, done}
	q.s.Go(func(context.Context) {
		if err := q.s.makeExport(ctx, export); err != nil {
			q.s.log.Error("record the end of an export", "export", export.ID, "error", err)
			select { // it is still marked as preparing, and would be written again at once
			case <-ctx.Done():
			case <-time.After(10 * time.Second):
			}
		}
		cancel()
		finish()
		q.s.announce()
		wake(q.s.wakeExports)
	})
}

func (q *exportQueue) wakeAtExpiry(live []store.Export) {
	if q.expiry != nil {
		q.expiry.Stop()
	}
	ready := slices.DeleteFunc(slices.Clone(live), func(e store.Export) bool { return e.Status != store.ExportReady })
	if len(ready) > 0 {
		oldest := slices.MinFunc(ready, func(a, b store.Export) int { return a.FinishedAt.Compare(b.FinishedAt) })
		q.expiry = time.AfterFunc(time.Until(oldest.FinishedAt.Add(fileLifetime+time.Second)), func() { wake(q.s.wakeExports) })
	}
}

func (q *exportQueue) removeFilesBut(live []store.Export) error {
	files, err := os.ReadDir(q.s.exportDir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	keep := map[string]bool{}
	for _, export := range live {
		keep[q.s.exportPath(export)] = true
	}
	for _, file := range files {
		if path := filepath.Join(q.s.exportDir(), file.Name()); !keep[strings.TrimSuffix(path, unfinished)] {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return err
}
