package app

import (
	"context"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/llm"
	"assay/eval/text"
)

const (
	queryTemplate = "{{" + eval.VarQuery + "}}"
	maxTopK       = 100
)

var promptKind = kind{
	own: func(spec eval.App) eval.App {
		return eval.App{
			Model: spec.Model, Params: spec.Params, System: spec.System, Prompt: spec.Prompt, Knowledge: spec.Knowledge, Tools: spec.Tools,
		}
	},
	check:       checkPrompt,
	hasPassages: func(spec eval.App, inSet bool) bool { return spec.Knowledge != nil || inSet },
	variables: func(spec eval.App) []string {
		if spec.Knowledge != nil {
			return variablesIn([]string{queryTemplate, spec.Prompt, spec.System}, eval.VarPassages)
		}
		return variablesIn([]string{spec.Prompt, spec.System})
	},
	build: newPrompt,
}

func checkPrompt(spec *eval.App, header *eval.Header) eval.Problems {
	if eval.Blank(spec.Prompt) {
		spec.Prompt = queryTemplate
	}
	p, problems := parsePrompt(*spec, header)
	switch {
	case len(problems) > 0:
	case spec.Knowledge != nil && !p.system.Uses(eval.VarPassages) && !p.user.Uses(eval.VarPassages):
		problems.Add("knowledge", "Put {{passages}} in one of the prompts, or the model never sees the knowledge base.")
	case p.system.Constant() && p.user.Constant():
		problems.Add("prompt", "Put {{query}} or a column in one of the prompts, or every row gets the same request.")
	}
	if spec.Model == "" {
		problems.Add("model", "Choose a model.")
	}
	problems.Nest("params", llm.CheckParams(spec.Params))
	problems.Nest("tools", checkTools(spec))
	if spec.Knowledge != nil {
		k := *spec.Knowledge
		spec.Knowledge = &k
		if k.TopK == 0 {
			k.TopK = eval.DefaultTopK
		}
		if k.TopK < 1 || k.TopK > maxTopK {
			problems.Add("knowledge.top_k", "The number of passages must be between 1 and %d.", maxTopK)
		}
	}
	return problems
}

// prompt sends each row to a model, with passages from a knowledge base or from the row.
type prompt struct {
	spec         eval.App
	system, user *eval.Template
	client       *llm.Client
	retriever    Retriever
}

func parsePrompt(spec eval.App, header *eval.Header) (*prompt, eval.Problems) {
	header = headerOr(header, []string{spec.System, spec.Prompt})
	scope := eval.Scope{Header: header, Passages: spec.Knowledge != nil || header.Roles.Passages != ""}
	var problems eval.Problems
	p := &prompt{spec: spec}
	p.system = parse(&problems, "system", spec.System, scope)
	p.user = parse(&problems, "prompt", spec.Prompt, scope)
	return p, problems
}

func newPrompt(spec eval.App, env Env) (Application, error) {
	p, problems := parsePrompt(spec, env.Header)
	p.client = env.Model(spec.Model)
	if spec.Knowledge != nil {
		p.retriever = env.Retriever(*spec.Knowledge)
	}
	return p, problems.Err()
}

func (p *prompt) Answer(ctx context.Context, row eval.Row) (eval.Output, error) {
	tools, err := p.tools(row)
	if err != nil {
		return eval.Output{}, err
	}
	passages, sources, err := p.passages(ctx, row)
	if err != nil {
		return eval.Output{}, err
	}
	c := eval.Case{Row: row, Passages: passages}
	request := llm.Request{System: p.system.Render(c, nil), User: p.user.Render(c, nil), Params: p.spec.Params, Stream: true}
	request.Tools, request.SeedOffset = tools, repeatOf(ctx)
	request.History = p.history(row)
	reply, err := p.client.Chat(ctx, request)
	output := eval.Output{Passages: passages, Sources: sources, Usage: reply.Usage}
	switch {
	case err != nil:
		return output, err
	case reply.Cut:
		return output, text.Errorf("The model %q reached its token limit before the end of its answer. "+
			"Raise that limit (max_tokens), which counts any reasoning too, or ask for shorter answers.", p.spec.Model)
	case len(reply.ToolCalls) > 0:
	case eval.Blank(reply.Text) && reply.Reasoning != "":
		return output, text.Errorf("The model %q gave a blank answer after its reasoning.", p.spec.Model)
	case eval.Blank(reply.Text):
		return output, text.Errorf("The model %q gave a blank answer.", p.spec.Model)
	}
	output.Text, output.Reasoning, output.ToolCalls = reply.Text, reply.Reasoning, reply.ToolCalls
	output.Latency, output.FirstToken = reply.Latency, reply.FirstToken
	return output, nil
}

func (p *prompt) passages(ctx context.Context, row eval.Row) ([]string, []eval.Source, error) {
	switch {
	case p.retriever != nil:
		found, err := p.retrieve(ctx, row)
		return knowledge.Texts(found), knowledge.Sources(found), err
	case row.Header.Roles.Passages != "":
		passages, sources := row.SourcedPassages()
		return passages, sources, nil
	}
	return nil, nil, nil
}
