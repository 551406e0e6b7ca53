package app_test

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/knowledge"
	"assay/eval/llm"
	"assay/eval/llm/llmtest"
)

const key, secretHeader = "app-key-93b1c7e05d", "tenant-secret-51aa"

var (
	header = eval.NewHeader([]string{"Question", "Model Answer", "contexts", "Top K"},
		eval.Roles{Query: "Question", Output: "Model Answer", Passages: "contexts"})
	bare = eval.NewHeader([]string{"Question"}, eval.Roles{Query: "Question"})
)

func rowOf(query string) eval.Row {
	return eval.Row{Header: header, Cells: []string{query, "recorded", `["one", "two"]`, "5"}}
}

type echoRetriever struct{}

func (echoRetriever) Retrieve(_ context.Context, query string, k int) ([]knowledge.Passage, error) {
	return slices.Repeat([]knowledge.Passage{{Text: "about " + query}}, k), nil
}

func build(t *testing.T, spec eval.App, model eval.Model) app.Application {
	t.Helper()
	pool := llm.NewPool()
	access := func() (eval.Access, error) {
		return eval.Access{Secrets: eval.Secrets{Key: key, Headers: map[string]eval.Secret{"X-Tenant": secretHeader}}}, nil
	}
	application, err := app.New(spec, app.Env{
		Header: header, Pool: pool.Endpoints,
		Model:     func(string) *llm.Client { return pool.Client(model, access) },
		Retriever: func(eval.Knowledge) app.Retriever { return echoRetriever{} },
		Access:    func(eval.App) eval.AccessFunc { return access },
	})
	if err != nil {
		t.Fatal(err)
	}
	return application
}

func wantRowError(t *testing.T, output eval.Output, err error, words string) {
	t.Helper()
	if err == nil || eval.Halts(err) || !strings.Contains(err.Error(), words) || output.Text != "" {
		t.Errorf("got %q, %v; want a row error with %q", output.Text, err, words)
	}
}

func TestPrompt(t *testing.T) {
	provider := llmtest.New(t, func(c llmtest.Call) llmtest.Response {
		switch c.User {
		case "long":
			return llmtest.Response{Text: "It all began", FinishReason: "length"}
		case "blank":
			return llmtest.Response{Text: "<think>Hm</think> "}
		}
		return llmtest.Response{Text: c.System + "|" + c.User}
	})
	spec := eval.App{Model: "m", System: "{{passages}}"}
	fromRow := build(t, spec, provider.Model("m"))
	output, err := fromRow.Answer(t.Context(), rowOf("{{Top K}}?"))
	if err != nil || output.Text != "[1] one\n\n[2] two|{{Top K}}?" ||
		!slices.Equal(output.Passages, []string{"one", "two"}) ||
		output.FirstToken <= 0 || output.Latency < output.FirstToken || output.Usage.Tokens() == 0 {
		t.Errorf("got %+v, %v", output, err)
	}
	output, err = fromRow.Answer(t.Context(), rowOf("long"))
	wantRowError(t, output, err, "Raise that limit (max_tokens)")
	output, err = fromRow.Answer(t.Context(), rowOf("blank"))
	wantRowError(t, output, err, "blank answer")

	spec.Knowledge = &eval.Knowledge{Name: "docs", TopK: 1}
	output, err = build(t, spec, provider.Model("m")).Answer(t.Context(), rowOf("tax"))
	if err != nil || output.Text != "[1] about tax|tax" || !slices.Equal(output.Passages, []string{"about tax"}) {
		t.Errorf("got %+v, %v", output, err)
	}
}

func TestRecorded(t *testing.T) {
	recorded, row := build(t, eval.App{}, eval.Model{}), rowOf("?")
	output, err := recorded.Answer(t.Context(), row)
	if err != nil || !reflect.DeepEqual(output, eval.Output{Text: "recorded", Passages: []string{"one", "two"}}) {
		t.Errorf("got %+v, %v", output, err)
	}
	row.Cells[1] = " \n"
	output, err = recorded.Answer(t.Context(), row)
	wantRowError(t, output, err, `"Model Answer" is blank`)
}

func TestPassagesAndVariables(t *testing.T) {
	const address = "http://localhost/ask"
	for i, c := range []struct {
		spec              eval.App
		inSet, withoutSet bool
		variables         []string
	}{
		{eval.App{}, true, false, nil},
		{eval.App{Model: "m", System: "{{Top K}} {{top_k}} {{Query}}"}, true, false, []string{"query", "Top K"}},
		{eval.App{Model: "m", Prompt: "{{passages}}", Knowledge: &eval.Knowledge{}}, true, true, []string{"query"}},
		{service(eval.HTTP{URL: address}), false, false, []string{"query"}},
		{service(eval.HTTP{URL: address, Body: `[{{passages}}]`}), true, false, []string{"passages"}},
		{service(eval.HTTP{URL: address, Preset: "anythingllm"}), true, true, []string{"query"}},
		{service(eval.HTTP{URL: address, Preset: "ragflow", ChatID: "c"}), true, true, []string{"query"}},
	} {
		inSet, withoutSet, variables := app.HasPassages(c.spec, header), app.HasPassages(c.spec, bare), app.Variables(c.spec)
		if inSet != c.inSet || withoutSet != c.withoutSet || !slices.Equal(variables, c.variables) {
			t.Errorf("case %d: %v, %v, %q", i, inSet, withoutSet, variables)
		}
	}
}
