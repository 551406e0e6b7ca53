package web_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/store/storetest"
	"assay/testdata"
	"assay/web/webtest"
)

func inChinese(client *webtest.Client) *webtest.Client {
	return client.With("Accept-Language", "zh-CN,zh")
}

// newChineseWorld is a world in which no record holds an English word, so that any on a page is Assay's own.
// Its task has every kind of judge, themes, a check on planted faults and people's labels.
func newChineseWorld(t *testing.T, site *webtest.Site) *world {
	w := &world{stage: &stage{site: site, provider: llmtest.New(t, chineseReply)}, t: t, mark: "青禾", values: map[string]any{}}
	hash := must(store.HashPassword(webtest.Password))
	w.Workspace = must(site.DB.CreateWorkspace(t.Context(), w.mark, must(site.Workspace.CreateUser(t.Context(), "创建者", hash, store.Admin)).ID))
	w.admin = inChinese(site.Member(w.Workspace, "管理者", store.Admin))
	w.values["set"] = site.ImportSet(t, w.Workspace, w.mark, string(must(testdata.Files.ReadFile("sample.zh.csv")))).ID
	w.values["upload"] = must(site.Jobs.Imports.Stage(w.Workspace, "问题.csv", strings.NewReader("问题,参考答案\n能退款吗？,可以。\n"))).ID
	w.values["document"] = must(w.SaveDocument(t.Context(), w.id("base"), 0, knowledge.Document{Name: "退款", Text: "年付套餐可以退款。"}))
	w.value("application")
	w.values["earlier"] = site.RunTask(t, w.Workspace, w.chineseSpec("上周")).ID
	w.values["task"] = site.RunTask(t, w.Workspace, w.chineseSpec("本周")).ID
	w.values["draft"] = must(w.SaveDraft(t.Context(), store.Submission{Spec: w.chineseSpec("草稿")}))
	w.values["writing"] = w.writingBy(must(w.Models(t.Context()))[0])
	w.addBlindReview()
	results := must(w.TaskResults(t.Context(), w.id("task")))
	for row := range 24 {
		must(results.Annotate(t.Context(), eval.Annotation{
			Position: row, UserID: w.admin.User.ID, Scores: map[string]float64{"correctness": float64(row % 2)}, Note: "备注",
		}))
	}
	task := w.fill("/w/:workspace/tasks/:task")
	w.admin.Get(task+"/themes").Submit("#themes-form", nil)
	storetest.AwaitJobs(t, site.DB, store.ThemesJob)
	w.admin.Post(task+"/check", url.Values{"metric": {"correctness"}})
	storetest.AwaitJobs(t, site.DB, store.JudgeTryJob)
	return w
}

// addBlindReview gives the review a task with rows of its own, since it hides the scores of its rows in every task.
func (w *world) addBlindReview() {
	w.site.ImportSet(w.t, w.Workspace, "盲评", "问题,模型回答\n你好吗？,很好。\n在吗？,在。\n")
	task := w.site.RunTask(w.t, w.Workspace, eval.Spec{
		Name: "盲评", Sets: []string{"盲评"}, App: eval.App{Kind: eval.AppRecorded}, Language: "zh",
		Scorers: []eval.Scorer{{Name: "礼貌", Kind: eval.ScorerJudge, Model: w.mark, Prompt: "回答有礼貌吗？\n\n{{output}}"}},
	})
	w.values["reviewed"] = task.ID
	w.values["queue"] = must(must(w.TaskResults(w.t.Context(), task.ID)).CreateQueue(w.t.Context(), "礼貌", 2, 1)).ID
}

func (w *world) chineseSpec(name string) eval.Spec {
	return eval.Spec{
		Name: name, Sets: []string{w.mark}, Language: "zh", Breakdown: "类别", Primary: "要点",
		App: eval.App{Kind: eval.AppRecorded, Column: "旧版回答"},
		Scorers: []eval.Scorer{
			{Name: "要点", Kind: eval.ScorerRule, Rules: []eval.Rule{{Op: "contains_all", Value: "{{关键事实}}"}}},
			{Kind: eval.ScorerJudge, Model: w.mark, Template: "correctness"},
			{Name: "清单", Kind: eval.ScorerJudge, Model: w.mark, Checklist: "语气礼貌"},
			{Kind: eval.ScorerRAG, Model: w.mark},
		},
		Compare: eval.Compare{
			Variants: []eval.Variant{{Name: "新版", App: eval.App{Column: "新版回答"}}}, Judge: &eval.PairwiseJudge{Model: w.mark},
		},
	}
}

// chineseReply explains itself in Chinese only where the request says so.
func chineseReply(call llmtest.Call) llmtest.Response {
	asked, reason := call.System+call.User, "nobody asked for another language"
	if strings.Contains(call.User, "Simplified Chinese") {
		reason = "与参考答案不符"
	}
	say := func(format string, args ...any) llmtest.Response {
		return llmtest.Response{Text: fmt.Sprintf(format, args...)}
	}
	switch {
	case strings.Contains(asked, "<data_themes>"):
		var cases []string
		for n := range strings.Count(call.User, "\nCase ") {
			cases = append(cases, fmt.Sprintf(`{"n": %d, "fault": "错", "theme": %q}`, n+1, []string{"数字有误", "other"}[n%2]))
		}
		return say(`{"cases": [%s]}`, strings.Join(cases, ", "))
	case strings.Contains(asked, `{"themes"`):
		return say(`{"themes": [{"description": %q, "name": "数字有误"}]}`, reason)
	case strings.Contains(asked, `"winner"`):
		return say(`{"reason": %q, "winner": %q}`, reason, []string{"A", "B"}[len(asked)%2])
	case strings.Contains(asked, "useful_passages"):
		facts := llmtest.RAGEntries(call, fmt.Sprintf(`"evidence": [1], "in_answer": %t`, len(asked)%3 > 0))
		return say(`{"useful_passages": [1], "facts": %s, "contradicts_reference": false}`, facts)
	case strings.Contains(asked, "no_claim"):
		fields := fmt.Sprintf(`"evidence": [1], "check": %q, "verdict": %q`, reason, []string{"supported", "unsupported"}[len(asked)%2])
		return say(`{"sentences": %s, "refusal": false}`, llmtest.RAGEntries(call, fields))
	case strings.Contains(asked, "<data_checklist>"):
		return say(`{"items": [{"n": 1, "reason": %q, "met": %t}]}`, reason, len(asked)%2 == 0)
	case strings.Contains(asked, `"score"`):
		return say(`{"reason": %q, "score": %d}`, reason, len(asked)%2)
	}
	return say("可以。")
}
