package run

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/llm"
	"assay/eval/plan"
	"assay/eval/text"
	"assay/store"
)

// connectedPlan is a plan with the live settings of everything that it calls.
type connectedPlan struct {
	*plan.Plan
	clients  map[string]*llm.Client
	accesses []eval.AccessFunc
}

// build connects a task's frozen spec to the models and knowledge bases of its workspace.
// It may call an embedding model, so ctx should carry a call.Caller.
func (rn *Runner) build(ctx context.Context, w store.Workspace, task eval.Task) (*connectedPlan, error) {
	return rn.connect(ctx, w, task.Frozen, task.SourceID == 0)
}

// connect is build for a plan whose applications may not be asked, as in a re-score. Such a plan retrieves nothing, so
// it must not pay for embeddings or depend on their model.
func (rn *Runner) connect(ctx context.Context, w store.Workspace, frozen *eval.Frozen, asks bool) (*connectedPlan, error) {
	clients := map[string]*llm.Client{}
	b := &connectedPlan{clients: clients}
	for name, model := range frozen.Models {
		b.accesses = append(b.accesses, rn.modelAccess(w, model))
		clients[name] = rn.pool.Client(model, b.accesses[len(b.accesses)-1])
	}
	retrievers := map[eval.Knowledge]app.Retriever{}
	for _, variant := range frozen.Variants {
		if variant.App.Kind == eval.AppHTTP {
			b.accesses = append(b.accesses, rn.appAccess(w, variant.App))
		}
		if k := variant.App.Knowledge; k != nil && asks && retrievers[*k] == nil {
			var err error
			if retrievers[*k], err = openRetriever(ctx, w, *k, clients[k.EmbeddingModel], frozen.Models[k.EmbeddingModel]); err != nil {
				return nil, withEndpoints(err, modelEndpoint(k.EmbeddingModel))
			}
		}
	}
	documents, err := documentsToFind(ctx, w, frozen)
	if err != nil {
		return nil, err
	}
	b.Plan, err = plan.Build(frozen, app.Env{
		Pool:      rn.pool.Endpoints,
		Model:     func(name string) *llm.Client { return clients[name] },
		Retriever: func(k eval.Knowledge) app.Retriever { return retrievers[k] },
		Access:    func(spec eval.App) eval.AccessFunc { return rn.appAccess(w, spec) },
	}, rn.python)
	if err == nil {
		b.Documents = documents
	}
	return b, err
}

// refusals tells of the parameters that servers would not take. Without it, two variants that differ only in one
// would seem to have been compared.
func (b *connectedPlan) refusals() []text.Message {
	var notes []text.Message
	for _, name := range slices.Sorted(maps.Keys(b.clients)) {
		for _, parameter := range b.clients[name].Ignored() {
			notes = append(notes, text.New("The model “%s” does not accept %s, so its calls went without it.", name, parameter))
		}
	}
	return notes
}

// localWidth is enough rows at once to fill a group commit when nothing is called.
const localWidth = 256

// width returns how many rows to work on at once: enough that a call is always waiting for each free slot.
func (b *connectedPlan) width() int {
	if len(b.accesses) == 0 {
		return localWidth
	}
	slots := 0
	for _, read := range b.accesses {
		access, _ := read() // a failure will show in the call that needs it
		slots += access.Slots()
	}
	return 2 * slots
}

// inParallel runs do for each of 0 to n-1, and returns the first error.
func inParallel(n int, do func(i int) error) error {
	if n == 1 {
		return do(0)
	}
	var group errgroup.Group
	for i := range n {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}
