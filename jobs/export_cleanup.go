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

	"assay/eval"
	"assay/store"
)

const exportCleanupJob = "clean up exports"

const (
	fileLifetime         = 7 * 24 * time.Hour
	notificationLifetime = 30 * 24 * time.Hour
)

// cleanUp removes the exports of deleted tasks, old files and old notifications. It runs again when the next file expires.
func (e *Exports) cleanUp(ctx context.Context, _ store.Job) (next time.Time, err error) {
	if err := e.cancelDeleted(ctx); err != nil {
		return next, err
	}
	e.folder.Lock()
	live, err := e.db.LiveExports(ctx, time.Now().Add(-fileLifetime))
	if err == nil {
		err = e.removeFilesBut(live)
	}
	e.folder.Unlock()
	for _, export := range live {
		expiry := export.FinishedAt.Add(fileLifetime + time.Second)
		if export.Status == store.ExportReady && (next.IsZero() || expiry.Before(next)) {
			next = expiry
		}
	}
	return next, errors.Join(err, e.db.ForgetNotifications(ctx, time.Now().Add(-notificationLifetime)))
}

// cancelDeleted stops the exports whose task has been deleted.
func (e *Exports) cancelDeleted(ctx context.Context) error {
	jobs, err := e.db.Jobs(ctx)
	if err != nil {
		return err
	}
	for _, job := range slices.DeleteFunc(jobs, func(job store.Job) bool { return job.Kind != store.ExportJob }) {
		if _, findErr := e.db.Export(ctx, job.Subject); errors.Is(findErr, eval.ErrNotFound) {
			err = errors.Join(err, e.queue.cancel(job.Kind, job.Subject))
		}
	}
	return err
}

func (e *Exports) removeFilesBut(live []store.Export) error {
	files, err := os.ReadDir(e.dir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	keep := map[string]bool{}
	for _, export := range live {
		keep[e.path(export)] = true
	}
	for _, file := range files {
		if path := filepath.Join(e.dir(), file.Name()); !keep[strings.TrimSuffix(path, unfinished)] {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return err
}
