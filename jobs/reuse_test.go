package jobs_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/jobs/run"
	"assay/store"
)

// anyJudge answers as honest does, and gives every kind of judge a verdict.
func anyJudge(call llmtest.Call) llmtest.Response {
	if call.Model == "judge" {
		return llmtest.Response{Text: `{"reason": "It agrees.", "score": 1, "winner": "tie"}`}
	}
	return honest(call)
}

// table makes a set's text, with edit applied to each line.
func table(rows int, edit func(i int, line string) string) string {
	var text strings.Builder
	text.WriteString("query,reference,context,output\n")
	for i := range rows {
		line := fmt.Sprintf("Question %d.,Answer %d.,Passage %d.,Output %d.\n", i, i, i, i)
		if edit != nil {
			line = edit(i, line)
		}
		text.WriteString(line)
	}
	return text.String()
}

func (r *rig) over(name, text, yaml string) store.Submission {
	sub := r.submission(0, yaml)
	sub.Spec.Sets = []string{r.importText(name, text).Name}
	return sub
}

func (r *rig) finish(sub store.Submission, errors int) eval.Task {
	r.Helper()
	return r.end(must(r.s.Start(r.Context(), r.w, sub)), eval.Succeeded, errors)
}

func (r *rig) allCalls() int { return r.callsTo("bot") + r.callsTo("judge") + r.callsTo("embedder") }

// reuse runs a submission that reuses a task. It checks the calls that are made, and that they were priced beforehand.
func (r *rig) reuse(earlier eval.Task, sub store.Submission, wantCalls int, want eval.Reused) (eval.Task, run.Prices) {
	r.Helper()
	sub.Reuse = earlier.Name
	before := r.allCalls()
	prices := must(run.PriceAgain(r.Context(), r.w, must(r.s.Runner.Freeze(r.Context(), r.w, sub)), earlier.ID))
	task := r.finish(sub, 0)
	made, price := r.allCalls()-before, prices.OnlyChanged
	if made != wantCalls || task.Usage.Calls != int64(made) {
		r.Errorf("made %d calls and was charged for %d, want %d", made, task.Usage.Calls, wantCalls)
	}
	if price.Calls != made && (!price.AtMost || price.Calls < made) && !price.EmbedsDocuments {
		r.Errorf("made %d calls, and the price was %+v", made, price)
	}
	if got := task.Reused[eval.FromReused]; got != (eval.ReusedFrom{Task: earlier.Name, Reused: want}) {
		r.Errorf("reused %+v, want %+v", got, want)
	}
	return task, prices
}

const threeJudges = outputsOnly + `
scorers:
  - {name: correct, kind: judge, model: judge, prompt: "Is {{output}} like {{reference}}?"}
  - {name: complete, kind: judge, model: judge, prompt: "Does {{output}} cover {{reference}}?"}
  - {name: faithful, kind: judge, model: judge, prompt: "Does {{output}} follow from {{passages}}?"}
`

func TestOneFixedReferenceAndTenNewRowsTake42Calls(t *testing.T) {
	r := newRig(t, 16)
	first := r.finish(r.over("week1.csv", table(800, nil), threeJudges), 0)
	fixed := table(810, func(_ int, line string) string { return strings.Replace(line, "Answer 7.", "Answer seven.", 1) })
	second, prices := r.reuse(first, r.over("week2.csv", fixed, threeJudges), 42, eval.Reused{Outputs: 800, Verdicts: 2398})

	if all, some := prices.Everything, prices.OnlyChanged; all.Calls != 3240 || some.Calls != 42 || all.AtMost || some.AtMost {
		t.Errorf("the prices are %+v", prices)
	}
	if ratio := prices.OnlyChanged.Cost / second.Usage.Cost; !(ratio > 0.8 && ratio < 1.2) {
		t.Errorf("the cost was put at %v, and was %v", prices.OnlyChanged.Cost, second.Usage.Cost)
	}
	summary := r.summary(second.ID)
	if m := summary.Variants[0].Metrics["correct"]; m.Scored != 810 || summary.Progress != second.Progress {
		t.Errorf("%d rows are scored, with the progress %+v and %+v", m.Scored, summary.Progress, second.Progress)
	}
	if want := "Reused from the task “task”, which paid for them: 800 of 810 outputs, and 2,398 verdicts."; summary.Notes[0].String() != want {
		t.Errorf("the note is %q", summary.Notes[0])
	}
}

const compared = judged + `compare: {variants: [{name: loud, app: {prompt: "{{query}}!"}}], judge: {model: judge}}` + "\n"

func TestOnlyChangedRequestsAreMadeAgain(t *testing.T) {
	same, recorded := table(4, nil), strings.Replace(judged, "model: bot", "kind: recorded", 1)
	replaced := func(from, to string) string { return strings.Replace(same, from, to, 1) }
	for name, c := range map[string]struct {
		before, after, set string
		calls              int
		want               eval.Reused
	}{
		"nothing":                           {compared, compared, same, 0, eval.Reused{Outputs: 8, Verdicts: 20}},
		"the rows' order":                   {judged, judged, table(4, func(i int, _ string) string { return strings.SplitAfter(same, "\n")[4-i] }), 0, eval.Reused{Outputs: 4, Verdicts: 8}},
		"a header":                          {judged, judged, replaced("query,", "question,"), 0, eval.Reused{Outputs: 4, Verdicts: 8}},
		"a query":                           {judged, judged, replaced("Question 1.", "Question one."), 2, eval.Reused{Outputs: 3, Verdicts: 6}},
		"a passage that only a judge reads": {threeJudges, threeJudges, replaced("Passage 1.", "Other."), 1, eval.Reused{Outputs: 4, Verdicts: 11}},
		"a passage that the prompt has": {
			`app: {model: bot, prompt: "{{query}} {{passages}}"}`, `app: {model: bot, prompt: "{{query}} {{passages}}"}`,
			replaced("Passage 1.", "Other."), 1, eval.Reused{Outputs: 3},
		},
		"a recorded output": {
			recorded, recorded, replaced("Output 1.", "Other."), 1, eval.Reused{Outputs: 3, Verdicts: 6},
		},
		"a parameter, to the same effect": {judged, strings.Replace(judged, "bot", "bot, params: {temperature: 1}", 1), same, 4, eval.Reused{Verdicts: 4}},
		"a judge's prompt":                {judged, strings.Replace(judged, "like", "close to", 1), same, 4, eval.Reused{Outputs: 4, Verdicts: 4}},
		"a scorer is dropped":             {threeJudges, judged, same, 0, eval.Reused{Outputs: 4, Verdicts: 4}},
		"a variant is added":              {judged, compared, same, 16, eval.Reused{Outputs: 4, Verdicts: 8}},
		"a variant's prompt":              {compared, strings.Replace(compared, "!", "?", 1), same, 16, eval.Reused{Outputs: 4, Verdicts: 8}},
		"a variant becomes the baseline":  {compared, strings.Replace(judged, "bot", `bot, prompt: "{{query}}!"`, 1), same, 0, eval.Reused{Outputs: 4, Verdicts: 8}},
		"the pairwise judge":              {compared, strings.Replace(compared, "judge: {", "judge: {params: {seed: 1}, ", 1), same, 8, eval.Reused{Outputs: 8, Verdicts: 16}},
		"more repeats":                    {judged + "repeats: 2", judged + "repeats: 3", same, 8, eval.Reused{Outputs: 8, Verdicts: 16}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 4)
			r.answer(anyJudge)
			first := r.finish(r.over("a.csv", same, c.before), 0)
			second, _ := r.reuse(first, r.over("b.csv", c.set, c.after), c.calls, c.want)
			whole := r.finish(r.over("b.csv", c.set, c.after), 0)
			if got, want := withoutTimings(r.lines(second.ID)), withoutTimings(r.lines(whole.ID)); !reflect.DeepEqual(got, want) {
				t.Errorf("with reuse the results are\n%+v\nand without\n%+v", got, want)
			}
			for v, want := range r.summary(whole.ID).Variants {
				if got := r.summary(second.ID).Variants[v]; !reflect.DeepEqual(got.Metrics, want.Metrics) || !reflect.DeepEqual(got.Pairwise, want.Pairwise) {
					t.Errorf("with reuse the figures are %+v, and without %+v", got, want)
				}
			}
		})
	}
}

func withoutTimings(lines []eval.Line) (results []string) {
	for _, line := range lines {
		for _, result := range line.Results {
			result.Output.Latency, result.Output.FirstToken = 0, 0
			results = append(results, eval.JSONText(result))
		}
	}
	return results
}

func TestErrorsAreNeverReused(t *testing.T) {
	r := newRig(t, 4)
	r.answer(func(call llmtest.Call) llmtest.Response {
		if call.User == "Question 1." || call.Model == "judge" && strings.Contains(call.User, "Answer 2.") {
			return llmtest.Response{}
		}
		return honest(call)
	})
	first := r.finish(r.submission(4, judged), 2)
	r.answer(honest)
	second, _ := r.reuse(first, r.submission(4, judged), 3, eval.Reused{Outputs: 3, Verdicts: 5})
	r.wantPerfect(second.ID, 4)
}

func TestCopiesOfARowKeepTheirOwnOutputs(t *testing.T) {
	r := newRig(t, 1)
	r.answer(func(llmtest.Call) llmtest.Response { return llmtest.Response{Text: fmt.Sprint(r.callsTo("bot"))} })
	copies := func(n int) string { return table(n, func(int, string) string { return "Same.,,,\n" }) }
	first := r.finish(r.over("a.csv", copies(2), outputsOnly), 0)
	second, _ := r.reuse(first, r.over("b.csv", copies(3), outputsOnly), 1, eval.Reused{Outputs: 2})
	seen := map[string]bool{}
	for _, line := range r.lines(second.ID) {
		seen[line.Results[0].Output.Text] = true
	}
	if len(seen) != 3 {
		t.Errorf("three rows have the outputs %v", seen)
	}
}

func TestARescorePaysNothingForAnUnchangedScorer(t *testing.T) {
	r := newRig(t, 4)
	first := r.finish(r.submission(5, judged), 0)
	sub := r.submission(0, threeJudges)
	sub.SourceID = first.ID
	second := r.finish(sub, 0)
	r.wantCalls(5, 5+2*5)
	if got := second.Reused[eval.FromReused].Reused; got != (eval.Reused{Outputs: 5, Verdicts: 5}) {
		t.Errorf("reused %+v", got)
	}

	// What an earlier release scored is scored again, since its scorers may have worked differently.
	must(r.sql().Exec(`UPDATE tasks SET scoring_edition = 0`))
	sub.Spec.Name = "after an upgrade"
	r.finish(sub, 0)
	r.wantCalls(5, 15+3*5)
}

func TestTheTrialOfARescoreEstimatesOnlyTheChangedScorers(t *testing.T) {
	r := newRig(t, 4)
	first := r.finish(r.submission(5, judged), 0)
	sub := r.submission(0, threeJudges)
	sub.SourceID = first.ID
	trial := must(r.s.Runner.Try(r.Context(), r.w, sub, must(r.s.Runner.Freeze(r.Context(), r.w, sub)), 1))
	if calls := trial.Estimate.Total().Calls; calls != 2*5 || len(trial.Lines[0].Results[0].Verdicts) != 3 {
		t.Errorf("the estimate is %d calls, from %+v", calls, trial.Lines[0].Results)
	}
}

func TestReuseNeedsARelatedTask(t *testing.T) {
	r := newRig(t, 4)
	first := r.finish(r.submission(2, outputsOnly), 0)
	for name, want := range map[string]string{first.Name: "has the same query", "other": "There is no task named", "last": "there is no last"} {
		sub := r.over("other.csv", "query\nSomething else\n", outputsOnly)
		sub.Reuse = name
		if _, err := r.s.Start(r.Context(), r.w, sub); !eval.ProblemsIn(err).Has(run.FieldReuse) || !strings.Contains(err.Error(), want) {
			t.Errorf("reusing %s: %v", name, err)
		}
	}
}
