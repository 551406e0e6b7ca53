package jobs_test

import (
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/store"
)

func TestTaskRunsToItsEnd(t *testing.T) {
	r := newRig(t, 8)
	r.answer(func(call llmtest.Call) llmtest.Response {
		response := honest(call)
		response.InputTokens, response.OutputTokens = 100, 10
		return response
	})
	id := r.start(300, judged)
	task := r.end(id, eval.Succeeded, 0)
	r.wantPerfect(id, 300)
	r.wantCalls(300, 300)
	if u := task.Usage; u.Calls != 600 || u.Tokens() != 66_000 || math.Abs(u.Cost-0.072) > 1e-9 || *task.Headline != 1 {
		t.Errorf("usage is %+v and the headline %v", u, *task.Headline)
	}
	for i, line := range r.lines(id) {
		if out := line.Results[0].Output; line.Row.Number != i+2 || out.Text != line.Row.Reference() || out.Latency <= 0 {
			t.Fatalf("line %d is row %d with %+v", i, line.Row.Number, out)
		}
	}
}

func TestSetsShareATaskWhateverTheirHeadersAndOrder(t *testing.T) {
	r := newRig(t, 1)
	first := r.importText("a.csv", "Question,Model Answer,Topic\nq1,a1,t1\n")
	second := r.importText("b.csv", "topic ,模型回答,问题\nt2,a2,q2\n")
	sub := r.submission(0, "app: {kind: recorded}")
	sub.Spec.Sets = []string{first.Name, second.Name}
	id := must(r.s.Start(t.Context(), r.w, sub))
	r.end(id, eval.Succeeded, 0)
	line := r.lines(id)[1]
	if !slices.Equal(line.Row.Cells, []string{"q2", "a2", "t2"}) || line.Row.Set != "b.csv" || line.Results[0].Output.Text != "a2" {
		t.Errorf("the second set's row is %+v", line.Row)
	}
	if topics := must(must(r.w.TaskResults(t.Context(), id)).Column(t.Context(), "Topic")); !slices.Equal(topics, []string{"t1", "t2"}) {
		t.Errorf("the topics are %q", topics)
	}
}

func TestSampleIsSeeded(t *testing.T) {
	r := newRig(t, 8)
	drawn := func(yaml string) (numbers []int) {
		id := r.start(500, outputsOnly+yaml)
		r.end(id, eval.Succeeded, 0)
		for _, line := range r.lines(id) {
			numbers = append(numbers, line.Row.Number)
		}
		return numbers
	}
	first := drawn("sample: 20")
	if len(slices.Compact(slices.Clone(first))) != 20 || !slices.IsSorted(first) || first[19] < 100 {
		t.Errorf("drew %v", first)
	}
	if !slices.Equal(first, drawn("sample: 20")) || slices.Equal(first, drawn("sample: 20\nseed: 5")) {
		t.Error("the seed alone should decide the sample")
	}
}

func TestRetryPaysOnlyForWhatFailed(t *testing.T) {
	r := newRig(t, 4)
	r.answer(func(call llmtest.Call) llmtest.Response {
		switch {
		case call.Model == "bot" && strings.Contains(call.User, "Question 3."):
			return llmtest.Response{Text: " "}
		case call.Model == "judge" && strings.Contains(call.User, "Answer 5."):
			return llmtest.Response{Text: "No idea."}
		}
		return honest(call)
	})
	id := r.start(10, judged)
	r.end(id, eval.Succeeded, 2)
	if m := r.summary(id).Variants[0].Metrics["correct"]; m.Scored != 8 || m.Errors != 2 || *m.Mean != 1 {
		t.Errorf("errors reached the mean: %+v", m)
	}
	r.wantCalls(10, 10)

	r.answer(honest)
	r.ok(r.s.Retry(t.Context(), r.w, id, nil))
	if task := r.end(id, eval.Succeeded, 0); task.Progress.Done != 10 || task.Usage.Calls != 23 {
		t.Errorf("after the retry: %+v, %+v", task.Progress, task.Usage)
	}
	r.wantPerfect(id, 10)
	r.wantCalls(11, 12)
}

func TestTaskThatScoresNothingFails(t *testing.T) {
	r := newRig(t, 4)
	r.answer(func(llmtest.Call) llmtest.Response { return llmtest.Response{Text: ""} })
	if task := r.end(r.start(3, judged), eval.Failed, 3); !strings.Contains(task.Cause.String(), "Nothing was scored") || task.Headline != nil {
		t.Errorf("the cause is %q", task.Cause.String())
	}
}

func TestRescoreCallsNoApplication(t *testing.T) {
	r := newRig(t, 8)
	source := r.start(700, outputsOnly+"sample: 600")
	r.end(source, eval.Succeeded, 0)
	sub := r.submission(0, judged)
	sub.SourceID = source
	r.ok(r.w.DeleteSet(t.Context(), must(r.w.Sets(t.Context()))[0].ID))
	id := must(r.s.Start(t.Context(), r.w, sub))
	r.ok(r.s.Delete(t.Context(), r.w, source))
	if task := r.end(id, eval.Succeeded, 0); task.Usage.Calls != 600 {
		t.Errorf("the re-score is charged for %d calls", task.Usage.Calls)
	}
	r.wantPerfect(id, 600)
	r.wantCalls(600, 600)
}

// Each of a scorer's several calls is stored as it arrives, so a stop between them costs nothing.
func TestHalfFinishedScorersResumeWithTheirSecondCall(t *testing.T) {
	for name, test := range map[string]struct{ yaml, reply string }{
		"rag": {outputsOnly + "scorers: [{kind: rag, model: judge}]",
			`{"sentences": [{"n": 1, "evidence": [1], "check": "c", "verdict": "supported"}], "refusal": false, "useful_passages": [1],
			  "facts": [{"n": 1, "evidence": [1], "in_answer": true}], "contradicts_reference": false}`},
		"pairwise": {outputsOnly + `compare: {variants: [{name: loud, app: {prompt: "{{query}}!"}}], judge: {model: judge}}`,
			`{"reason": "r", "winner": "tie"}`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 1)
			var judged atomic.Int32
			r.answer(func(call llmtest.Call) llmtest.Response {
				if call.Model == "bot" {
					return honest(call)
				}
				if judged.Add(1) == 2 {
					return llmtest.Response{Status: 401, Text: "Incorrect API key"}
				}
				return llmtest.Response{Text: test.reply}
			})
			sub := r.submission(1, strings.Replace(test.yaml, "{model: bot}", `{model: bot, system: "{{passages}}"}`, 1))
			id := must(r.s.Start(t.Context(), r.w, sub))
			r.end(id, eval.Failed, 0)
			r.ok(r.s.Resume(t.Context(), r.w, id, nil))
			task := r.end(id, eval.Succeeded, 0)
			r.wantCalls(task.Progress.Total, 3)
		})
	}
}

func TestPairwiseWaitsForBothOutputs(t *testing.T) {
	r := newRig(t, 4)
	r.answer(func(call llmtest.Call) llmtest.Response {
		switch {
		case call.Model == "judge":
			return llmtest.Response{Text: `{"reason": "r", "winner": "tie"}`}
		case call.User == "Question 1." || call.User == "Question 2.!":
			return llmtest.Response{}
		}
		return honest(call)
	})
	id := r.start(5, outputsOnly+`compare: {variants: [{name: loud, app: {prompt: "{{query}}!"}}], judge: {model: judge}}`)
	r.end(id, eval.Succeeded, 3)
	if p := r.summary(id).Variants[1].Pairwise; p.Ties != 3 || p.Errors != 2 {
		t.Errorf("pairwise is %+v", p)
	}
	r.wantCalls(10, 6)
}

func TestTrialStoresNothingAndScalesUp(t *testing.T) {
	r := newRig(t, 4)
	sub := r.submission(90, judged)
	trial := must(r.s.Runner.Try(t.Context(), r.w, sub, must(r.s.Runner.Freeze(t.Context(), r.w, sub)), 3))
	r.wantCalls(3, 3)
	if prompt := trial.Lines[1].Exchanges[0]["correct"][0].User; !strings.Contains(prompt, "Answer 30.") {
		t.Errorf("the judge's prompt is %q", prompt)
	}
	if e := trial.Estimate; e.App.Calls != 90 || e.Judge.Calls != 90 || e.Total().Cost <= 0 || e.Seconds <= 0 {
		t.Errorf("the estimate is %+v", e)
	}
	if _, count, err := r.w.Tasks(t.Context(), store.TaskFilter{}); count != 0 || err != nil {
		t.Errorf("the trial left %d tasks (%v)", count, err)
	}
}

func TestReportTellsOfAParameterThatTheServerRefused(t *testing.T) {
	r := newRig(t, 2)
	r.answer(func(call llmtest.Call) llmtest.Response {
		if strings.Contains(string(call.Body), `"temperature"`) {
			return llmtest.Response{Status: 400, Body: `{"error": {"message": "Unsupported value", "param": "temperature"}}`}
		}
		return honest(call)
	})
	notes := r.end(r.start(5, judged), eval.Succeeded, 0).Frozen.Notes
	if len(notes) != 1 || !strings.Contains(notes[0].String(), "“judge” does not accept temperature") {
		t.Errorf("the notes are %q", notes)
	}
}
