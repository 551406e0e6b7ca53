package run

import (
	"context"
	"errors"
	"slices"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/call"
	"assay/eval/llm"
	"assay/eval/text"
	"assay/store"
)

// Answer is what an application made of one question, outside any task.
type Answer struct {
	// Output has an Error if the call failed. Its Usage includes any embeddings.
	eval.Output
	// Exchange is what the last call sent and got back.
	Exchange call.Exchange
	// Stream is nil unless a service streamed its reply.
	Stream *app.Stream
	// PassagesProblem says why scorers might not be able to use a service's passages.
	PassagesProblem text.Message
}

// Ask puts one row to a checked application, saved or not, for a person who is waiting. It stores no result.
// An HTTP application is called with secrets, so the caller must be sure that they are for its URL.
func (rn *Runner) Ask(
	ctx context.Context, w store.Workspace, spec eval.App, secrets eval.Secrets, row eval.Row,
) (Answer, error) {
	caller := &call.Caller{Trace: true, Impatient: true}
	defer caller.Release()
	ctx = call.WithCaller(ctx, caller)
	env := app.Env{Header: row.Header, Pool: rn.pool.Endpoints, Access: func(eval.App) eval.AccessFunc {
		return func() (eval.Access, error) { return eval.Access{Secrets: secrets, Limits: spec.Limits}, nil }
	}}
	if spec.Kind == eval.AppPrompt {
		client, _, err := rn.savedClient(ctx, w, spec.Model)
		if err != nil {
			return Answer{}, err
		}
		env.Model = func(string) *llm.Client { return client }
	}
	if spec.Knowledge != nil {
		r, err := rn.currentRetriever(ctx, w, spec.Knowledge.Name)
		if err != nil {
			return Answer{}, err
		}
		env.Retriever = func(eval.Knowledge) app.Retriever { return r }
	}
	application, err := app.New(spec, env)
	if err != nil {
		return Answer{}, err
	}
	var answer Answer
	answer.Output, err = application.Answer(ctx, row)
	if held, ok := errors.AsType[*app.Held](err); ok {
		answer.Output, err = held.Answer(ctx, row)
	}
	if err != nil {
		answer.Error = text.Of(err)
	} else if app.ReportsPassages(spec) {
		answer.PassagesProblem = passagesProblem(spec, answer.Output)
	}
	answer.Stream = app.LastStream(application)
	answer.Usage = caller.TakeUsage()
	if exchanges := caller.TakeExchanges(); len(exchanges) > 0 {
		answer.Exchange = exchanges[len(exchanges)-1]
	}
	return answer, nil
}

func passagesProblem(spec eval.App, output eval.Output) text.Message {
	if len(output.Passages) == 0 {
		return text.Sentences(text.New("No passages: either none were retrieved for this question, or they are unavailable."),
			app.PassagesAdvice(spec))
	}
	if spec.SourcesPath != "" && output.Sources == nil {
		return text.New("No passage has a document at %q. The sources path must lead to one name for each passage.", spec.SourcesPath)
	}
	return text.Of(app.CheckPassages(spec, output.Passages))
}

// Search returns the k passages that an application would get from a knowledge base as it is now.
func (rn *Runner) Search(ctx context.Context, w store.Workspace, base, query string, k int) ([]store.Passage, error) {
	caller := &call.Caller{Impatient: true}
	defer caller.Release()
	ctx = call.WithCaller(ctx, caller)
	r, err := rn.currentRetriever(ctx, w, base)
	if err != nil {
		return nil, err
	}
	passages, err := r.Retrieve(ctx, query, k)
	return passages, r.forUser(err)
}

// currentRetriever pins a saved knowledge base and opens it with its embedding model.
func (rn *Runner) currentRetriever(ctx context.Context, w store.Workspace, name string) (*retriever, error) {
	version, err := w.PinKnowledge(ctx, name)
	if err != nil {
		return nil, err
	}
	bases, err := w.KnowledgeBases(ctx)
	if err != nil {
		return nil, err
	}
	var embedder *llm.Client
	var embedding eval.Model
	for _, base := range bases {
		if base.Name == name && base.EmbeddingModel != "" {
			if embedder, embedding, err = rn.savedClient(ctx, w, base.EmbeddingModel); err != nil {
				return nil, err
			}
		}
	}
	r, err := openRetriever(ctx, w, eval.Knowledge{Version: version}, embedder, embedding)
	return r, r.forUser(err)
}

// forUser marks a failure as one for the user to read, where it can be the embedding model's.
func (r *retriever) forUser(err error) error {
	if err == nil || r == nil || r.embedder == nil {
		return err
	}
	return eval.Invalid("", "%v", err)
}

func (rn *Runner) savedClient(ctx context.Context, w store.Workspace, name string) (*llm.Client, eval.Model, error) {
	models, err := w.Models(ctx)
	if err != nil {
		return nil, eval.Model{}, err
	}
	i := slices.IndexFunc(models, func(model eval.Model) bool { return model.Name == name })
	if i < 0 {
		return nil, eval.Model{}, eval.Invalid("", "There is no model named “%s”. Choose another.", name)
	}
	return rn.pool.Client(models[i], rn.modelAccess(w, models[i])), models[i], nil
}
