package llm

import (
	"math"
	"strings"
	"testing"

	"assay/eval"
)

func TestCheckModel(t *testing.T) {
	at := func(address string) func(*eval.Model) { return func(m *eval.Model) { m.BaseURL = address } }
	with := func(params eval.Params) func(*eval.Model) { return func(m *eval.Model) { m.Params = params } }
	for i, c := range []struct {
		field  string
		change func(*eval.Model)
	}{
		{"", at("https://x.openai.azure.com/openai/deployments/d/chat/completions?api-version=1")},
		{"", with(eval.Params{"seed": 1, "stop_token_ids": []int{2}, "max_completion_tokens": 5, "prompt_cache_key": "a"})},
		{"", func(m *eval.Model) { m.InputPrice, m.OutputPrice = new(0.0), new(0.0) }},
		{"base_url", at("")},
		{"base_url", at("localhost:8000/v1")},
		{"base_url", at("ftp://example.com")},
		{"base_url", at("http://localhost:99999")},
		{"base_url", at("https://me:hunter2@example.com/v1")},
		{"base_url", at("https://example.com/v1?api-key=hunter2")},
		{"base_url", at("http://169.254.169.254/v1")},
		{"model", func(m *eval.Model) { m.Model = " " }},
		{"temperature", func(m *eval.Model) { m.Temperature = new(math.NaN()) }},
		{"top_p", func(m *eval.Model) { m.TopP = new(1.5) }},
		{"concurrency", func(m *eval.Model) { m.Concurrency = -1 }},
		{"output_price", func(m *eval.Model) { m.InputPrice = new(1.0) }},
		{"input_price", func(m *eval.Model) { m.InputPrice, m.OutputPrice = new(-1.0), new(1.0) }},
		{"params", with(eval.Params{"stream": true})},
		{"params", with(eval.Params{"api_key": "hunter2"})},
		{"params", with(eval.Params{"seed": math.Inf(1)})},
	} {
		model := eval.Model{BaseURL: "http://127.0.0.1:8000/v1/", Model: "m"}
		c.change(&model)
		problems := eval.ProblemsIn(CheckModel(model))
		valid := c.field == "" && problems == nil
		if !valid && (len(problems) != 1 || problems[0].Field != c.field || strings.Contains(problems.Error(), "hunter2")) {
			t.Errorf("case %d: got %v, want a problem with %q", i, problems, c.field)
		}
	}
}

func TestLocate(t *testing.T) {
	for baseURL, want := range map[string]address{
		" http://localhost:8000/v1/ ":                {base: "http://localhost:8000/v1"},
		"http://localhost:8000/v1/chat/completions/": {base: "http://localhost:8000/v1"},
		"https://x.openai.azure.com/":                {base: "https://x.openai.azure.com/openai/v1", azure: true},
		"https://gateway.test/openai/deployments/m-4o": {"https://gateway.test/openai/deployments/m-4o",
			"api-version=" + azureAPIVersion, true},
	} {
		if got := locate(baseURL); got != want {
			t.Errorf("locate(%q) = %+v", baseURL, got)
		}
	}
}
