package web_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/store/storetest"
	"assay/web/webtest"
)

const (
	laxPrompt    = "Is this right?\n\nQ: {{query}}\nA: {{output}}"
	strictPrompt = "Be strict.\n\nQ: {{query}}\nA: {{output}}"
)

// judgeRig is a site with the set "answers", whose odd rows people found wrong, and the model "judge".
// It passes everything, unless its prompt tells it to be strict.
type judgeRig struct {
	*webtest.Site
	t        *testing.T
	analyst  *webtest.Client
	provider *llmtest.Server
	// garbling makes the judge's replies on wrong answers unreadable, and refusing makes it reject the key.
	garbling, refusing atomic.Bool
	// gate, when locked, holds the replies.
	gate sync.RWMutex

	mu sync.Mutex
	// proposals holds what a model was told when it was asked for a prompt.
	proposals []string
}

func newJudgeRig(t *testing.T, rows int) *judgeRig {
	t.Parallel()
	r := &judgeRig{t: t}
	r.provider = llmtest.New(t, r.respond)
	r.Site = webtest.New(t)
	r.analyst = r.As(store.Analyst)
	model := r.provider.Model("judge")
	model.InputPrice, model.OutputPrice = new(10.0), new(30.0)
	must(r.Workspace.SaveModel(t.Context(), model, nil))
	csv := "query,output,human\n"
	for i := range rows {
		csv += fmt.Sprintf("Question %d?,%s answer %[1]d.,%[3]d\n", i, [...]string{"A true", "An invented"}[i%2], 1-i%2)
	}
	r.ImportSet(t, r.Workspace, "answers", csv)
	return r
}

func (r *judgeRig) respond(call llmtest.Call) llmtest.Response {
	r.gate.RLock()
	defer r.gate.RUnlock()
	judged := call.User[strings.LastIndex(call.User, "\nA: ")+1:]
	switch wrong := strings.Contains(judged, "invented"); {
	case r.refusing.Load():
		return llmtest.Response{Status: 401, Text: "Incorrect API key provided"}
	case strings.Contains(call.User, "<judge_prompt>"):
		r.mu.Lock()
		defer r.mu.Unlock()
		r.proposals = append(r.proposals, call.User)
		return llmtest.Response{Text: string(must(json.Marshal(map[string]string{"reason": "Lax.", "prompt": strictPrompt})))}
	case wrong && r.garbling.Load():
		return llmtest.Response{Text: "Hm."}
	case wrong && strings.Contains(call.User, "Be strict."):
		return llmtest.Response{Text: `{"reason": "It is made up.", "score": 0}`}
	}
	return llmtest.Response{Text: `{"reason": "It sounds sure of itself.", "score": 1}`}
}

func (r *judgeRig) spec(name, prompt string, labelled bool) eval.Spec {
	spec := eval.Spec{
		Name: name, Sets: []string{"answers"}, App: eval.App{Kind: eval.AppRecorded},
		Scorers: []eval.Scorer{{Name: "right", Kind: eval.ScorerJudge, Model: "judge", Prompt: prompt}},
	}
	if labelled {
		spec.Labels = map[string]string{"right": "human"}
	}
	return spec
}

func (r *judgeRig) run(name, prompt string, labelled bool) int64 {
	return r.RunTask(r.t, r.Workspace, r.spec(name, prompt, labelled)).ID
}

// annotate scores some rows as the column of labels does, with a note.
func (r *judgeRig) annotate(taskID int64, from, to int) {
	results := must(r.Workspace.TaskResults(r.t.Context(), taskID))
	for i := from; i < to; i++ {
		must(results.Annotate(r.t.Context(), eval.Annotation{
			Position: i, UserID: r.analyst.User.ID, Scores: map[string]float64{"right": float64(1 - i%2)}, Note: fmt.Sprintf("Note %d.", i),
		}))
	}
}

func (r *judgeRig) await() { storetest.AwaitJobs(r.t, r.DB, store.JudgeTryJob) }

// press presses a button of the editor, and returns the page once the try has ended.
func (r *judgeRig) press(page *webtest.Reply, changes url.Values) *webtest.Reply {
	r.t.Helper()
	next := page.Submit("#judge-form", changes).WantStatus(200)
	r.await()
	return r.analyst.Get(next.Path)
}

var numberedText = regexp.MustCompile(`(?:Question|answer|Note) (\d+)`)

// rowsIn returns the rows whose query, output or note a text has.
func rowsIn(text string) map[int]bool {
	rows := map[int]bool{}
	for _, match := range numberedText.FindAllStringSubmatch(text, -1) {
		rows[must(strconv.Atoi(match[1]))] = true
	}
	return rows
}

// heldBack works out a row's half as stored tries rely on it, so a change to the split fails these tests.
func heldBack(row int) bool { return eval.ExtendInput(0, fmt.Sprintf("Question %d?", row))&1 == 1 }

// countRows counts the rows below n that are in a half, and those of them that are wrong.
func countRows(n int, held bool) (all, wrong int) {
	for row := range n {
		if heldBack(row) == held {
			all, wrong = all+1, wrong+row%2
		}
	}
	return all, wrong
}

func (r *judgeRig) wantNothingHeldBack(texts ...string) {
	r.t.Helper()
	for row := range rowsIn(strings.Join(texts, " ")) {
		if heldBack(row) {
			r.t.Errorf("row %d is held back, and was given away", row)
		}
	}
}
