package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/webtest"
)

const modelKey = "sk-never-to-be-seen-0123456789"

// keyedProvider answers only to modelKey, and repeats any other key in its refusal.
func keyedProvider(t *testing.T) *llmtest.Server {
	return llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if got := call.Header.Get("Authorization"); got != "Bearer "+modelKey {
			return llmtest.Response{Status: http.StatusUnauthorized, Text: "Incorrect API key: " + got}
		}
		return llmtest.Response{Text: "<think>I was called with " + modelKey + ".</think><b>Here</b>"}
	})
}

func saveKeyedModel(t *testing.T, site *webtest.Site, provider *llmtest.Server) string {
	id, err := site.Workspace.SaveModel(t.Context(), provider.Model("small"), new(eval.Secret(modelKey)))
	webtest.Check(t, err)
	return fmt.Sprint("/w/1/models/", id)
}

func TestModelFormKeepsEverySetting(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin := site.As(store.Admin)
	entered := url.Values{
		"name": {"小模型"}, "base_url": {"http://127.0.0.1:1/v1"}, "model": {"qwen"}, "temperature": {"0"}, "top_p": {""},
		"max_tokens": {"200"}, "params_text": {"{\n  \"stop\": \"<end>\"\n}"}, "concurrency": {"8"},
		"requests_per_minute": {"60"}, "tokens_per_minute": {"9000"}, "timeout_seconds": {"2.5"},
		"input_price": {"0"}, "output_price": {"0.6"}, "cached_input_price": {"0.01"},
	}
	list := admin.Get("/w/1/models/new").Submit("#model-form", entered).WantText("tbody", "小模型", "0 / 0.6")
	again := admin.Get(list.Find("tbody th a").AttrOr("href", "")).Form("#model-form")
	for field, want := range entered {
		if again.Get(field) != want[0] {
			t.Errorf("%s came back as %q, want %q", field, again.Get(field), want[0])
		}
	}
	if seen := site.As(store.Analyst).Get("/w/1/models").WantText("tbody", "小模型"); seen.Find("main a, main form").Length() > 0 {
		t.Error("an analyst is offered a way to change a model")
	}
}

func TestModelFormRefusals(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	saveKeyedModel(t, site, keyedProvider(t))
	page := site.As(store.Admin).Get("/w/1/models/new")
	for _, c := range []struct{ field, value, at, want string }{
		{"base_url", "example.test", "base_url", "http://"},
		{"name", "small", "name", "already named"},
		{"model", " ", "model", "Enter the model"},
		{"concurrency", "many", "concurrency", "not a number"},
		{"temperature", "NaN", "temperature", "must be a number"},
		{"params_text", "[1]", "params", "JSON object"},
		{"input_price", "1", "output_price", "both prices"},
		{"cached_input_price", "1", "cached_input_price", "input and output tokens too"},
	} {
		form := url.Values{"base_url": {"http://127.0.0.1:1/v1"}, "model": {"m"}, "key": {modelKey}, "max_tokens": {"77"}}
		form.Set(c.field, c.value)
		reply := page.Submit("#model-form", form).WantStatus(http.StatusUnprocessableEntity).WantText("#"+c.at+"-problem", c.want)
		if reply.Form("#model-form").Get("max_tokens") != "77" || strings.Contains(reply.Body, modelKey) {
			t.Errorf("%s: the form lost a value or shows the key", c.field)
		}
	}
}

func TestSavedKeyStaysWithItsBaseURL(t *testing.T) {
	t.Parallel()
	site, provider, elsewhere := webtest.New(t), keyedProvider(t), llmtest.New(t, nil)
	admin, address := site.As(store.Admin), saveKeyedModel(t, site, provider)
	page := admin.Get(address)
	for _, moved := range []string{elsewhere.URL, provider.URL + "/other"} {
		form := page.Form("#model-form")
		form.Set("base_url", moved)
		for _, path := range []string{address, address + "/try"} {
			admin.HTMX().Post(path, form).WantStatus(http.StatusUnprocessableEntity).WantText("[role=alert]", "key again")
		}
	}
	if calls := elsewhere.Calls() + provider.Calls(); calls != 0 {
		t.Errorf("%d calls were made", calls)
	}

	page.Submit("#model-form", url.Values{"name": {"renamed"}}).WantText("tbody", "renamed", "Saved")
	admin.HTMX().Post(address+"/test", nil).WantText("strong", "renamed works")
	page.Submit("#model-form", url.Values{"base_url": {elsewhere.URL}, "remove_key": {"true"}}).WantText("tbody", "None")
}

func TestTestingAModelNeverShowsAKey(t *testing.T) {
	t.Parallel()
	site, provider := webtest.New(t), keyedProvider(t)
	admin, address := site.As(store.Admin), saveKeyedModel(t, site, provider)
	const wrongKey = "sk-mistyped-9876543210"
	shown := admin.Get(address).Body + admin.Get("/w/1/models").Body
	for _, c := range []struct{ path, key, want string }{
		{address + "/test", "", "<b>Here</b>"},
		{address + "/test?as=embedding", "", "64 dimensions"},
		{address + "/try", "", "works"},
		{address + "/try", wrongKey, "did not pass"},
		{"/w/1/models/new/try", "", "did not pass"},
		{"/w/1/models/new/try", " " + modelKey + "\n", "works"},
	} {
		form := url.Values{"base_url": {provider.URL}, "model": {"small"}, "key": {c.key}, "id": {"1"}, "has_key": {"true"}}
		shown += admin.HTMX().Post(c.path, form).WantText(".notice", c.want).Body
	}
	if shown += site.Log(); strings.Contains(shown, modelKey) || strings.Contains(shown, wrongKey) {
		t.Error("a key is in a page or in the log")
	}
}

func TestDeletingAModelNamesItsUses(t *testing.T) {
	t.Parallel()
	site, ctx := webtest.New(t), t.Context()
	address := saveKeyedModel(t, site, keyedProvider(t))
	must(site.Workspace.SaveApplication(ctx, eval.App{Name: "Helpdesk", Kind: eval.AppPrompt, Model: "small"}, nil))
	must(site.Workspace.SaveApplication(ctx, eval.App{Name: "Unrelated", Kind: eval.AppPrompt, Model: "big"}, nil))
	must(site.Workspace.SaveKnowledgeBase(ctx, eval.KnowledgeBase{Name: "Manuals", EmbeddingModel: "small"}))
	must(site.Workspace.SaveDraft(ctx, store.Submission{Spec: eval.Spec{Name: "Planned", Scorers: []eval.Scorer{{Model: "small"}}}}))
	must(site.Workspace.StartTask(ctx, store.Submission{Spec: eval.Spec{Name: "Queued"}}, &eval.Frozen{
		Rows: 1, Variants: []eval.Variant{{}}, Models: map[string]eval.Model{"its former name": {ID: 1}},
	}))

	list := site.As(store.Admin).Get("/w/1/models").WantText("tbody", "1 application, 1 knowledge base, 2 unfinished tasks")
	form := `form[action="` + address + `/delete"]`
	for _, want := range []string{"key", "Helpdesk", "Manuals", "Planned", "Queued"} {
		if question := list.Find(form).AttrOr("data-confirm-text", ""); !strings.Contains(question, want) {
			t.Errorf("%q lacks %q", question, want)
		}
	}
	list.Submit(form, nil).WantText("main", "has been deleted", "No models yet")
}

func TestModelsInBrowser(t *testing.T) {
	t.Parallel()
	site, provider := webtest.New(t), keyedProvider(t)
	b := site.As(store.Admin).Browser()
	b.Open("/w/1/models")
	b.Audit("models-empty")
	b.Press("Add a model")
	b.WaitText("h1", "Add a model")
	b.Click(`[data-base-url*="11434"]`)
	if got := b.Value("#base_url"); got != "http://127.0.0.1:11434/v1" {
		t.Errorf("the base URL is %q", got)
	}
	b.Fill("#base_url", provider.URL)
	b.Fill("#model", "small")
	b.Fill("#key", modelKey)
	b.Press("Test")
	b.WaitText("#model-test", "works")
	b.Fill("#input_price", "0.15")
	b.Audit("model-form")
	b.Press("Save model")
	b.WaitText("#output_price-problem", "both prices")
	b.Audit("model-form-problem")
	b.Fill("#output_price", "0.6")
	b.Press("Save model")
	b.WaitText("#flash", "saved")
	b.Press("Test")
	b.WaitText("#model-test", "small works") // so the key outlived the refusal
	b.Audit("models")
	b.Click("tbody [popovertarget]")
	b.Press("Delete")
	b.WaitText("dialog", "its key will be lost")
	b.Audit("model-delete")
	b.Press("Cancel")
	b.Click("tbody [popovertarget]")
	b.Press("Delete")
	b.WaitFor("dialog")
	b.Press("Delete model")
	b.WaitText("main", "No models yet")
}
