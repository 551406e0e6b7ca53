package jobs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/llm"
	"assay/store"
)

const (
	// embeddingBatch is one call's worth of passages, so that each paid reply is stored as it arrives.
	embeddingBatch = 10
	// embeddedQueryLength keeps a long query within what embedding models take.
	embeddedQueryLength = 1500
)

// retriever finds passages in one version of a knowledge base. It is an app.Retriever.
type retriever struct {
	index *store.Index
	// The rest is unset where BM25 ranks alone.
	embedder *llm.Client
	model    eval.Model
	vectors  knowledge.Vectors
}

// openRetriever opens the version that k pins. With an embedder, it first embeds the passages that lack a vector.
func openRetriever(
	ctx context.Context, w store.Workspace, k eval.Knowledge, embedder *llm.Client, embedding eval.Model,
) (*retriever, error) {
	index, err := w.Index(ctx, k.Version)
	if err != nil {
		return nil, fmt.Errorf("open the knowledge base: %w", err)
	}
	r := &retriever{index: index, embedder: embedder, model: embedding}
	if embedder == nil {
		return r, nil
	}
	r.vectors, err = index.Vectors(ctx, embedding, r.embedMissing)
	return r, err
}

func (r *retriever) embedMissing(ctx context.Context) error {
	// Of two tasks that start together, the second waits and then finds nothing left to pay for.
	turn := r.index.EmbeddingTurn(r.model)
	if err := llm.Await(ctx, turn); err != nil {
		return err
	}
	defer func() { <-turn }()
	missing, err := r.index.Unembedded(ctx, r.model)
	if err != nil {
		return err
	}
	batches := slices.Collect(slices.Chunk(missing, embeddingBatch))
	var taken atomic.Int64
	return llm.Parallel(ctx, min(r.model.Slots(), len(batches)), func(ctx context.Context) error {
		for n := taken.Add(1); n <= int64(len(batches)); n = taken.Add(1) {
			if err := r.embed(ctx, batches[n-1]); err != nil {
				// The others take no more, but store the replies that they are waiting for.
				taken.Store(int64(len(batches)))
				return err
			}
		}
		return nil
	})
}

func (r *retriever) embed(ctx context.Context, positions []int) error {
	passages, err := r.index.Passages(ctx, positions)
	if err != nil {
		return err
	}
	texts := textsOf(passages)
	vectors, err := r.embedder.Embed(ctx, texts)
	if err != nil {
		return err
	}
	return r.index.SaveEmbeddings(context.WithoutCancel(ctx), r.model, texts, vectors)
}

// Retrieve returns the text of the k passages that best match query, best first.
func (r *retriever) Retrieve(ctx context.Context, query string, k int) ([]string, error) {
	passages, err := r.search(ctx, query, k)
	return textsOf(passages), err
}

func (r *retriever) search(ctx context.Context, query string, k int) ([]store.Passage, error) {
	if len(knowledge.Terms(query)) == 0 {
		return nil, nil
	}
	if r.embedder == nil {
		ranking, err := r.index.Search(ctx, query, k)
		if err != nil {
			return nil, err
		}
		return r.index.Passages(ctx, ranking)
	}
	depth := max(k, knowledge.FusionDepth)
	var byWords []int
	var searchErr error
	searched := make(chan struct{})
	go func() {
		defer close(searched)
		byWords, searchErr = r.index.Search(ctx, query, depth)
	}()
	byMeaning, err := r.nearest(ctx, query, depth)
	<-searched
	if err := cmp.Or(err, searchErr); err != nil {
		return nil, err
	}
	ranking := knowledge.Fuse(byWords, byMeaning)
	return r.index.Passages(ctx, ranking[:min(k, len(ranking))])
}

func (r *retriever) nearest(ctx context.Context, query string, k int) ([]int, error) {
	embedded, err := r.embedder.Embed(ctx, []string{eval.Shorten(query, embeddedQueryLength)})
	if err != nil {
		return nil, err
	}
	if r.vectors.Fit(embedded[0]) {
		return r.vectors.Nearest(embedded[0], k), nil
	}
	if err := r.index.ForgetEmbeddings(ctx, r.model, len(embedded[0])); err != nil {
		return nil, err
	}
	return nil, eval.Halt{Cause: fmt.Errorf("The model “%s” now gives embeddings of another size, so its server "+
		"must be running a different model. Try again, and the passages will be embedded anew.", r.model.Name)}
}

func textsOf(passages []store.Passage) []string {
	texts := make([]string, len(passages))
	for i, passage := range passages {
		texts[i] = passage.Text
	}
	return texts
}
