package jobs

import (
	"context"
	"errors"
	"time"

	"assay/eval"
	"assay/jobs/themes"
	"assay/store"
)

var themePlaces = places{all: 4}

// StartThemes has a model read a variant's failures in the background, or go on reading them.
func (s *Scheduler) StartThemes(ctx context.Context, session *themes.Session, request themes.Request) error {
	defer s.queue.changed.send()
	return session.Start(ctx, request)
}

func (s *Scheduler) findThemes(ctx context.Context, job store.Job) (time.Time, error) {
	search, err := s.db.ThemeSearch(ctx, job.Subject)
	if errors.Is(err, eval.ErrNotFound) {
		return time.Time{}, nil // it has been discarded, or its task deleted
	} else if err != nil || search.Status != eval.Running {
		return time.Time{}, err
	}
	return time.Time{}, s.Runner.FindThemes(ctx, s.calls, search)
}
