package jobs

import (
	"context"
	"errors"
	"time"

	"assay/store"
)

// logRetry is how soon the write-ahead log is tried again after a reader has kept it from being emptied.
const logRetry = time.Second

// Purge removes in the background whatever has been deleted, from the database's files and from the exports.
func (s *Scheduler) Purge() {
	wake(s.wakePurge)
	wake(s.wakeExports)
}

// servePurges purges after each call of Purge, and again when something that had to be spared is due.
func (s *Scheduler) servePurges() {
	again := time.AfterFunc(time.Hour, func() { wake(s.wakePurge) })
	again.Stop()
	s.whenWoken(s.wakePurge, "purge deleted records", func(ctx context.Context) error {
		if err := s.db.Purge(ctx, s.running); err != nil {
			return err
		}
		if err := s.db.Shrink(ctx); errors.Is(err, store.ErrLogInUse) {
			again.Reset(logRetry)
			return nil
		} else if err != nil {
			return err
		}
		due, err := s.db.NextPurge(ctx)
		if !due.IsZero() {
			again.Reset(time.Until(due))
		}
		return err
	})
}
