package run

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/llm"
	questions "assay/eval/question"
	"assay/eval/text"
	"assay/store"
)

// mostRejectedInARow is when a model that cannot do the work stops being paid for it.
const mostRejectedInARow = 10

// questionWriter is one stretch of work on an eval.Writing.
type questionWriter struct {
	eval.Writing
	w         store.Workspace
	client    *llm.Client
	retriever *retriever
	// order has the positions of the passages, in the order in which they are asked about.
	order []int
	// accepting is cancelled, by stop, once no more calls may start. Its cause says why.
	accepting context.Context
	stop      context.CancelCauseFunc

	// mu is held from checking a question to storing it, so that two near-duplicates cannot both pass.
	mu             sync.Mutex
	written        []eval.WrittenQuestion
	rejectedInARow int
	// unanswered has the questions whose calls have failed since the model last replied. They are stored as rejected
	// only once it replies again. Until then the fault may be the model's, which must not use up the writing's tries.
	unanswered []eval.WrittenQuestion
}

// WriteQuestions makes the calls that a writing still lacks, and stores each reply as it comes. It starts no more calls
// once closing ends or the writing is stopped, and cuts off those in flight once calls ends. It returns the status
// that the writing has earned, with its cause, or Running if it was interrupted.
func (rn *Runner) WriteQuestions(closing, calls context.Context, writing eval.Writing) (eval.Status, text.Message, error) {
	q := &questionWriter{Writing: writing, w: rn.db.In(writing.WorkspaceID)}
	q.accepting, q.stop = context.WithCancelCause(closing)
	defer q.stop(nil)
	rn.writings.Store(q.ID, q)
	defer rn.writings.Delete(q.ID)
	err := q.work(calls, rn)
	cause := cmp.Or(context.Cause(q.accepting), err)
	capped, isCap := errors.AsType[writingCapped](cause)
	switch _, unsaved := errors.AsType[storeError](cause); {
	case unsaved:
		return eval.Running, text.Message{}, cause
	case closing.Err() != nil || errors.Is(cause, errStopRequested):
		return eval.Running, text.Message{}, nil
	case isCap:
		return eval.Suspended, text.Of(capped.error), nil
	case cause != nil:
		return eval.Failed, text.Of(cause), nil
	case len(q.unanswered) > 0:
		return eval.Failed, q.unanswered[len(q.unanswered)-1].Rejection.Message, nil
	case !slices.ContainsFunc(q.written, eval.WrittenQuestion.Passed):
		return eval.Failed, text.New("No question passed the checks. Try another model."), nil
	}
	return eval.Succeeded, text.Message{}, nil
}

// StopWriting ends the calls of a writing that wait for their turn or for a retry. Calls in flight go on.
func (rn *Runner) StopWriting(id int64) {
	if q, running := rn.writings.Load(id); running {
		q.(*questionWriter).stop(errStopRequested)
	}
}

type writingCapped struct{ error }

func (q *questionWriter) work(ctx context.Context, rn *Runner) (err error) {
	access := rn.modelAccess(q.w, q.Writer)
	q.client = rn.pool.Client(q.Writer, access)
	limits, err := access()
	if err != nil {
		return err
	}
	if q.written, err = q.w.WrittenQuestions(ctx, q.ID); err != nil {
		return storeError{err}
	}
	if err := q.open(ctx, rn); err != nil {
		return err
	}
	// Each round makes up for the questions that the round before had rejected.
	for q.accepting.Err() == nil {
		round, err := q.nextRound(ctx)
		if err != nil || len(round) == 0 {
			return err
		}
		var group errgroup.Group
		group.SetLimit(limits.Slots())
		for _, next := range round {
			group.Go(func() error {
				if err := q.write(ctx, next); err != nil {
					q.stop(err)
				}
				return nil
			})
		}
		_ = group.Wait() // errors have gone to stop
	}
	return nil
}

// open reads the documents as they are now. That may pay for their embeddings.
func (q *questionWriter) open(ctx context.Context, rn *Runner) (err error) {
	caller := q.newCaller()
	defer caller.Release()
	ctx = call.WithCaller(ctx, caller)
	if q.BaseID == 0 {
		q.retriever, err = openRetriever(ctx, q.w, eval.Knowledge{Version: q.Version}, nil, eval.Model{})
	} else {
		var base eval.KnowledgeBase
		if base, err = q.w.KnowledgeBase(ctx, q.BaseID); err == nil {
			q.retriever, err = rn.currentRetriever(ctx, q.w, base.Name)
		}
	}
	if err := cmp.Or(q.save(caller), err); err != nil {
		return err
	}
	var extents []questions.Extent
	err = q.retriever.index.EachExtent(ctx, func(document string, size int) {
		extents = append(extents, questions.Extent{Document: document, Size: size})
	})
	if q.order = questions.Spread(extents, q.ID); err == nil && len(q.order) == 0 {
		return text.Errorf("The documents hold no text to ask about.")
	}
	return err
}

// newCaller takes its turn at a model apart from every task, whose IDs are positive.
func (q *questionWriter) newCaller() *call.Caller {
	return &call.Caller{Owner: -q.ID, Stop: q.accepting.Done()}
}

// nextRound returns the questions that wait for their check, and the kind and passages of each that is missing.
func (q *questionWriter) nextRound(ctx context.Context) (round []eval.WrittenQuestion, _ error) {
	taken := map[int]bool{}
	for _, written := range q.written {
		if taken[written.Number] = true; written.State == eval.QuestionUnchecked {
			round = append(round, written)
		}
	}
	number := 0
	for _, kind := range questions.Missing(q.Count, q.written) {
		for number++; taken[number]; {
			number++
		}
		passages, err := q.passagesFor(ctx, kind, q.order[(number-1)%len(q.order)])
		if err != nil {
			return nil, err
		}
		if kind == eval.QuestionTwoPassages && len(passages) < 2 {
			kind = eval.QuestionFact
		}
		round = append(round, eval.WrittenQuestion{Number: number, Kind: kind, Passages: passages})
	}
	return round, nil
}

// passagesFor returns the passage at a position and, if the kind needs two, the one that is most like it.
func (q *questionWriter) passagesFor(ctx context.Context, kind eval.QuestionKind, position int) ([]eval.QuotedPassage, error) {
	index := q.retriever.index
	passages, err := index.Passages(ctx, []int{position})
	if err != nil || kind != eval.QuestionTwoPassages {
		return quoted(passages), err
	}
	ranking, err := index.Search(ctx, passages[0].Text, questions.SearchDepth)
	if err != nil {
		return nil, err
	}
	alike, err := index.Passages(ctx, ranking)
	if i := slices.IndexFunc(alike, func(p store.Passage) bool { return p.Text != passages[0].Text }); i >= 0 {
		passages = append(passages, alike[i])
	}
	return quoted(passages), err
}

func quoted(passages []store.Passage) (list []eval.QuotedPassage) {
	for _, p := range passages {
		list = append(list, eval.QuotedPassage{Source: p.Source, Text: p.Text})
	}
	return list
}

// write takes a question through the calls that it lacks.
func (q *questionWriter) write(ctx context.Context, next eval.WrittenQuestion) (err error) {
	caller := q.newCaller()
	defer caller.Release()
	ctx = call.WithCaller(ctx, caller)
	if next.State == "" {
		if err := q.mayCall(ctx); err != nil {
			return err
		}
		q.mu.Lock()
		request := questions.Request(q.WritingRequest, next, q.written)
		q.mu.Unlock()
		reply, failure := q.client.Chat(ctx, request)
		next, err = q.settle(ctx, caller, next, failure, func() eval.WrittenQuestion {
			return questions.Read(q.WritingRequest, next, reply, q.written)
		})
	}
	if err != nil || next.State != eval.QuestionUnchecked {
		return err
	}
	if err := q.mayCall(ctx); err != nil {
		return err
	}
	found, err := q.retriever.Retrieve(ctx, next.Query+"\n"+next.Keywords, questions.SearchDepth)
	if err != nil {
		return cmp.Or(q.save(caller), err)
	}
	reply, failure := q.client.Chat(ctx, questions.SearchRequest(next, quoted(found)))
	_, err = q.settle(ctx, caller, next, failure, func() eval.WrittenQuestion { return questions.ReadSearch(next, reply) })
	return err
}

// mayCall returns the reason that no call may start, or nil.
func (q *questionWriter) mayCall(ctx context.Context) error {
	if q.accepting.Err() != nil {
		return call.ErrStopped
	}
	switch now, err := q.w.Writing(ctx, q.ID); {
	case errors.Is(err, eval.ErrNotFound) || err == nil && now.Status != eval.Running:
		return errStopRequested
	case err != nil:
		return storeError{err}
	case !CapReached(now.Cap, now.Usage).IsZero():
		return writingCapped{text.Errorf("Writing has reached its cap. Raise or remove the cap to go on.")}
	}
	return nil
}

// settle stores what a call made of a question. A failure that may be the question's own rejects it, and any other is returned.
func (q *questionWriter) settle(
	ctx context.Context, caller *call.Caller, next eval.WrittenQuestion, failure error, read func() eval.WrittenQuestion,
) (eval.WrittenQuestion, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	var settled []eval.WrittenQuestion
	switch {
	case failure == nil:
		next = read()
		settled, q.unanswered = append(q.unanswered, next), nil
	case eval.Halts(failure) || errors.Is(failure, call.ErrStopped) || ctx.Err() != nil:
		return next, cmp.Or(q.save(caller), failure)
	default:
		next = questions.Reject(next, text.Of(failure))
		q.unanswered = append(q.unanswered, next)
	}
	if err := q.save(caller, settled...); err != nil {
		return next, err
	}
	q.written = append(slices.DeleteFunc(q.written, func(w eval.WrittenQuestion) bool { return w.Number == next.Number }), next)
	if next.Passed() {
		q.rejectedInARow = 0
	} else if next.State == eval.QuestionRejected {
		if q.rejectedInARow++; q.rejectedInARow == mostRejectedInARow {
			if failure != nil {
				return next, failure
			}
			return next, text.Errorf("Writing stopped, because %d questions in a row failed the checks. The last: %s",
				mostRejectedInARow, next.Rejection.Message)
		}
	}
	return next, nil
}

func (q *questionWriter) save(caller *call.Caller, changed ...eval.WrittenQuestion) error {
	switch err := q.w.SaveWriting(q.ID, store.WritingChange{Questions: changed, Spent: caller.TakeUsage()}); {
	case errors.Is(err, eval.ErrNotFound):
		return errStopRequested // it has been deleted
	case err != nil:
		return storeError{err}
	}
	return nil
}
