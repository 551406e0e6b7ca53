package run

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

// embeddedQueryLength keeps a long query within what embedding models take.
const embeddedQueryLength = 1500

// retriever finds passages in one version of a knowledge base. It is an app.Retriever.
type retriever struct {
	index *store.Index
	// The rest is unset where BM25 ranks alone.
	embedder *llm.Client
	model    eval.Model
	vectors  knowledge.Vectors
	// outagesChecked is the embedder's count of outages when the vectors were last checked against it.
	outagesChecked atomic.Int64
}

// openRetriever opens the version that k pins. With an embedder, it first checks the stored vectors,
// and embeds the passages that lack one.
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
	return r, r.loadVectors(ctx)
}

// documentsToFind returns the documents of each variant's knowledge base, if the task scores its retrieval.
func documentsToFind(ctx context.Context, w store.Workspace, frozen *eval.Frozen) (documents map[int]eval.DocumentNames, err error) {
	if !slices.ContainsFunc(frozen.Scorers, func(s eval.Scorer) bool { return s.Kind == eval.ScorerRetrieval }) {
		return nil, nil
	}
	documents = map[int]eval.DocumentNames{}
	for i, variant := range frozen.Variants {
		if k := variant.App.Knowledge; k != nil {
			if documents[i], err = w.DocumentNames(ctx, k.Version); err != nil {
				return nil, fmt.Errorf("list the documents of the knowledge base: %w", err)
			}
		}
	}
	return documents, nil
}

// Retrieve returns the k passages that best match query, best first.
func (r *retriever) Retrieve(ctx context.Context, query string, k int) ([]store.Passage, error) {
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
	embedded, err := r.embedder.EmbedPrefixed(ctx, r.model.QueryPrefix, []string{eval.Shorten(query, embeddedQueryLength)})
	if err != nil {
		return nil, err
	}
	if err := r.checkQuery(ctx, embedded[0]); err != nil {
		return nil, err
	}
	return r.vectors.Nearest(embedded[0], k), nil
}
