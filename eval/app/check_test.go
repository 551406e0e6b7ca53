package app_test

import (
	"reflect"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/app"
)

func TestCheckFillsInDefaultsOnce(t *testing.T) {
	knowledge := &eval.Knowledge{Name: "docs"}
	for _, c := range []struct{ spec, want eval.App }{
		{eval.App{Model: "m"}, eval.App{Kind: eval.AppPrompt, Model: "m", Prompt: "{{query}}"}},
		{
			eval.App{Model: "m", Prompt: "{{passages}}", Knowledge: knowledge},
			eval.App{Kind: eval.AppPrompt, Model: "m", Prompt: "{{passages}}",
				Knowledge: &eval.Knowledge{Name: "docs", TopK: 3}},
		},
		{eval.App{Column: "model_answer"},
			eval.App{Kind: eval.AppRecorded, Column: "Model Answer", PassagesColumn: "contexts"}},
		{
			eval.App{HTTP: eval.HTTP{URL: " http://h/ask "}},
			service(eval.HTTP{URL: "http://h/ask", Method: "POST", Body: `{"query": "{{query}}"}`}),
		},
		{service(eval.HTTP{URL: "http://h?q={{query}}"}), service(eval.HTTP{URL: "http://h?q={{query}}", Method: "GET"})},
	} {
		once, err := app.Check(c.spec, header)
		twice, _ := app.Check(once, header)
		if err != nil || !reflect.DeepEqual(once, c.want) || !reflect.DeepEqual(twice, once) {
			t.Errorf("got %+v, then %+v, %v; want %+v", once, twice, err, c.want)
		}
	}
	if knowledge.TopK != 0 {
		t.Error("Check changed its argument")
	}
}

func TestAPresetCompletesItsURL(t *testing.T) {
	for _, given := range []string{"https://dify.test", "https://dify.test/v1/", "https://dify.test/v1/chat-messages"} {
		spec, err := app.Check(service(eval.HTTP{Preset: "Dify", URL: given}), header)
		if err != nil || spec.URL != "https://dify.test/v1/chat-messages" {
			t.Errorf("%s became %s, %v", given, spec.URL, err)
		}
	}
	for _, preset := range app.Presets {
		spec := eval.HTTP{Preset: preset.Name, URL: preset.ExampleURL}
		if preset.NeedsChatID {
			spec.ChatID = "c"
		}
		if checked, err := app.Check(service(spec), nil); err != nil || checked.URL != preset.ExampleURL {
			t.Errorf("%s: %s, %v", preset.Name, checked.URL, err)
		}
	}
}

func TestCheckNamesTheKeyAtFault(t *testing.T) {
	const address = "http://localhost/ask"
	headers := func(name, value string) eval.App {
		return service(eval.HTTP{URL: address, Headers: map[string]string{name: value}})
	}
	for _, c := range []struct {
		spec       eval.App
		key, words string
	}{
		{eval.App{Kind: "magic"}, "kind", "http, prompt, recorded"},
		{eval.App{Kind: eval.AppPrompt}, "model", "Choose"},
		{eval.App{Model: "m", Column: "x"}, "column", "kind prompt"},
		{eval.App{Model: "m", HTTP: eval.HTTP{Limits: eval.Limits{Concurrency: 2}}}, "concurrency", "kind prompt"},
		{eval.App{Model: "m", Prompt: "{{qeury}}"}, "prompt", "{{query}}, {{Question}}"},
		{eval.App{Model: "m", System: "{{output}}"}, "system", "no variable"},
		{eval.App{Model: "m", System: "{{passages}}"}, "system", "no variable"},
		{eval.App{Model: "m", Prompt: "{query}"}, "prompt", "same request"},
		{eval.App{Model: "m", Params: eval.Params{"n": 2}}, "params", `"n"`},
		{eval.App{Model: "m", Knowledge: &eval.Knowledge{}}, "knowledge", "{{passages}}"},
		{eval.App{Model: "m", System: "{{passages}}", Knowledge: &eval.Knowledge{TopK: -1}}, "knowledge.top_k", "between"},
		{eval.App{}, "column", "Question"},
		{eval.App{Column: "nope"}, "column", `"nope"`},
		{service(eval.HTTP{}), "url", "http://"},
		{service(eval.HTTP{URL: "http://{{query}}/ask"}), "url", "host"},
		{service(eval.HTTP{URL: "http://localhost{{query}}"}), "url", "host"},
		{service(eval.HTTP{URL: "http://localhost:{{query}}/"}), "url", "host"},
		{service(eval.HTTP{URL: address + "?q={{query}}&token=hunter2"}), "url", "key"},
		{service(eval.HTTP{URL: address, Method: "delete"}), "method", "POST"},
		{service(eval.HTTP{URL: address, Method: "GET"}), "url", "same request"},
		{service(eval.HTTP{URL: address, Method: "GET", Body: "{{query}}"}), "body", "no body"},
		{service(eval.HTTP{URL: address, Body: `{"q": "{{query}}",}`}), "body", "not valid JSON"},
		{service(eval.HTTP{URL: address, Body: `{"id": "{{fresh_id}}"}`}), "body", "same request"},
		{service(eval.HTTP{URL: address, Events: "merge"}), "events", "append"},
		{service(eval.HTTP{URL: address, Preset: "coze"}), "preset", "dify"},
		{service(eval.HTTP{URL: "http://h/api/v1/chats/1/completions", Preset: "ragflow", ChatID: "1"}), "url", "greeting"},
		{service(eval.HTTP{URL: address, Preset: "ragflow"}), "chat_id", "bare model"},
		{service(eval.HTTP{URL: address, Body: `{"q": "{{query}}", "api_key": "hunter2"}`}), "body", "shown in reports"},
		{headers("authorization", "hunter2"), "headers", "secret header"},
		{headers("X-API-Key", "hunter2"), "headers", "secret header"},
		{headers("X-Pass", "Bearer hunter2"), "headers", "secret header"},
		{headers("X-Key: hunter2", ""), "headers", "name"},
		{headers("X-Note", "a\nb"), "headers", "single line"},
		{headers("host", "elsewhere"), "headers", "sets it itself"},
	} {
		_, err := app.Check(c.spec, bare)
		problems := eval.ProblemsIn(err)
		if len(problems) != 1 || !strings.Contains(problems.For(c.key).String(), c.words) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v; want %s: …%s…", err, c.key, c.words)
		}
	}
}

func TestWithoutASetAnyColumnWillDo(t *testing.T) {
	if _, err := app.Check(eval.App{Model: "m", Prompt: "{{Tone}} {{reference}} {{passages}}"}, nil); err != nil {
		t.Error(err)
	}
	if _, err := app.Check(eval.App{Model: "m", Prompt: "{{output}}"}, nil); err == nil {
		t.Error("an application cannot read its own output")
	}
}
