package jobs_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/jobs"
)

const (
	toolsScorer = "scorers: [{kind: tools}]\n"
	trackCall   = `{"name": "track", "arguments": {}}`
	// trackingChats expect a call in their second turn alone.
	trackingChats = "conversation,query,expected_tools\na,Hello,[]\na,Track it,['track']\na,Thanks,[]\nb,Hi,[]\nb,Track mine,['track']\nb,Bye,[]\n"
)

// lastRowTracks is a set in which only the last row expects a call.
func lastRowTracks(rows int) string {
	csv := "query,expected_tools\n"
	for row := range rows - 1 {
		csv += fmt.Sprintf("Question %d.,[]\n", row)
	}
	return csv + fmt.Sprintf("Question %d.,['track']\n", rows-1)
}

// agent serves replies that leave out their list of calls, except in one row.
func (r *rig) agent(path string, callingRow int) string {
	yaml, _ := r.service("answer_path: a, concurrency: 1, tool_calls_path: "+path, func(row int) string {
		if row == callingRow {
			return `{"a": "Soon.", "actions": [` + trackCall + `]}`
		}
		return `{"a": "Hello."}`
	})
	return yaml
}

func TestAMistypedCallsPathGivesErrorsAndNoScore(t *testing.T) {
	r := newRig(t, 1)
	scorers := "scorers: [{kind: tools}, {name: fit, kind: judge, model: judge, template: tool_use}, " +
		"{name: said, kind: rule, rules: [{op: contains, value: .}]}]"
	id := must(r.s.Start(r.Context(), r.w, r.over("s.csv", lastRowTracks(4), r.agent("actoins", 3)+scorers)))
	r.end(id, eval.Succeeded, 4)
	r.wantMean(id, "said", 4, 1)
	r.wantCalls(0, 0)
	for _, line := range r.lines(id) {
		if errs := line.Results[0].Errors(); !strings.Contains(errs["tools"].String(), `"actoins"`) || errs["fit"].IsZero() {
			t.Errorf("got %v", errs)
		}
	}
}

func TestOneReplyShowsThatTheOthersMadeNoCall(t *testing.T) {
	r := newRig(t, 1)
	r.wantMean(r.finish(r.over("s.csv", lastRowTracks(4), r.agent("actions", 3)+toolsScorer), 0).ID, "tool_calls", 4, 1)
}

func TestATaskStopsEarlyOnRepliesWithoutTheCallsPath(t *testing.T) {
	r := newRig(t, 1)
	id := must(r.s.Start(r.Context(), r.w, r.over("s.csv", lastRowTracks(80), r.agent("actions", 79)+toolsScorer)))
	if task := r.end(id, eval.Failed, 0); !strings.Contains(task.Cause.String(), "tool calls are unavailable") {
		t.Errorf("got %s", task.Cause.String())
	}
	r.ok(r.s.Resume(t.Context(), r.w, id, nil))
	r.end(id, eval.Succeeded, 0)
	r.wantMean(id, "tool_calls", 80, 1)
}

func TestAnEmptyListOfCallsIsEvidenceForALaterRun(t *testing.T) {
	r := newRig(t, 1)
	replies := make(chan string, 3)
	replies <- `{"a": "Hello.", "actions": []}`
	replies <- `{"error": "offline"}`
	replies <- `{"a": "Hello."}`
	yaml, _ := r.service("answer_path: a, concurrency: 1, tool_calls_path: actions", func(int) string { return <-replies })
	id := r.finish(r.over("s.csv", lastRowTracks(2), yaml+toolsScorer), 1).ID
	r.ok(r.s.Retry(t.Context(), r.w, id, nil))
	r.end(id, eval.Succeeded, 0)
	r.wantMean(id, "tool_calls", 2, 0.5)
}

func TestCorrectingThePathMidwayScoresNoEarlierOutput(t *testing.T) {
	r := newRig(t, 1)
	app := r.agent("actoins", 5)
	sub := r.over("s.csv", lastRowTracks(6), app+toolsScorer+"cap: {tokens: 1}")
	id := must(r.s.Start(r.Context(), r.w, sub))
	early := int(r.end(id, eval.Suspended, 0).Usage.Calls)
	sub.Spec.App.ToolCallsPath, sub.Spec.Cap = "actions", eval.Cap{}
	_, _, err := r.s.StartOrContinue(r.Context(), r.w, sub, must(r.s.Runner.Freeze(r.Context(), r.w, sub)), jobs.RerunTakeChanges)
	r.ok(err)
	r.end(id, eval.Succeeded, early)
	r.wantMean(id, "tool_calls", 6-early, 1)
}

func TestAPlayedTurnFollowsTheCallsBeforeIt(t *testing.T) {
	r := newRig(t, 2)
	r.answer(func(call llmtest.Call) llmtest.Response {
		messages := gjson.GetBytes(call.Body, "messages").Array()
		if len(messages) == 3 {
			return llmtest.Response{ToolCalls: []eval.ToolCall{{Name: "track", Arguments: "{}"}}}
		}
		if len(messages) > 3 {
			if id := messages[3].Get("tool_calls.0.id").Str; len(messages) != 6 || id == "" || messages[4].Get("tool_call_id").Str != id {
				t.Errorf("the call and its result do not match in %s", call.Body)
			}
		}
		return llmtest.Response{Text: "Yes."}
	})
	task := r.finish(r.over("s.csv", trackingChats, "app: {model: bot, tools: [{name: track}]}\n"+toolsScorer), 0)
	r.wantMean(task.ID, "tool_calls", 6, 1)
	if history := r.lines(task.ID)[2].History(0); eval.CallsText(history[3].ToolCalls) != "track({})" {
		t.Errorf("the last turn is shown after %+v", history)
	}
}

func TestAnAgentThatRepeatsTheConversationIsScoredOnEachTurnsOwnCalls(t *testing.T) {
	r := newRig(t, 2)
	var mu sync.Mutex
	threads, requests := map[string][]string{}, 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body := gjson.ParseBytes(must(io.ReadAll(request.Body)))
		mu.Lock()
		defer mu.Unlock()
		id := body.Get("thread").Str
		threads[id] = append(threads[id], `{"type": "human", "content": `+body.Get("q").Raw+`}`)
		if requests++; strings.Contains(body.Get("q").Str, "Track") {
			threads[id] = append(threads[id], `{"type": "ai", "content": "", "tool_calls": [`+trackCall+`]}`,
				`{"type": "human", "content": "Observation: shipped"}`)
		}
		threads[id] = append(threads[id], `{"type": "ai", "content": "Yes."}`)
		fmt.Fprintf(w, `{"messages": [%s]}`, strings.Join(threads[id], ","))
	}))
	defer server.Close()
	yaml := fmt.Sprintf(`app: {url: %q, body: '{"q": "Customer: {{query}}", "thread": "{{conversation_id}}"}', `+
		`answer_path: "messages[-1].content", tool_calls_path: "messages[].tool_calls"}`+"\n", server.URL)
	r.wantMean(r.finish(r.over("s.csv", trackingChats, yaml+toolsScorer), 0).ID, "tool_calls", 6, 1)
	mu.Lock()
	defer mu.Unlock()
	if requests != 6 {
		t.Errorf("six turns took %d requests", requests)
	}
}
