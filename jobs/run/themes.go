package run

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/llm"
	"assay/eval/score"
	"assay/eval/text"
	"assay/store"
)

// ErrThemeCap stops a search that has spent what its cap allows.
var ErrThemeCap = text.Errorf("The search for themes has reached its cap. Raise or remove the cap to go on.")

// maxFailedCalls is how many calls in a row may fail before a search gives up on its model.
const maxFailedCalls = 5

// themeSearch is the work on an eval.ThemeSearch.
type themeSearch struct {
	eval.ThemeSearch
	runner *Runner
	client *llm.Client
	// language is the task's.
	language string
	// accepting is cancelled, by stop, once no more calls may start. Its cause says why.
	accepting context.Context
	stop      context.CancelCauseFunc
	// left counts the failures that no call has answered for, and failedCalls those since the last good one.
	left, failedCalls atomic.Int64
}

// describedFailure is the text that the model reads, with every row that has that very text.
type describedFailure struct {
	text string
	rows []eval.ThemedRow
}

// FindThemes makes the calls that a search still lacks, and records how it ended. It starts no more calls once closing
// ends, and cuts off those in flight once calls does. The search then stays running, for the next process.
func (rn *Runner) FindThemes(closing, calls context.Context, search eval.ThemeSearch) error {
	s := &themeSearch{ThemeSearch: search, runner: rn}
	s.accepting, s.stop = context.WithCancelCause(closing)
	defer s.stop(nil)
	err := s.work(calls)
	cause := cmp.Or(context.Cause(s.accepting), err)
	switch _, unsaved := errors.AsType[storeError](cause); {
	case unsaved:
		return cause
	case closing.Err() != nil || errors.Is(cause, errStopRequested):
		return nil
	case cause == nil || errors.Is(cause, ErrThemeCap) && s.left.Load() == 0:
		return rn.db.EndThemeSearch(closing, search, eval.Succeeded, text.Message{})
	case errors.Is(cause, ErrThemeCap):
		return rn.db.EndThemeSearch(closing, search, eval.Suspended, text.Of(cause))
	}
	return rn.db.EndThemeSearch(closing, search, eval.Failed, text.Of(cause))
}

func (s *themeSearch) work(ctx context.Context) error {
	w := s.runner.db.In(s.WorkspaceID)
	failures, err := s.unread(ctx, w)
	if err != nil || len(failures) == 0 {
		return err
	}
	s.left.Store(int64(len(failures)))
	s.stopAtCap(s.Usage) // a crash may have come between the last reply and the end
	readAccess := s.runner.modelAccess(w, s.Model)
	access, err := readAccess()
	if err != nil {
		return err
	}
	s.client = s.runner.pool.Client(s.Model, readAccess)
	if s.Themes == nil {
		if err := s.name(ctx, failures); err != nil {
			return err
		}
	}
	var group errgroup.Group
	group.SetLimit(access.Slots())
	for batch := range slices.Chunk(failures, score.FailuresPerCall) {
		group.Go(func() error { return s.assign(ctx, batch) })
	}
	return group.Wait()
}

// unread returns the failures that have no theme and no error, in the order of reading.
func (s *themeSearch) unread(ctx context.Context, w store.Workspace) (failures []describedFailure, _ error) {
	results, err := w.TaskResults(ctx, s.TaskID)
	if err != nil {
		return nil, storeError{err}
	}
	frozen, indexOf := results.Task().Frozen, map[string]int{}
	s.language = frozen.Language
	for _, position := range eval.ReadingOrder(frozen.Rows) {
		row, chosen := s.Row(position)
		if !chosen || row.Theme() != eval.NoTheme || !row.Error.IsZero() {
			continue
		}
		line, err := results.LineAt(ctx, position, row.Repeat)
		if err != nil {
			return nil, storeError{err}
		}
		described := score.DescribeFailure(frozen, line, s.Variant)
		i, seen := indexOf[described]
		if !seen {
			i, indexOf[described] = len(failures), len(failures)
			failures = append(failures, describedFailure{text: described})
		}
		failures[i].rows = append(failures[i].rows, row)
	}
	return failures, nil
}

func textsOf(failures []describedFailure) (texts []string) {
	for _, failure := range failures {
		texts = append(texts, failure.text)
	}
	return texts
}

func (s *themeSearch) name(ctx context.Context, failures []describedFailure) error {
	return s.ask(ctx, func(ctx context.Context) (store.ThemeReply, error) {
		themes, err := score.NameThemes(ctx, s.client, s.language, score.NamingRequest(textsOf(failures)))
		s.Themes = themes
		return store.ThemeReply{Themes: themes}, err
	})
}

// assign gives a batch its themes. If the call fails, its rows get the error, never the theme "other".
func (s *themeSearch) assign(ctx context.Context, batch []describedFailure) error {
	return s.ask(ctx, func(ctx context.Context) (reply store.ThemeReply, _ error) {
		given, err := score.AssignThemes(ctx, s.client, s.Themes, textsOf(batch))
		if endsRun(ctx, err) {
			return reply, err
		}
		for i, failure := range batch {
			for _, row := range failure.rows {
				if err != nil {
					row.Error = text.Of(err)
				} else {
					row.Given = given[i]
				}
				reply.Rows = append(reply.Rows, row)
			}
		}
		if s.left.Add(-int64(len(batch))); err == nil {
			s.failedCalls.Store(0)
		} else if s.failedCalls.Add(1) >= maxFailedCalls {
			return reply, text.Errorf("%d calls in a row failed, so no more were made. %w", maxFailedCalls, err)
		}
		return reply, nil
	})
}

// ask makes a call, and stores its reply before it frees the call's slot. An error stops the search.
func (s *themeSearch) ask(ctx context.Context, do func(context.Context) (store.ThemeReply, error)) error {
	if s.accepting.Err() != nil {
		return call.ErrStopped
	}
	caller := &call.Caller{Owner: s.TaskID, Stop: s.accepting.Done()}
	defer caller.Release()
	reply, failure := do(call.WithCaller(ctx, caller))
	reply.Usage = caller.TakeUsage()
	spent, wanted, err := s.runner.db.SaveThemeReply(s.ThemeSearch, reply)
	switch {
	case err != nil:
		s.stop(storeError{err})
	case !wanted:
		s.stop(errStopRequested)
	case failure != nil:
		s.stop(failure)
	default:
		s.stopAtCap(spent)
	}
	return cmp.Or(err, failure)
}

func (s *themeSearch) stopAtCap(spent eval.Usage) {
	if !CapReached(s.Cap, spent).IsZero() {
		s.stop(ErrThemeCap)
	}
}
