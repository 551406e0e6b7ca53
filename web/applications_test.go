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

// echoingModel saves a model named small, which answers with its prompts.
func echoingModel(t *testing.T, site *webtest.Site) *llmtest.Server {
	provider := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		return llmtest.Response{Text: call.System + " | " + call.User, InputTokens: 40, OutputTokens: 2}
	})
	must(site.Workspace.SaveModel(t.Context(), provider.Model("small"), nil))
	return provider
}

func withQuestion(form url.Values, question string) url.Values {
	form.Set("cells[0].column", "query")
	form.Set("cells[0].value", question)
	return form
}

func wantFormKeeps(t *testing.T, page *webtest.Reply, entered url.Values) {
	t.Helper()
	for field, want := range entered {
		if got := page.Form("#application-form").Get(field); got != want[0] {
			t.Errorf("%s came back as %q, want %q", field, got, want[0])
		}
	}
}

func TestAPromptApplicationFromFormToDeletion(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	echoingModel(t, site)
	saveShopBase(t, site)
	analyst := site.As(store.Analyst)
	entered := url.Values{
		"name": {"Helpdesk"}, "model": {"small"}, "temperature": {"0"}, "params_text": {"{\n  \"seed\": 7\n}"},
		"system": {"Use: {{passages}}"}, "prompt": {"Q: {{query}}"}, "knowledge.name": {"Help"}, "knowledge.top_k": {"1"},
	}
	page := analyst.Get("/w/1/applications/new").Submit("#application-form", entered).WantText("main", "Not evaluated yet")
	wantFormKeeps(t, analyst.Get(page.Path+"/edit"), entered)
	analyst.HTMX().Post(page.Path+"/try", withQuestion(url.Values{}, "shop parcels?")).
		WantText("#try-extracted", "<b>rail</b>. | Q: shop parcels?", "1 passage", "Tokens: 42")

	site.ImportSet(t, site.Workspace, "faq", "query\nrefunds?\n")
	site.RunTask(t, site.Workspace, eval.Spec{Name: "First run", Sets: []string{"faq"}, App: eval.App{Name: "Helpdesk"}})
	page = analyst.Get(page.Path).WantText("tbody", "First run", "Succeeded", "1 of 1")
	if page.Find(`a.primary[href="/w/1/tasks/new?application=1"]`).Length() != 1 {
		t.Error("there is no way to evaluate the application")
	}
	page.Submit(`form[action$="/delete"]`, nil).WantText("main", "has been deleted", "No applications yet")
}

func TestApplicationFormRefusals(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	echoingModel(t, site)
	saveShopBase(t, site)
	analyst := site.As(store.Analyst)
	for _, c := range []struct{ kind, field, value, want string }{
		{"prompt", "name", " ", "Enter a name"},
		{"prompt", "model", "gone", "no longer exists"},
		{"prompt", "temperature", "NaN", "between 0 and 2"},
		{"prompt", "params_text", "[", "JSON object"},
		{"prompt", "prompt", "Hello", "every row gets the same"},
		{"prompt", "knowledge.name", "Help", "Put {{passages}}"},
		{"prompt", "knowledge.name", "gone", "no longer exists"},
		{"http", "url", "example.test", "http://"},
		{"http", "headers_text", "no colon", "line 1"},
		{"http", "headers_text", "Authorization: x", "secret header"},
		{"http", "secret_headers[0].name", "X-Token", "Enter the value of X-Token"},
		{"http", "preset", "ragflow", "chat assistant's ID"},
	} {
		form := url.Values{"name": {"Kept"}, "url": {"http://127.0.0.1:1/ask"}, "key": {modelKey}}
		form.Set(c.field, c.value)
		reply := analyst.Get("/w/1/applications/new?kind="+c.kind).Submit("#application-form", form).
			WantStatus(http.StatusUnprocessableEntity).WantText(".problems", c.want)
		wantFormKeeps(t, reply, url.Values{c.field: {c.value}, "name": form["name"], "key": {""}})
	}
}

func TestTryingAFormAsksForItsColumnsAndSavesNothing(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	provider, analyst := echoingModel(t, site), site.As(store.Analyst).HTMX()
	form := withQuestion(url.Values{"model": {"small"}, "prompt": {"{{query}} in {{Language}}"}}, "Hello")
	asked := analyst.Post("/w/1/applications/new/try", form).WantText("#try-result", "supplies {{Language}}")
	if provider.Calls() != 0 {
		t.Error("the model was called without the column")
	}
	for field, values := range asked.Form("#try-form") {
		form[field] = values
	}
	form.Set("cells[1].value", "Thai")
	analyst.Post("/w/1/applications/new/try", form).WantText("#try-extracted", "Hello in Thai")
	if apps := must(site.Workspace.Applications(t.Context())); len(apps) != 0 {
		t.Errorf("saved %v", apps)
	}
}

const serviceToken = "token-never-to-be-seen-42"

// keyedService answers only to modelKey and serviceToken, and repeats them in its reply.
func keyedService(t *testing.T) *llmtest.Server {
	return llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		key, token := call.Header.Get("Authorization"), call.Header.Get("X-Token")
		if key != "Bearer "+modelKey || token != serviceToken {
			return llmtest.Response{Status: http.StatusUnauthorized, Text: "Who is this?"}
		}
		return llmtest.Response{Body: fmt.Sprintf(
			`{"answer": "Within a week.", "sources": [{"text": "Refunds take a week."}], "seen": "%s %s"}`, key, token)}
	})
}

func TestSecretsOfAnHTTPApplicationStayHiddenAndWithTheirOrigin(t *testing.T) {
	t.Parallel()
	site, service, elsewhere := webtest.New(t), keyedService(t), llmtest.New(t, nil)
	analyst := site.As(store.Analyst)
	entered := url.Values{
		"name": {"Service"}, "url": {service.URL + "/chat/completions"}, "method": {"POST"}, "body": {`{"q": "{{query}}"}`},
		"headers_text": {"X-Team: help"}, "answer_path": {"answer"}, "passages_path": {"sources[].text"}, "concurrency": {"2"},
		"events": {"append"}, "key": {modelKey}, "secret_headers[0].name": {"X-Token"}, "secret_headers[0].value": {serviceToken},
	}
	page := analyst.Get("/w/1/applications/new?kind=http").Submit("#application-form", entered)
	edit := analyst.Get(page.Path + "/edit")
	entered["key"], entered["secret_headers[0].value"] = []string{""}, []string{""}
	wantFormKeeps(t, edit, entered)

	moved := withQuestion(edit.Form("#application-form"), "When?")
	moved.Set("url", elsewhere.URL+"/chat/completions")
	for _, path := range []string{"/edit", "/edit/try"} {
		analyst.HTMX().Post(page.Path+path, moved).WantStatus(http.StatusUnprocessableEntity).
			WantText(".problems", "the key again", "X-Token again")
	}
	if elsewhere.Calls() != 0 {
		t.Error("the other server was called")
	}

	shown := page.Body + edit.Body + edit.Submit("#application-form", url.Values{"name": {"Renamed"}}).Body
	form := withQuestion(edit.Form("#application-form"), "When?")
	for _, path := range []string{"/try", "/edit/try"} {
		shown += analyst.HTMX().Post(page.Path+path, form).WantText("#try-raw", `"sources"`).
			WantText("#try-extracted", "Within a week.", "Refunds take a week.").Body
	}
	form.Set("answer_path", "reply")
	shown += analyst.HTMX().Post(page.Path+"/edit/try", form).WantText(".notice", "reply").WantText("#try-raw", `"answer"`).Body
	if shown += site.Log(); strings.Contains(shown, modelKey) || strings.Contains(shown, serviceToken) {
		t.Error("a secret is in a page or in the log")
	}

	edit.Submit("#application-form", url.Values{"remove_key": {"true"}, "secret_headers[0].name": {""}})
	if must(site.Workspace.Application(t.Context(), 1)).HasSecrets {
		t.Error("the secrets were not removed")
	}
}

func TestApplicationsInBrowser(t *testing.T) {
	t.Parallel()
	site, service := webtest.New(t), keyedService(t)
	echoingModel(t, site)
	saveShopBase(t, site)
	b := site.As(store.Analyst).Browser()
	b.Open("/w/1/applications")
	b.Press("New application")
	b.Fill("#name", "Helpdesk")
	b.Choose("#knowledge-name", "Help")
	b.Fill("#cells-0-value", "When do refunds arrive?")
	b.Click("#try-button")
	b.WaitText("#try-extracted", "Refunds reach your card")
	b.Audit("application-prompt")
	b.Press("Save application")
	b.WaitText("#flash", "saved")

	b.Open("/w/1/applications/new?kind=http")
	b.Choose("#preset", "ragflow")
	b.WaitFor("#chat_id")
	if path := b.Value("#answer_path"); path != "data.answer" {
		t.Errorf("the preset gave the path %q", path)
	}
	b.Choose("#preset", "None: any JSON or streaming API")
	for selector, text := range map[string]string{
		"#name": "Helpdesk", "#url": service.URL + "/chat/completions", "#body": `{"q": "{{query}}"}`, "#key": modelKey,
		"#answer_path": "answer", "#passages_path": "sources[].text", "#secret_headers-0-name": "X-Team",
		"#secret_headers-0-value": "help-team", "#cells-0-value": "When do refunds arrive?",
	} {
		b.Fill(selector, text)
	}
	b.Fill("#secret_headers-1-name", "X-Token")
	b.Fill("#secret_headers-1-value", serviceToken)
	b.Click("#try-button")
	b.WaitText("#try-extracted", "Within a week.")
	b.Audit("application-http")
	b.Press("Save application")
	b.WaitText("#name-problem", "already named")
	b.Fill("#name", "Service")
	b.Press("Save application")
	b.WaitText("#flash", "saved")
	b.Fill("#cells-0-value", "When?")
	b.Click("#try-button")
	b.WaitText("#try-extracted", "Within a week.") // so the secrets outlived the refusal
	b.Audit("application")
	b.Open("/w/1/applications")
	b.Audit("applications")
}
