package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/webtest"
)

// wantJSON holds a reply's values, by their gjson paths, to their text.
func wantJSON(t *testing.T, reply *webtest.Reply, pathsAndValues ...string) {
	t.Helper()
	for i := 0; i < len(pathsAndValues); i += 2 {
		if got := gjson.Get(reply.Body, pathsAndValues[i]).String(); got != pathsAndValues[i+1] {
			t.Errorf("%s: %s is %q, want %q in %.500s", reply.Path, pathsAndValues[i], got, pathsAndValues[i+1], reply.Body)
		}
	}
}

func apiTask(reply *webtest.Reply) string { return "/tasks/" + gjson.Get(reply.Body, "id").String() }

// everyVerdict suits a judge, the pairwise judge and both RAG calls.
const everyVerdict = `{"reason": "Fine.", "score": 1, "winner": "tie", "refusal": false, "useful_passages": [1],
	"sentences": [{"n": 1, "evidence": [1], "check": "c", "verdict": "supported"}], "contradicts_reference": false,
	"facts": [{"n": 1, "evidence": [1], "in_answer": true}]}`

const fullSpec = `{"name": "refunds \ud83d\ude00", "sets": ["faq"], "app": {"name": "helper"},
	"scorers": [
		{"name": "right", "kind": "judge", "model": "judge", "prompt": "{{output}}", "scale": [0, 1], "pass": 1},
		{"name": "same", "kind": "rule", "rules": [{"op": "contains", "value": "{{reference}}"}]},
		{"kind": "rag", "model": "judge"}],
	"breakdown": "Topic", "labels": {"right": "ok"}, "cap": {"tokens": 1000000},
	"compare": {"variants": [{"name": "terse", "app": {"prompt": "Briefly: {{query}}"}}], "judge": {"model": "judge"}}}`

func TestAPIDoesWhatItsOpenAPIFileSays(t *testing.T) {
	t.Parallel()
	var broken atomic.Bool
	broken.Store(true)
	gate, arrived := make(chan struct{}), make(chan struct{}, 100)
	provider := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		switch {
		case call.Model == "judge":
			return llmtest.Response{Text: everyVerdict}
		case call.Model == "slow":
			arrived <- struct{}{}
			<-gate
		case broken.Load() && strings.HasPrefix(call.User, "refund two"):
			return llmtest.Response{Status: http.StatusBadRequest, Text: "Past the context length."}
		}
		return llmtest.Response{Text: call.User}
	})
	site := webtest.New(t)
	ctx, w, c := t.Context(), site.Workspace, newContract(t, site, site.As(store.Analyst))
	for _, name := range []string{"bot", "judge", "slow"} {
		model := provider.Model(name)
		model.Concurrency, model.InputPrice, model.OutputPrice = 1, new(1.0), new(2.0)
		must(w.SaveModel(ctx, model, new(eval.Secret("key-of-"+name))))
	}
	must(w.SaveDocument(ctx, must(w.SaveKnowledgeBase(ctx, eval.KnowledgeBase{Name: "manual"})), 0,
		knowledge.Document{Name: "a.md", Text: "A refund takes a week."}))
	must(w.SaveApplication(ctx, eval.App{
		Name: "helper", Kind: eval.AppPrompt, Model: "bot", System: "{{passages}}", Prompt: "{{query}}",
		Knowledge: &eval.Knowledge{Name: "manual"},
	}, nil))

	c.send(200, "GET /openapi.yaml", "")
	wantJSON(t, c.send(200, "GET /models", ""), "items.#.name", `["bot","judge","slow"]`, "items.0.has_key", "true")
	wantJSON(t, c.send(200, "GET /applications", ""), "items.0.name", "helper")
	wantJSON(t, c.send(200, "GET /knowledge-bases", ""), "items.0.documents", "1")

	choices := object{"name": "faq", "header_row": 2, "encoding": "windows-1252", "columns.query": "Ask", "columns.reference": "Gold"}
	const file = "Title\nAsk,Gold,Topic,ok\nrefund caf\xe9,refund,a,1\nrefund two,x,a,0\n,y,b,\nrefund three,x,b,1\n"
	wantJSON(t, c.upload(201, choices, "faq.csv", file), "rows", "3", "roles.query", "Ask", "skipped.first", "[5]")
	wantJSON(t, c.upload(200, choices, "faq.csv", file), "existed", "true")
	wantJSON(t, c.send(200, "GET /sets?per_page=1", ""), "items.0.name", "faq", "total", "1", "next_page", "")

	wantJSON(t, c.send(200, "POST /check", fullSpec), "variants.1.app.model", "bot")
	c.send(200, "GET /try", "")
	wantJSON(t, c.send(200, "POST /try?rows=1", fullSpec), "tried.1.result.output", "Briefly: refund café", "estimate.rows", "3")
	wantJSON(t, c.send(200, "GET /tasks", ""), "items", "[]")

	task := apiTask(c.send(201, "POST /tasks?mode=draft", `{"name": "unfinished"}`))
	wantJSON(t, c.send(422, "POST "+task+"/start", ""), "problems.0.field", "sets")
	c.send(409, "GET "+task+"/summary", "")
	wantJSON(t, c.send(200, "PUT "+task, fullSpec), "name", "refunds 😀", "status", "draft")
	c.send(200, "POST "+task+"/start", "")
	finish := func(task string) *webtest.Reply { return c.send(200, "GET "+task+"?wait=50", "") }
	wantJSON(t, finish(task), "status", "succeeded", "progress", `{"total":6,"done":6,"errors":2}`)
	c.send(409, "PUT "+task, fullSpec)
	wantJSON(t, c.send(200, "POST /tasks?mode=retry", fullSpec), "name", "refunds 😀")
	wantJSON(t, finish(task), "progress.errors", "2")
	broken.Store(false)
	wantJSON(t, c.send(200, "GET "+task+"/changes", ""), "total", "0")
	c.send(200, "POST "+task+"/retry", "")
	wantJSON(t, finish(task), "progress.errors", "0")

	note := `{"position": 2, "variant": "terse", "rating": "bad", "scores": {"right": 0, "same": null}, "tags": ["curt"], "note": "Hm."}`
	wantJSON(t, c.send(200, "POST "+task+"/annotations", note), "row", "6", "variant", "terse", "annotations.0.scores", `{"right":0}`)
	wantJSON(t, c.send(200, "POST "+task+"/annotations", `{"position": 0, "best": "tie"}`), "annotations.0.best", "tie")
	wantJSON(t, c.send(200, "GET "+task+"/results?per_page=2", ""), "items.#.position", "[0,0,1,1]", "total", "3", "next_page", "2")
	wantJSON(t, c.send(200, "GET "+task+"/results?per_page=2&page=2", ""), "items.1.annotations.0.note", "Hm.", "next_page", "")
	wantJSON(t, c.send(200, "GET "+task+"/results?page=9", ""), "items", "[]")
	wantJSON(t, c.send(200, "GET "+task+"/summary", ""), "variants.0.metrics.right.mean", "1", "variants.1.ratings.bad", "1")
	for format, want := range map[string]string{"xlsx": "refund café", "csv": "refund café", "jsonl": `"note":"Hm."`} {
		if !strings.Contains(unpacked(c.send(200, "GET "+task+"/export?format="+format, "").Body), want) {
			t.Errorf("the %s file lacks %s", format, want)
		}
	}

	results := must(site.Workspace.TaskResults(t.Context(), gjson.Get(finish(task).Body, "id").Int()))
	queue, reviewer := must(results.CreateQueue(t.Context(), results.Task().Frozen.Primary, 2, 1)), site.As("annotator")
	must(results.PutOff(t.Context(), queue, reviewer.User.ID, must(results.NextTurn(t.Context(), queue, reviewer.User.ID))))
	wantJSON(t, c.send(200, "GET "+task+"/reviews", ""), "items.0.state", "open", "items.0.people.0.put_off", "1")
	wantJSON(t, c.send(200, "POST "+task+"/reviews/1/close", ""), "state", "closed", "total", "2")
	c.send(404, "POST "+task+"/reviews/2/close", "")

	calls := provider.Calls()
	again := c.send(201, "POST "+task+"/rescore",
		`{"scorers": [{"name": "two", "kind": "rule", "rules": [{"op": "contains", "value": "two"}]}]}`)
	wantJSON(t, finish(apiTask(again)), "name", "refunds 😀 (2)", "progress.done", "6", "headline", fmt.Sprint(1.0/3))
	wantJSON(t, c.send(201, "POST "+task+"/copy", `{"name": "twin"}`), "status", "draft", "spec.breakdown", "Topic")
	if provider.Calls() != calls {
		t.Error("a re-score by rules, or a copy, made calls")
	}
	wantJSON(t, c.send(200, "GET "+task+"/again", ""), "rows.paired", "3", "only_changed.calls", "0")
	c.send(422, "POST "+task+"/again?rows=9", "")
	reusing := apiTask(c.send(201, "POST "+task+"/again?reuse=true", ""))
	finish(reusing)
	wantJSON(t, c.send(200, "GET "+reusing+"/summary", ""), "reused.outputs", "6")
	c.send(204, "DELETE "+reusing, "")
	wantJSON(t, c.send(200, "POST /check?reuse="+url.QueryEscape("refunds 😀"), gjson.Get(finish(task).Body, "spec").Raw),
		"reuses.name", "refunds 😀")
	// A spec that was read can be sent again.
	c.send(200, "POST /check", gjson.Get(finish(task).Body, "spec").Raw)

	c.compareWithEarlier(task)

	slow := apiTask(c.send(201, "POST /tasks", `{"name": "slow", "sets": ["faq"], "app": {"model": "slow"}}`))
	<-arrived
	wantJSON(t, c.send(200, "POST "+slow+"/suspend", ""), "status", "suspended", "suspending", "true")
	close(gate)
	wantJSON(t, finish(slow), "progress.done", "1", "suspending", "")
	wantJSON(t, c.send(200, "POST "+slow+"/resume", `{"cap": {"cost": 9}}`), "spec.cap.cost", "9")
	wantJSON(t, finish(slow), "status", "succeeded")
	c.send(409, "POST "+slow+"/suspend", "")
	wantJSON(t, c.send(200, "GET /tasks?status=succeeded&q=refunds", ""), "total", "2")
	c.send(204, "DELETE "+slow, "")
	c.send(404, "GET "+slow, "")
	c.scheduleATask(site, task)
	c.editSets(task)
	improveAJudge(t, site, c)
	checkAJudge(t, site, c)
	writeQuestionsByAPI(t, site, c)
	holdKnowledge(t, c)
	sortIntoThemes(t, site, c)
	shareByAPI(t, site, c, task)
	c.acceptAFall(site)
	c.wantEveryResponseSeen()
}
