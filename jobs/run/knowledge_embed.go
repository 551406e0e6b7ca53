package run

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/knowledge"
	"assay/eval/llm"
	"assay/eval/text"
)

// embeddingBatch is one call's worth of passages, so that each paid reply is stored as it arrives.
const embeddingBatch = 10

// loadVectors gives the retriever a vector for every passage, all made by the model that its server runs now.
func (r *retriever) loadVectors(ctx context.Context) error {
	// Of two tasks that start together, the second waits and then finds nothing left to pay for.
	lock := r.index.EmbeddingLock(r.model)
	if err := call.Await(ctx, lock); err != nil {
		return err
	}
	defer func() { <-lock }()
	r.outagesChecked.Store(r.embedder.Outages())
	positions, stored, err := r.index.OldestAndNewestEmbeddings(ctx, r.model)
	if err != nil {
		return err
	}
	if _, err := r.forgetIfStale(ctx, positions, stored); err != nil {
		return err
	}
	r.vectors, err = r.index.Vectors(ctx, r.model, r.embedMissing)
	return err
}

// forgetIfStale embeds again the passages at some positions. If their stored vectors do not come back, the server
// runs another model under the same name, and every vector that is stored for that name is deleted.
func (r *retriever) forgetIfStale(ctx context.Context, positions []int, stored knowledge.Vectors) (stale bool, err error) {
	_, fresh, err := r.embedPassages(ctx, positions)
	if err != nil || slices.EqualFunc(stored, fresh, knowledge.SameEmbedding) {
		return false, err
	}
	return true, r.index.ForgetEmbeddings(ctx, r.model)
}

// checkQuery halts the task if a query's vector may come from another model than the passages' vectors.
// A server that has been away may have come back with one.
func (r *retriever) checkQuery(ctx context.Context, vector []float32) error {
	outages := r.embedder.Outages()
	if len(r.vectors) == 0 || r.vectors.Fit(vector) && outages == r.outagesChecked.Load() {
		return nil
	}
	if r.vectors.Fit(vector) {
		stale, err := r.forgetIfStale(ctx, []int{0}, r.vectors[:1])
		if err != nil {
			return err
		}
		if !stale {
			r.outagesChecked.Store(outages)
			return nil
		}
	} else if err := r.index.ForgetEmbeddings(ctx, r.model); err != nil {
		return err
	}
	return eval.Halt{Cause: text.Errorf("The model “%s” has begun to give different embeddings, so its server "+
		"must be running another model. Try again, and the passages will be embedded anew.", r.model.Name)}
}

func (r *retriever) embedMissing(ctx context.Context) error {
	missing, err := r.index.Unembedded(ctx, r.model)
	if err != nil {
		return err
	}
	batches := slices.Collect(slices.Chunk(missing, embeddingBatch))
	var taken atomic.Int64
	return call.Parallel(ctx, min(r.model.Slots(), len(batches)), func(ctx context.Context) error {
		for n := taken.Add(1); n <= int64(len(batches)); n = taken.Add(1) {
			if err := r.embedAndSave(ctx, batches[n-1]); err != nil {
				// The others take no more, but store the replies that they are waiting for.
				taken.Store(int64(len(batches)))
				return err
			}
		}
		return nil
	})
}

func (r *retriever) embedAndSave(ctx context.Context, positions []int) error {
	texts, vectors, err := r.embedPassages(ctx, positions)
	if len(vectors) == 0 {
		return err
	}
	return errors.Join(err, r.index.SaveEmbeddings(context.WithoutCancel(ctx), r.model, texts, vectors))
}

// embedPassages returns the texts and vectors of the passages at some positions. With an error, it returns those
// that were paid for before it.
func (r *retriever) embedPassages(ctx context.Context, positions []int) ([]string, [][]float32, error) {
	passages, err := r.index.Passages(ctx, positions)
	if err != nil {
		return nil, nil, err
	}
	texts := knowledge.Texts(passages)
	vectors, err := r.embedder.EmbedPrefixed(ctx, r.model.PassagePrefix, texts)
	if _, refused := errors.AsType[llm.RefusedText](err); refused {
		passage := passages[len(vectors)]
		err = text.Errorf("The passage “%s” of the document “%s” could not be embedded. "+
			"Edit that document or choose another embedding model, then start a new task. %w",
			eval.Shorten(passage.Text, 60), passage.Document, err)
	}
	if err != nil && !endsRun(ctx, err) {
		// No row can be answered without the passages.
		err = eval.Halt{Cause: err}
	}
	return texts[:len(vectors)], vectors, err
}
