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

// StopThemes lets a search start no more calls, nor wait for any. Those in flight are stored.
func (s *Scheduler) StopThemes(ctx context.Context, session *themes.Session) error {
	defer s.queue.interrupt(store.ThemesJob, session.SearchID())
	return session.Results.StopThemeSearch(ctx, session.Variant)
}

// DiscardThemes stops a search, and erases its themes with people's corrections.
func (s *Scheduler) DiscardThemes(ctx context.Context, session *themes.Session) error {
	defer s.queue.interrupt(store.ThemesJob, session.SearchID())
	return session.Results.DeleteThemeSearch(ctx, session.Variant)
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
