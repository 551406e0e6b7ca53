package jobs_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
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

func TestReuseFollowsTheHistory(t *testing.T) {
	r := newRig(t, 4)
	r.answer(recite)
	const yaml = turnJudge + goalJudge
	first := r.finish(r.over("s.csv", script(3, 3), yaml), 0)
	// One conversation has its second turn edited, and another gains a turn, so that its third is no longer its end.
	edited := strings.Replace(script(3, 3), "c0t2", "edited", 1) + "1,c1t4,ok\n"
	sub := r.over("edited.csv", edited, yaml)
	sub.Reuse = first.Name
	second := r.finish(sub, 0)
	r.wantRecited(second)
	r.wantCalls(9+3, 12+3+2)
	if goal := r.summary(second.ID).Variants[0].Metrics["goal"]; goal.Scored != 3 || second.Reused[eval.FromReused].Outputs != 7 {
		t.Errorf("the goal has %+v, with %+v reused", goal.Scores, second.Reused)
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
