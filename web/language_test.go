package web_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/alert/alerttest"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/webtest"
)

func languageOf(page *webtest.Reply) string { return page.Find("html").AttrOr("lang", "") }

func TestAPersonsChoiceOverridesTheBrowsersLanguage(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.As(store.Admin)
	chinese := inChinese(site.Stranger()).With("Referer", site.URL+"/sign-in?next=%2Fpassword")
	if got := languageOf(chinese.Get("/nowhere").WantText("h1", "未找到")); got != "zh" {
		t.Errorf("a Chinese browser got %q", got)
	}
	page := chinese.Get("/sign-in").Submit("form[action='/language']", nil)
	if languageOf(page) != "en" || page.Path != "/sign-in?next=%2Fpassword" {
		t.Errorf("choosing English led to %s in %q", page.Path, languageOf(page))
	}
	page.Submit("form[action='/language']", nil)
	if got := languageOf(chinese.With("Accept-Language", "en").Get("/sign-in")); got != "en" {
		t.Errorf("after choosing the browser's own language, a change of the browser's gave %q", got)
	}
	chinese.Post("/language", url.Values{"language": {"tlh"}}).WantStatus(http.StatusUnprocessableEntity)
	elsewhere := chinese.With("Referer", site.URL+"//example.com/").Staying().Post("/language", url.Values{"language": {"en"}})
	if got := elsewhere.Header.Get("Location"); got != "/" {
		t.Errorf("the choice leads to %s", got)
	}
}

func TestChoosingALanguageOnTheReplyToAFormLeadsToAPage(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin := site.As(store.Admin)
	for from, want := range map[string]string{
		"/w/1/invitations": "/w/1/tasks", "/w/1/people/1/reset": "/w/1/people", "/w/1/tasks/new/start?x=1": "/w/1/tasks/new",
	} {
		page := admin.With("Referer", site.URL+from).Post("/language", url.Values{"language": {"zh"}}).WantStatus(http.StatusOK)
		if page.Path != want {
			t.Errorf("from %s, the choice leads to %s, want %s", from, page.Path, want)
		}
	}
}

func TestReadersOfOneTaskEachGetTheirOwnLanguage(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	task, _ := lampsTask(t, site)
	english := site.As(store.Analyst)
	_, code, err := must(site.Workspace.TaskResults(t.Context(), task.ID)).CreateReportLink(t.Context(), english.User.ID, store.LinkTerms{Days: 1})
	webtest.Check(t, err)
	path, chinese := reportPath(task), inChinese(english)
	for _, reader := range []*webtest.Client{chinese, english, chinese, english} {
		file := reader.Post(path+"/exports", url.Values{"format": {"md"}})
		for name, said := range map[string]string{
			"report": reader.Get(path).Text("#verdict"), "rows": reader.Get(path + "/rows/0").Text(".focus-output, [data-output]"),
			"list": reader.Get("/w/1/tasks").Text("tbody"), "link": reader.Get("/shared/" + code).Text("#verdict"),
			"bell": reader.Get("/w/1/notifications").Body, "file": file.Body,
			"file's name": must(url.PathUnescape(file.Header.Get("Content-Disposition"))),
		} {
			if said == "" || han.MatchString(said) != (reader == chinese) {
				t.Errorf("for %q, the %s reads: %.300s", reader.Header.Get("Accept-Language"), name, said)
			}
		}
	}

	program, address := chinese.API(), fmt.Sprintf("/api/v1/tasks/%d", task.ID)
	for rest, wantChinese := range map[string]bool{
		"/summary": false, "/results": false, "/nothing": false, "/export?format=md": false,
		"/export?format=jsonl&language=zh": false, "/export?format=md&language=zh": true,
	} {
		if body := program.Get(address + rest).Body; han.MatchString(body) != wantChinese {
			t.Errorf("%s gives %.300s", rest, body)
		}
	}
	program.Get(address + "/export?language=tlh").WantStatus(http.StatusUnprocessableEntity)
}

func TestAlertsAreInTheirWebhooksLanguage(t *testing.T) {
	t.Parallel()
	site, slack := webtest.New(t), alerttest.New(t, "slack")
	admin := site.As(store.Admin)
	inChinese(admin).Get("/w/1/webhooks/new").
		Submit("#webhook-form", url.Values{"name": {"team"}, "kind": {"slack"}, "url": {string(slack.Access.URL)}})
	wantChinese := func(want bool) {
		t.Helper()
		admin.Post("/w/1/webhooks/1/test", nil)
		if got := (<-slack.Taken).Text; han.MatchString(got) != want {
			t.Errorf("the alert reads %q", got)
		}
	}
	wantChinese(true)
	admin.API().JSON(http.MethodPut, "/api/v1/webhooks/1", map[string]string{"name": "ops", "kind": "slack"}).WantStatus(http.StatusOK)
	wantChinese(true)
	admin.Get("/w/1/webhooks/1").Submit("#webhook-form", url.Values{"language": {""}})
	wantChinese(false)
}

func TestATaskHasItsAuthorsLanguageUnlessAnotherIsChosen(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	lampsTask(t, site)
	english := site.As(store.Analyst)
	chinese := inChinese(english)
	for name, c := range map[string]struct {
		author *webtest.Client
		chosen []string
		want   string
	}{"a": {english, nil, ""}, "b": {chinese, nil, "zh"}, "c": {chinese, []string{""}, ""}, "d": {english, []string{"zh"}, "zh"}} {
		page := c.author.Get("/w/1/tasks/new")
		if page.Find("details:not([open]) select[name=language]").Length() != 1 {
			t.Error("the choice of language is not folded away")
		}
		form := page.Form("#wizard")
		form.Set("name", name)
		if c.chosen != nil {
			form["language"] = c.chosen
		}
		c.author.Post("/w/1/tasks/new/start", form).WantStatus(http.StatusOK)
		task := must(site.Workspace.TaskNamed(t.Context(), name))
		copied := english.Get(fmt.Sprint("/w/1/tasks/new?copy=", task.ID)).Form("#wizard").Get("language")
		if task.Frozen.Language != c.want || copied != c.want {
			t.Errorf("task %s has the language %q, and its copy %q", name, task.Frozen.Language, copied)
		}
	}
}

func TestEveryJudgeExplainsItselfInTheTasksLanguage(t *testing.T) {
	t.Parallel()
	w := newChineseWorld(t, webtest.New(t))
	program, address := w.admin.API(), w.fill("/api/v1/tasks/:task")
	for _, rest := range []string{"/results", "/themes", "/judge-checks"} {
		if body := program.Get(address + rest).Body; !strings.Contains(body, "与参考答案不符") || strings.Contains(body, "nobody asked") {
			t.Errorf("%s gives %.1000s", rest, body)
		}
	}
	if errors := gjson.Get(program.Get(address).Body, "progress.errors").Int(); errors != 0 {
		t.Errorf("the task has %d errors", errors)
	}

	// An English task is asked and stored as if there were no choice of language.
	must(w.SaveModel(t.Context(), llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if bytes.Contains(call.Body, []byte("Write every reason")) {
			t.Errorf("an English task's request names a language: %s", call.User)
		}
		return chineseReply(call)
	}).Model("english"), nil))
	spec := w.chineseSpec("english")
	spec.Language, spec.Sample, spec.Compare.Judge.Model = "en", 2, "english"
	for i := range spec.Scorers[1:] {
		spec.Scorers[i+1].Model = "english"
	}
	if task := w.site.RunTask(t, w.Workspace, spec); task.Status != eval.Succeeded || strings.Contains(eval.JSONText(task.Frozen), `"language"`) {
		t.Errorf("the English task ended %s as %s", task.Status, eval.JSONText(task.Frozen))
	}
}

func TestChineseSetTemplatesAreReadBackWithTheirRoles(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	english := site.As(store.Analyst)
	for kind, want := range map[string]eval.Roles{
		"basic":        {Query: "问题", Reference: "参考答案"},
		"conversation": {Conversation: "会话", Query: "问题", Reference: "参考答案"},
		"rag":          {Query: "问题", Reference: "标准答案", Passages: "召回文档", Output: "模型回答"},
	} {
		file := inChinese(english).Get("/w/1/sets/template?kind=" + kind).Body
		staged := must(site.Jobs.Imports.Stage(site.Workspace, kind+".xlsx", strings.NewReader(file)))
		imported := must(site.Jobs.Imports.FromFile(t.Context(), site.Workspace, staged.State().Upload))
		if imported.Roles != want || imported.Rows < 2 {
			t.Errorf("%s gives %d rows with %+v", kind, imported.Rows, imported.Roles)
		}
	}
}
