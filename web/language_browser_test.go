package web_test

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/tidwall/gjson"

	"assay/jobs"
	"assay/store"
	"assay/web/sso"
	"assay/web/webtest"
)

// pageTexts is JavaScript for all that a page says, folded or not, apart from code and from what is being edited.
const pageTexts = `(() => {
	const texts = [], walker = document.createTreeWalker(document, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
	for (let node; (node = walker.nextNode()); ) {
		if (node.data && !node.parentElement.closest("script, style, code, kbd, pre, textarea, datalist, [translate=no]")) texts.push(node.data);
		// A scorer's placeholder is the key that it gets in files if it is given no name.
		for (const { name, value } of (!node.matches?.("[name^=scorers][name$='.name']") && node.attributes) || []) {
			if (/^(title|alt|placeholder|label|aria-label|data-label|data-confirm-(title|text|button))$/.test(name)) texts.push(value);
		}
	}
	return texts.concat(Object.values(JSON.parse(document.querySelector("#messages")?.textContent ?? "{}")));
})()`

var (
	latinPhrase = regexp.MustCompile(`[A-Za-z][A-Za-z_]+(?: [A-Za-z_]+)*`)
	// notWords matches addresses, variables, slots, JSON, file names and the fixtures' random names.
	notWords = regexp.MustCompile(`https?://\S+|\{.*\}|\b\w+\.[\w.]+|[A-Z2-7]{26}`)
	han      = regexp.MustCompile(`\p{Han}`)
)

// names are what a Chinese page may hold in Latin letters, though no translation does.
var names = []string{
	"Assay test", "English", "JUnit", "kB", "Mac", "Alibaba Cloud", "Qwen", "Anthropic", "Azure OpenAI", "DeepSeek", "Google Gemini",
	"Ollama", "OpenAI", "vLLM", "AnythingLLM", "Dify", "Dify Workflow", "FastGPT", "RAGFlow",
	"transcript", "tools", "tool_calls", // variables that a template needs
}

// englishFinder tells English that is left over from the terms that translations keep, such as JSON.
type englishFinder struct{ inSentences, alone map[string]bool }

func newEnglishFinder() englishFinder {
	f := englishFinder{map[string]bool{}, map[string]bool{}}
	for _, translation := range gjson.GetBytes(must(os.ReadFile("../eval/text/languages/zh.json")), "messages").ForEach {
		for _, phrase := range latinPhrase.FindAllString(translation.Str, -1) {
			f.inSentences[phrase] = true
			f.alone[phrase] = f.alone[phrase] || !han.MatchString(translation.Str)
		}
	}
	return f
}

func (f englishFinder) in(texts []string) (found []string) {
	for _, text := range texts {
		for _, phrase := range latinPhrase.FindAllString(notWords.ReplaceAllString(text, "|"), -1) {
			kept := f.alone[phrase] || f.inSentences[phrase] && han.MatchString(text)
			if !kept && phrase != strings.ToUpper(phrase) && !slices.Contains(names, phrase) {
				found = append(found, fmt.Sprintf("%q in %.80q", phrase, strings.TrimSpace(text)))
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

func (f englishFinder) check(t *testing.T, b *webtest.Browser, page string) {
	t.Helper()
	for _, english := range f.in(webtest.Eval[[]string](b, pageTexts)) {
		t.Errorf("%s has %s", page, english)
	}
}

// otherViews lists the addresses that stand for a route which needs a query, or shows more with one.
// An empty list marks a route whose page is reached by the steps after the walk, by the newcomer, or as a task's /check.
var otherViews = map[string][]string{
	"/help":                                 {}, // the manual is in English
	"/help/*":                               {},
	"/setup/:setup_code":                    {},
	"/sign-in/sso":                          {},
	"/sign-in/join":                         {},
	sso.CallbackPath:                        {},
	"/w/:workspace/compare":                 {"?before=:earlier&after=:task"},
	"/w/:workspace/applications/new":        {"", "?kind=prompt", "?kind=http"},
	"/w/:workspace/tasks/new":               {"", "?copy=:task", "?rescore=:task"},
	"/w/:workspace/tasks/:task/edit":        {"/w/:workspace/tasks/:draft/edit"},
	"/w/:workspace/tasks/:task/judge":       {"?metric=correctness"},
	"/w/:workspace/tasks/:task/rows/values": {"?of=类别"},
	"/w/:workspace/tasks/new/check":         {},
}

// pagesOf returns the addresses to visit for a route.
func pagesOf(route string) (pages []string) {
	path, isGet := strings.CutPrefix(route, "GET ")
	if !isGet || strings.HasPrefix(path, "/api/") {
		return nil
	}
	views, listed := otherViews[path]
	if !listed {
		return []string{path}
	}
	for _, view := range views {
		if !strings.HasPrefix(view, "/") {
			view = path + view
		}
		pages = append(pages, view)
	}
	return pages
}

func TestNoPageHasEnglishLeftInChinese(t *testing.T) {
	t.Parallel()
	site := newSSOSite(t, false, func(config *sso.Config) { config.Name = "统一身份" })
	w, finder := newChineseWorld(t, site.Site), newEnglishFinder()
	for _, param := range slices.Sorted(maps.Keys(fixtures)) {
		w.value(param) // so that no list is empty
	}
	stranger := inChinese(w.site.Stranger())
	browsers := map[*webtest.Client]*webtest.Browser{w.admin: w.admin.Browser(), stranger: stranger.Browser()}
	routes, ruled := slices.Sorted(slices.Values(w.site.Server.RegisteredRoutes())), ruledRoutes()
	for _, route := range routes {
		client := w.admin
		if ruled[route] == anyone {
			client = stranger
		}
		for _, page := range pagesOf(route) {
			address := w.fill(strings.Replace(page, ":task/reviews", ":reviewed/reviews", 1))
			reply := client.Get(address)
			if reply.Status >= http.StatusBadRequest {
				t.Errorf("%s answers %d. List it in otherViews.", page, reply.Status)
			}
			if !strings.HasPrefix(reply.Header.Get("Content-Type"), "text/html") {
				continue
			}
			b := browsers[client]
			b.Open(address)
			finder.check(t, b, page)
			if strings.Contains(reply.Body, "<html") {
				b.Wait(`document.documentElement.lang === "zh"`)
				b.Audit("zh" + regexp.MustCompile(`\W+`).ReplaceAllString(strings.TrimPrefix(page, "/w/:workspace"), "-"))
			}
		}
	}
	tryInChinese(t, w, browsers[w.admin], finder)
	joinInChinese(t, w, site, browsers[stranger], finder)
}

func tryInChinese(t *testing.T, w *world, b *webtest.Browser, finder englishFinder) {
	b.Open(w.fill("/w/:workspace/tasks/:draft/edit"))
	b.Click("#try")
	b.WaitText("#trial", "与参考答案不符")
	finder.check(t, b, "a trial")
	b.Audit("zh-trial")
}

// joinInChinese comes back from the provider as someone who is refused, and then as someone whose group is admitted.
func joinInChinese(t *testing.T, w *world, site *ssoSite, b *webtest.Browser, finder englishFinder) {
	for _, c := range []struct{ name, group, want string }{{"refused", "别处", "没有账号"}, {"admitted", w.mark, "创建账号"}} {
		site.provider.QueueUser(employee("新人").with("groups", []string{c.group}))
		b.Open("/sign-in/sso")
		b.WaitText("main", c.want)
		finder.check(t, b, c.name)
		b.Audit("zh-sso-" + c.name)
	}
}

func TestAChineseNewcomerGetsTheChineseSample(t *testing.T) {
	t.Parallel()
	site, finder := webtest.New(t), newEnglishFinder()
	webtest.Check(t, jobs.AddSample(t.Context(), site.Jobs))
	b := site.Stranger().With("Accept-Language", "en").Browser()
	wantChinese := func(name string) {
		t.Helper()
		b.Wait(`document.documentElement.lang === "zh"`)
		finder.check(t, b, name)
		b.Audit("zh-first-" + name)
	}
	b.Open(must(site.Server.SetupPath(t.Context())))
	b.Press("简体中文")
	wantChinese("setup")
	b.Fill("#name", "管理者")
	b.Fill("#password", webtest.Password)
	b.Keys(kb.Enter)
	b.WaitText("main", "示例：新旧客服机器人")
	tasks, _, err := site.Workspace.Tasks(t.Context(), store.TaskFilter{})
	if sets := must(site.Workspace.Sets(t.Context())); err != nil || len(tasks) != 1 || len(sets) != 1 || !jobs.IsSample(tasks[0]) {
		t.Fatalf("there are %d tasks and %d sets (%v)", len(tasks), len(sets), err)
	}
	sample := must(site.Jobs.Wait(t.Context(), site.Workspace, tasks[0].ID))
	b.Open("/w/1/tasks")
	wantChinese("tasks")
	b.Open(reportPath(sample))
	b.WaitText("#verdict", "优于基线")
	wantChinese("report")

	b.Click("[popovertarget=user-menu]")
	b.Press("English")
	b.WaitText("#verdict", "新版机器人 is better than baseline")
}

func TestAChineseMemberOfAnEnglishWorkspaceGetsTheChineseSample(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	webtest.Check(t, jobs.AddSample(t.Context(), site.Jobs))
	english, chinese := site.As(store.Admin), inChinese(site.As(store.Analyst))
	var clicks sync.WaitGroup
	for range 3 {
		clicks.Go(func() { chinese.Post("/w/1/sample", nil).WantText("h1", "示例：新旧客服机器人") })
	}
	clicks.Wait()
	english.Post("/w/1/sample", nil).WantText("h1", "Sample: old and new support bot")
	list := chinese.Get("/w/1/tasks")
	if tasks := list.Find(".task-row").Length(); tasks != 2 || list.Find("#first-steps").Length() != 1 {
		t.Errorf("the list has %d tasks, and reads %s", tasks, list.Text("main"))
	}
}

func TestKeysAndTextWaitForAnInputMethod(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	task, _ := lampsTask(t, site)
	b := site.As(store.Analyst).Browser()
	b.Open(reportPath(task) + "/rows/0")
	const note = "textarea[data-field=note]"
	b.Click(note)
	b.Wait(`(window.heard = [], ["keydown", "input"].map((type) =>
		document.addEventListener(type, (e) => heard.push(type + " " + e.target.value), true)))`)
	b.Compose("ni")
	// Escape would leave the field. The last key is as Safari sends the Enter that ends a composition.
	b.Wait(`[{key: "Escape", isComposing: true}, {key: "j", isComposing: true}, {key: "Enter", ctrlKey: true, keyCode: 229}].map((key) =>
		document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {...key, bubbles: true})))`)
	b.Commit("你好")
	b.Wait(`document.activeElement.matches("` + note + `")`)
	if heard := webtest.Eval[[]string](b, `heard`); !slices.Equal(heard, []string{"input 你好"}) || !strings.HasSuffix(b.Path(), "/rows/0") {
		t.Errorf("at %s, the page heard %q", b.Path(), heard)
	}
	b.WaitText("main", "Saved")
}
