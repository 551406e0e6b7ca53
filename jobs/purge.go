package jobs

import (
	"context"
	"errors"
	"time"

	"assay/store"
)

const purgeJob = "purge"

// logRetry is how soon the write-ahead log is tried again after a reader has kept it from being emptied.
const logRetry = time.Second

// Purge removes in the background whatever has been deleted, from the database's files and from the exports.
func (s *Scheduler) Purge() {
	if err := s.queue.add(store.Job{Kind: purgeJob}, store.Job{Kind: exportCleanupJob}); err != nil && s.closing.Err() == nil {
		s.log.Error("queue a purge", "error", err)
		time.AfterFunc(retryDelay, s.Purge)
	}
}

// purgeAfterRun removes what a run kept from being purged, such as its own task if that was deleted meanwhile.
// It looks first, since most runs leave nothing, and a purge writes to the disk several times.
func (s *Scheduler) purgeAfterRun() {
	if waiting, err := s.db.AwaitsPurge(context.Background()); waiting || err != nil {
		s.Purge()
	}
}

// purge runs again when something that it had to spare is due.
func (s *Scheduler) purge(ctx context.Context, _ store.Job) (next time.Time, err error) {
	if err := s.db.Purge(ctx, s.running); err != nil {
		return next, err
	}
	if err := s.db.Shrink(ctx); errors.Is(err, store.ErrLogInUse) {
		return time.Now().Add(logRetry), nil
	} else if err != nil {
		return next, err
	}
	return s.db.NextPurge(ctx)
}
