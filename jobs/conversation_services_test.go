package jobs_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/store"
)

// chatService keeps its conversations itself, and answers with a conversation's ID and all that it has heard in it.
type chatService struct {
	URL string
	mu  sync.Mutex
	// fail, if set, gives the status with which to fail a turn that has been taken in, or 0.
	fail     func(query string) int
	sessions map[string][]string
}

// chatProtocol says where a request has the query and the ID, and how a reply has the answer and the ID.
type chatProtocol struct {
	app, query, id, reply string
	makesID               bool
}

var chatProtocols = map[string]chatProtocol{
	"our ID":   {`body: '{"q": "{{query}}", "s": "{{conversation_id}}"}', answer_path: a`, "q", "s", `{"a": %[1]q}`, false},
	"their ID": {`body: '{"q": "{{query}}", "s": {{conversation_id}}}', answer_path: a, conversation_id_path: s`, "q", "s", `{"a": %q, "s": %q}`, true},
	"dify": {"preset: dify", "query", "conversation_id", "event: ping\n\ndata: " + `{"event": "message", "answer": %q, "conversation_id": %q}` +
		"\n\ndata: " + `{"event": "message_end", "conversation_id": %[2]q}` + "\n\n", true},
	"ragflow":     {"preset: ragflow, chat_id: c", "messages.0.content", "session_id", `{"code": 0, "data": {"answer": %q, "session_id": %q}}`, true},
	"fastgpt":     {"preset: fastgpt", "messages.0.content", "chatId", `{"choices": [{"message": {"content": %[1]q}}]}`, false},
	"anythingllm": {"preset: anythingllm", "message", "sessionId", `{"textResponse": %[1]q}`, false},
}

func (r *rig) chatService(p chatProtocol) (*chatService, string) {
	s := &chatService{sessions: map[string][]string{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body := gjson.ParseBytes(must(io.ReadAll(request.Body)))
		s.mu.Lock()
		defer s.mu.Unlock()
		id, query := body.Get(p.id).Str, body.Get(p.query).Str
		if p.makesID && id == "" {
			id = fmt.Sprint("made-", len(s.sessions))
		} else if id == "" || p.makesID && s.sessions[id] == nil {
			r.Errorf("a request names the conversation %q: %s", id, body.Raw)
		}
		if slices.Contains(s.sessions[id], query) {
			r.Errorf("the conversation %s got %s twice", id, query)
		}
		s.sessions[id] = append(s.sessions[id], query)
		if s.fail != nil {
			if status := s.fail(query); status != 0 {
				w.WriteHeader(status)
				return
			}
		}
		if strings.HasPrefix(p.reply, "event") {
			w.Header().Set("Content-Type", "text/event-stream")
		}
		fmt.Fprintf(w, p.reply, id+" "+strings.Join(s.sessions[id], " "), id)
	}))
	r.Cleanup(server.Close)
	s.URL = server.URL + "/chat"
	return s, fmt.Sprintf("app: {url: %q, %s}\n", s.URL, p.app)
}

func (s *chatService) failWith(fail func(query string) int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fail = fail
}

// wantOneSessionEach checks that each answer of the baseline continues the one that is shown before it.
func (r *rig) wantOneSessionEach(task eval.Task) {
	r.Helper()
	for _, line := range r.lines(task.ID) {
		got, history := line.Results[0].Output.Text, line.History(0)
		if len(strings.Fields(got)) != 1+line.Row.Turn.Number || history != nil && got != history[len(history)-1].Content+" "+line.Row.Query() {
			r.Errorf("%s got %q after %+v", line.Row.Query(), got, history)
		}
	}
}

func TestAServiceKeepsItsConversationsAndNeverGetsATurnTwice(t *testing.T) {
	t.Parallel()
	for name, protocol := range chatProtocols {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 2)
			service, app := r.chatService(protocol)
			failures := map[string]int{"c0t1": 2, "c1t2": 1, "c2t3": 2}
			service.failWith(func(query string) int {
				if failures[query]--; failures[query] >= 0 {
					return http.StatusInternalServerError
				}
				return 0
			})
			r.wantOneSessionEach(r.finish(r.over("s.csv", script(4, 3), app), 0))
			if len(service.sessions) != 4+5 {
				t.Errorf("the service has %v", service.sessions)
			}
		})
	}
}

func TestARetryPlaysAServicesConversationAgainAndScoresItAnew(t *testing.T) {
	r := newRig(t, 2)
	r.answer(recite)
	service, app := r.chatService(chatProtocols["dify"])
	service.failWith(func(query string) int { return map[string]int{"c1t3": http.StatusInternalServerError}[query] })
	task := r.finish(r.over("s.csv", script(2, 4), app+strings.TrimPrefix(turnJudge, outputsOnly)+
		"compare: {variants: [{app: {kind: prompt, model: bot}}], judge: {model: judge}}"), 4)
	judged := r.callsTo("judge")
	service.failWith(nil)
	r.ok(r.s.Retry(r.Context(), r.w, task.ID, nil))
	task = r.end(task.ID, eval.Succeeded, 0)
	r.wantOneSessionEach(task)
	// The other variant's outputs and scores stand. Each new output is scored, and compared in both orders.
	if r.wantCalls(8, judged+4*3); task.Progress.Done != 16 {
		t.Errorf("the progress is %+v", task.Progress)
	}
}

func TestARetryNeverReplacesAnAnnotatedAnswer(t *testing.T) {
	r := newRig(t, 2)
	service, app := r.chatService(chatProtocols["our ID"])
	service.failWith(func(query string) int { return map[string]int{"c0t2": http.StatusBadRequest}[query] })
	task := r.finish(r.over("s.csv", script(1, 2), app), 1)
	user := must(r.w.CreateUser(r.Context(), "analyst", "no password", store.Analyst)).ID
	must(must(r.w.Results(r.Context(), task)).Annotate(r.Context(), eval.Annotation{UserID: user, Note: "Good."}))
	service.failWith(nil)
	r.ok(r.s.Retry(r.Context(), r.w, task.ID, nil))
	r.end(task.ID, eval.Succeeded, 1)
	if got := r.lines(task.ID)[1].Results[0].Output.Error.String(); len(service.sessions) != 1 || !strings.Contains(got, "annotated") {
		t.Errorf("the turn has the error %q, and the service %v", got, service.sessions)
	}
}

func TestReuseTakesAServicesConversationWholeOrNotAtAll(t *testing.T) {
	r := newRig(t, 2)
	_, app := r.chatService(chatProtocols["dify"])
	first := r.finish(r.over("s.csv", script(2, 2), app), 0)
	sub := r.over("t.csv", script(2, 2)+"1,c1t3,ok\n", app)
	sub.Reuse = first.Name
	second := r.finish(sub, 0)
	if r.wantOneSessionEach(second); second.Usage.Calls != 3 || second.Reused[eval.FromReused].Outputs != 2 {
		t.Errorf("made %d calls, and reused %+v", second.Usage.Calls, second.Reused)
	}
}

func TestAConversationWaitsForItsStreamsToShowTheirShape(t *testing.T) {
	r := newRig(t, 2)
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		// These streams have no last event, so the first are held until enough have ended in that way.
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: {\"a\": \"%d \"}\n\ndata: {\"a\": \"earlier\"}\n\n", gjson.GetBytes(must(io.ReadAll(request.Body)), "h.#").Int())
	}))
	defer service.Close()
	app := fmt.Sprintf(`app: {url: %q, body: '{"q": "{{query}}", "h": {{history}}}', answer_path: a}`, service.URL)
	for _, line := range r.lines(r.finish(r.over("s.csv", script(2, 3), app), 0).ID) {
		if got := line.Results[0].Output.Text; got != fmt.Sprint(2*line.Row.Turn.Number-2, " earlier") {
			t.Errorf("%s got %q", line.Row.Query(), got)
		}
	}
}

func TestAServiceIsSentARecordedHistoryOrRefusedBeforeAnyCall(t *testing.T) {
	r := newRig(t, 2)
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}}]}`, gjson.GetBytes(must(io.ReadAll(request.Body)), "messages.#.content").Raw)
	}))
	defer echo.Close()
	const log = `{"query": "Two", "chat_history": [{"role": "user", "content": "\"One\""}, {"role": "assistant", "content": "Logged"}]}`
	over := func(name, set, app string) store.Submission {
		return r.over(name, set, fmt.Sprintf("app: {url: %q, %s}", echo.URL+"/chat", app))
	}
	for _, app := range []string{"preset: fastgpt", `body: '{"messages": {{messages}}}', answer_path: "choices[0].message.content"`} {
		if got := r.lines(r.finish(over("log.jsonl", log, app), 0).ID)[0].Results[0].Output.Text; got != `["\"One\"","Logged","Two"]` {
			t.Errorf("%s was sent %s", app, got)
		}
	}
	for _, c := range []struct{ name, set, app, want string }{
		{"log.jsonl", log, "preset: dify", "keeps the history itself"},
		{"log.jsonl", log, "preset: anythingllm", "keeps the history itself"},
		{"log.jsonl", log, "preset: ragflow, chat_id: c", "keeps the history itself"},
		{"log.jsonl", log, "answer_path: a", "would leave out"},
		{"s.csv", script(1, 2), "answer_path: a", "without the ones before it"},
		{"s.csv", script(1, 2), "conversation_id_path: s", "never sent back"},
	} {
		if _, err := r.s.Start(r.Context(), r.w, over(c.name, c.set, c.app)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s on %s gives %v", c.app, c.name, err)
		}
	}
}
