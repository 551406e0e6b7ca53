package jobs_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/grid"
	"assay/eval/llm/llmtest"
)

// script is a set of conversations, typed turn by turn so that no two turns of one are next to each other.
// The query "c2t3" is the third turn of conversation 2.
func script(conversations, turns int) string {
	text := "conversation,query,reference\n"
	for turn := 1; turn <= turns; turn++ {
		for c := range conversations {
			text += fmt.Sprintf("%d,c%[1]dt%d,ok\n", c, turn)
		}
	}
	return text
}

// recite answers with its model's name and all that it was sent, so an output shows the history that it was made from.
func recite(call llmtest.Call) llmtest.Response {
	if call.Model == "judge" {
		return anyJudge(call)
	}
	var said []string
	for _, m := range gjson.GetBytes(call.Body, "messages").Array() {
		said = append(said, m.Get("role").Str[:1]+":"+m.Get("content").Str)
	}
	return llmtest.Response{Text: "(" + strings.Join(said, " ") + ")"}
}

// wantRecited checks that each output was made from the history that is shown with it.
func (r *rig) wantRecited(task eval.Task) {
	r.Helper()
	for _, line := range r.lines(task.ID) {
		for variant, result := range line.Results {
			var said []string
			if system := task.Frozen.Variants[variant].App.System; system != "" {
				said = []string{"s:" + system}
			}
			messages := must(line.RowFor(variant).Messages())
			for _, m := range messages {
				said = append(said, m.Role[:1]+":"+m.Content)
			}
			if want := "(" + strings.Join(said, " ") + ")"; result.Output.Text != want || len(messages) != 2*line.Row.Turn.Number-1 {
				r.Fatalf("turn %d is %q, want %q", line.Row.Turn.Number, result.Output.Text, want)
			}
		}
	}
}

// judgePrompts collects what the judge is asked from now on.
func (r *rig) judgePrompts() func() []string {
	var mu sync.Mutex
	var prompts []string
	r.answer(func(call llmtest.Call) llmtest.Response {
		mu.Lock()
		defer mu.Unlock()
		if call.Model == "judge" {
			prompts = append(prompts, call.User)
		}
		return recite(call)
	})
	return func() []string { return prompts }
}

const (
	twoVoices = "compare:\n  variants: [{name: brief, app: {system: Brief}}]\n"
	turnJudge = outputsOnly + "scorers:\n  - {name: relevant, kind: judge, model: judge, prompt: 'Does {{output}} answer {{query}}?'}\n"
	goalJudge = "  - {name: goal, kind: judge, model: judge, template: goal_met}\n"
)

func TestEachVariantAndRepeatSeesItsOwnEarlierAnswers(t *testing.T) {
	r := newRig(t, 4)
	r.answer(recite)
	task := r.finish(r.over("s.csv", script(130, 3), outputsOnly+twoVoices+"repeats: 2"), 0)
	r.wantRecited(task)
	r.wantCalls(130*3*2*2, 0)
	last := must(must(r.w.Results(r.Context(), task)).LineAt(r.Context(), 261, 1))
	if got := last.History(1); len(got) != 4 || got[1].Content != "(s:Brief u:c1t1)" {
		t.Errorf("a turn that is read alone has the history %+v", got)
	}
}

func TestConversationsRunInParallel(t *testing.T) {
	r := newRig(t, 4)
	arrived, release := r.hold()
	id := must(r.s.Start(r.Context(), r.w, r.over("s.csv", script(4, 3), outputsOnly)))
	for range 4 {
		<-arrived
	}
	release()
	r.end(id, eval.Succeeded, 0)
}

func TestAFailedTurnFailsTheRestAndARetryGoesOnFromIt(t *testing.T) {
	r := newRig(t, 2)
	r.answer(func(call llmtest.Call) llmtest.Response {
		if call.User == "c1t2" {
			return llmtest.Response{Status: http.StatusBadRequest}
		}
		return recite(call)
	})
	task := r.finish(r.over("s.csv", script(3, 4), turnJudge), 3)
	if got := r.lines(task.ID)[10].Results[0].Output.Error.String(); !strings.Contains(got, "an earlier turn") {
		t.Errorf("the last turn has the error %q", got)
	}
	if got := r.summary(task.ID).Conversations.NoFailedTurn[0]["relevant"]; got.Passed != 2 || got.Failed != 0 || got.Unscored != 1 {
		t.Errorf("the conversations come to %+v", got)
	}
	before := r.callsTo("bot")
	r.answer(recite)
	r.ok(r.s.Retry(r.Context(), r.w, task.ID, nil))
	r.wantRecited(r.end(task.ID, eval.Succeeded, 0))
	r.wantCalls(before+3, 12)
}

func TestJudgesSeeTheHistoryAndWholeConversationsAreJudgedOnce(t *testing.T) {
	r := newRig(t, 2)
	prompts := r.judgePrompts()
	task := r.finish(r.over("s.csv", script(1, 2), turnJudge+goalJudge), 0)
	for _, want := range []string{
		"<data_history>\nUser: c0t1\n\nAssistant: (u:c0t1)\n</data_history>\n\nDoes (u:c0t1 a:(u:c0t1) u:c0t2) answer c0t2?",
		"User: c0t1\n\nAssistant: (u:c0t1)\n\nUser: c0t2\n\nAssistant: (u:c0t1 a:(u:c0t1) u:c0t2)\n</data_conversation>",
	} {
		if !slices.ContainsFunc(prompts(), func(p string) bool { return strings.Contains(p, want) }) {
			t.Errorf("no prompt has %q: %q", want, prompts())
		}
	}
	if !slices.ContainsFunc(prompts(), func(p string) bool { return strings.HasPrefix(p, "Does (u:c0t1) answer c0t1?") }) {
		t.Errorf("the first turn's prompt has gained something: %q", prompts())
	}
	if goal := r.summary(task.ID).Variants[0].Metrics["goal"]; goal.Scored != 1 || goal.Skipped != 1 || len(prompts()) != 3 {
		t.Errorf("the goal has %+v, after %d calls", goal.Scores, len(prompts()))
	}
}

func TestThePairwiseJudgeSeesEachAnswerAfterItsOwnHistory(t *testing.T) {
	r := newRig(t, 2)
	prompts := r.judgePrompts()
	r.finish(r.over("s.csv", script(1, 2), outputsOnly+twoVoices+"  judge: {model: judge}"), 0)
	seen := 0
	for _, prompt := range prompts() {
		if _, afterA, both := strings.Cut(prompt, "before answer A:\n\nUser: c0t1\n\nAssistant: "); both {
			_, answerA, _ := strings.Cut(prompt, "<data_answer_a>\n")
			if seen++; strings.HasPrefix(afterA, "(s:Brief") != strings.HasPrefix(answerA, "(s:Brief") {
				t.Errorf("answer A follows the other's history:\n%s", prompt)
			}
		}
	}
	if seen != 2 {
		t.Errorf("%d prompts have both histories: %q", seen, prompts())
	}
}

func TestPythonHasTheMessages(t *testing.T) {
	r := newRig(t, 2)
	r.answer(recite)
	task := r.finish(r.over("s.csv", script(1, 2), outputsOnly+`scorers:
  - name: sizes
    kind: python
    code: |
      def score(row):
          return {"score": 1, "reason": f"{len(row['history'])} {[m['role'] for m in row['messages']]}"}
`), 0)
	if got := r.lines(task.ID)[1].Results[0].Verdicts["sizes"].Scores[0].Reason.String(); got != "2 ['user', 'assistant', 'user', 'assistant']" {
		t.Errorf("the code saw %s", got)
	}
}

func TestARecordedHistoryIsSentAndNeverReplayed(t *testing.T) {
	r := newRig(t, 2)
	r.answer(recite)
	task := r.finish(r.over("log.jsonl", `{"conversation": "a", "query": "One", "history": []}
{"conversation": "a", "query": "Two", "history": [{"role": "user", "content": "One"}, {"role": "assistant", "content": "Logged"}]}
`, turnJudge+goalJudge), 0)
	s := r.summary(task.ID)
	if got := r.lines(task.ID)[1].Results[0].Output.Text; got != "(u:One a:Logged u:Two)" || s.Clusters != 1 ||
		len(s.Conversations.ByTurn) != 2 || s.Variants[0].Metrics["goal"].Scored != 1 {
		t.Errorf("the second turn is %q, in %d clusters: %+v", got, s.Clusters, s.Conversations)
	}
}

func TestTheReportHasTurnsAndConversations(t *testing.T) {
	r := newRig(t, 2)
	// Conversations a and b start alike, and d is a copy of a.
	task := r.finish(r.over("s.csv", "conversation,query,reference,output\n"+
		"a,Hi,x,x\na,Two,x,x\nb,Hi,x,x\nb,Other,x,wrong\nb,Three,x,x\nd,Hi,x,x\nd,Two,x,x\n,Alone,x,wrong\n",
		"app: {kind: recorded}\nscorers: [{name: same, kind: rule, rules: [{op: equals, value: '{{reference}}'}]}]"), 0)
	s := r.summary(task.ID)
	var means []string
	for _, turn := range s.Conversations.ByTurn {
		means = append(means, fmt.Sprintf("%d:%d:%.2f", turn.Turn, turn.Rows, *turn.Variants[0]["same"].Mean))
	}
	second := must(grid.Filter{Turn: 2}.Select(r.Context(), must(r.w.Results(r.Context(), task)), grid.Person{}))
	if !slices.Equal(second, []int{1, 3, 6}) {
		t.Errorf("the second turns are at %v", second)
	}
	clean := s.Conversations.NoFailedTurn[0]["same"]
	if got := strings.Join(means, " "); got != "1:4:0.75 2:3:0.67 3:1:1.00" || s.Conversations.Count != 4 || s.Clusters != 3 ||
		clean.Passed != 2 || clean.Failed != 2 {
		t.Errorf("by turn %s; %d conversations in %d clusters; %+v", got, s.Conversations.Count, s.Clusters, clean)
	}
}

func TestASampleAndATrialTakeWholeConversations(t *testing.T) {
	r := newRig(t, 4)
	r.answer(recite)
	queries := func(sample int) (list []string) {
		task := r.finish(r.over("s.csv", script(20, 3), outputsOnly+fmt.Sprint("sample: ", sample)), 0)
		r.wantRecited(task)
		for _, line := range r.lines(task.ID) {
			list = append(list, line.Row.Query())
		}
		return list
	}
	small, large := queries(7), queries(30)
	if len(small) != 9 || len(large) != 30 || slices.ContainsFunc(small, func(q string) bool { return !slices.Contains(large, q) }) {
		t.Errorf("the samples are %v and %v", small, large)
	}
	sub := r.over("s.csv", script(20, 3), turnJudge+goalJudge)
	trial := must(r.s.Runner.Try(r.Context(), r.w, sub, must(r.s.Runner.Freeze(r.Context(), r.w, sub)), 5))
	if len(trial.Lines) != 6 || len(trial.Lines[5].History(0)) != 4 || trial.Estimate.Total().Calls != 60+60+20 {
		t.Errorf("the trial has %d rows, and estimates %+v", len(trial.Lines), trial.Estimate)
	}
}

func TestReuseFollowsTheHistory(t *testing.T) {
	r := newRig(t, 4)
	r.answer(recite)
	const yaml = turnJudge + goalJudge
	first := r.finish(r.over("s.csv", script(3, 3), yaml), 0)
	// One conversation has its second turn edited, and another gains a turn, so that its third is no longer its end.
	edited := strings.Replace(script(3, 3), "c0t2", "edited", 1) + "1,c1t4,ok\n"
	second, _ := r.reuse(first, r.over("edited.csv", edited, yaml), 3+3+2, eval.Reused{Outputs: 7, Verdicts: 13})
	r.wantRecited(second)
	if goal := r.summary(second.ID).Variants[0].Metrics["goal"]; goal.Scored != 3 {
		t.Errorf("the goal has %+v", goal.Scores)
	}
}

func TestReuseNeverJoinsTwoConversationsThatStartAlike(t *testing.T) {
	r := newRig(t, 1)
	r.answer(func(call llmtest.Call) llmtest.Response {
		return llmtest.Response{Text: fmt.Sprint("Answer ", call.Number)}
	})
	first := r.finish(r.over("s.csv", "conversation,query\na,Hi\na,Left\nb,Hi\nb,Right\n", outputsOnly), 0)
	sub := r.over("t.csv", "conversation,query\nx,Hi\nx,Right\n", outputsOnly)
	sub.Reuse = first.Name
	then, now := r.lines(first.ID)[3], r.lines(r.finish(sub, 0).ID)[1]
	if then.Results[0].Output.Text == now.Results[0].Output.Text && then.History(0)[1].Content != now.History(0)[1].Content {
		t.Errorf("%q was an answer to %+v, not to %+v", now.Results[0].Output.Text, then.History(0), now.History(0))
	}
}

func TestARescoreJudgesTheHistoryThatWasPlayed(t *testing.T) {
	r := newRig(t, 2)
	prompts := r.judgePrompts()
	sub := r.submission(0, strings.TrimPrefix(turnJudge, outputsOnly))
	sub.SourceID = r.finish(r.over("s.csv", script(1, 2), outputsOnly), 0).ID
	sub.Spec.Name = "again"
	r.finish(sub, 0)
	if r.wantCalls(2, 2); !strings.Contains(strings.Join(prompts(), ""), "Assistant: (u:c0t1)\n</data_history>") {
		t.Errorf("the judge was asked %q", prompts())
	}
}
