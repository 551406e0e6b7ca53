package jobs_test

import (
	"fmt"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/jobs/tuning"
	"assay/store"
	"assay/store/storetest"
)

// labelledTask runs a scorer on 40 recorded outputs, which people have labelled on a metric.
func (r *rig) labelledTask(scorer, metric string) int64 {
	var csv strings.Builder
	csv.WriteString("query,reference,context,output,human\n")
	for i := range 40 {
		fmt.Fprintf(&csv, "Question %d.,Answer %[1]d.,Passage %[1]d.,Answer %[1]d.,%d\n", i, i%2)
	}
	sub := r.submission(0, fmt.Sprintf("app: {kind: recorded}\nscorers: [%s]\nlabels: {%s: human}", scorer, metric))
	sub.Spec.Sets = []string{r.importText("labelled.csv", csv.String()).Name}
	return r.end(must(r.s.Start(r.Context(), r.w, sub)), eval.Succeeded, 0).ID
}

const correctness = "{name: correct, kind: judge, model: judge, template: correctness}"

func (r *rig) judgeOf(taskID int64, metric string) *tuning.Session {
	return must(tuning.Open(r.Context(), r.s.Runner, r.w, taskID, 0, metric))
}

// endedTry waits for the newest try.
func (r *rig) endedTry(taskID int64, metric string) tuning.Try {
	storetest.AwaitJobs(r, r.db, store.JudgeTryJob)
	return must(r.judgeOf(taskID, metric).Overview(r.Context(), 0, 0, 0)).Tries[0]
}

func TestATrySurvivesARestartAndPaysForNothingTwice(t *testing.T) {
	r := newRig(t, 2)
	id := r.labelledTask(correctness, "correct")
	arrived, release := r.hold()
	request := tuning.Request{Kind: eval.TryTuning, Prompt: "Is {{output}} right?"}
	cost := must(r.judgeOf(id, "").Cost(r.Context(), request))
	must(r.s.StartTry(r.Context(), r.judgeOf(id, ""), request))
	<-arrived
	<-arrived
	r.s.Stop()
	release()
	r.restart()

	try := r.endedTry(id, "")
	if try.Status != eval.Succeeded || try.Comparison.After.Labels != cost.Calls || try.Usage.Calls != int64(cost.Calls) {
		t.Errorf("priced at %d calls, the try ended as %+v", cost.Calls, try)
	}
	must(r.s.StartTry(r.Context(), r.judgeOf(id, ""), request))
	r.endedTry(id, "")
	r.wantCalls(0, 40+cost.Calls)
}

func TestAStoppedTryKeepsItsRepliesAndGoesOnFromThem(t *testing.T) {
	r := newRig(t, 2)
	id := r.labelledTask(correctness, "correct")
	arrived, release := r.hold()
	request := tuning.Request{Kind: eval.TryHeldBack, Prompt: "Is {{output}} right?"}
	must(r.s.StartTry(r.Context(), r.judgeOf(id, ""), request))
	<-arrived
	<-arrived
	if _, err := r.s.StartTry(r.Context(), r.judgeOf(id, ""), tuning.Request{Kind: eval.TryTuning, Model: "bot"}); err == nil {
		t.Error("a second try started beside the first")
	}
	r.ok(r.s.StopTry(r.Context(), r.judgeOf(id, "")))
	release()
	if try := r.endedTry(id, ""); try.Status != eval.Suspended || try.Done != 2 || try.Comparison != nil {
		t.Errorf("the stopped try is %+v", try)
	}
	must(r.s.StartTry(r.Context(), r.judgeOf(id, ""), request))
	r.wantCalls(0, 40+r.endedTry(id, "").Total)
}

func TestAnotherModelIsTriedOnceForAllTheRAGMetrics(t *testing.T) {
	r := newRig(t, 2)
	r.answer(func(llmtest.Call) llmtest.Response {
		return llmtest.Response{Text: `{"refusal": false, "useful_passages": [1], "contradicts_reference": false,
			"sentences": [{"n": 1, "evidence": [1], "check": "c", "verdict": "supported"}],
			"facts": [{"n": 1, "evidence": [1], "in_answer": true}]}`}
	})
	id := r.labelledTask("{kind: rag, model: judge}", "context_recall: human, faithfulness")
	var try tuning.Try
	for _, metric := range []string{"faithfulness", "context_recall"} {
		must(r.s.StartTry(r.Context(), r.judgeOf(id, metric), tuning.Request{Kind: eval.TryTuning, Model: "bot"}))
		if try = r.endedTry(id, metric); try.Comparison.After.Errors != 0 || try.Comparison.After.Labels != try.Total {
			t.Errorf("on %s, the try found %+v", metric, try.Comparison)
		}
	}
	r.wantCalls(2*try.Total, 80)
}

func TestDeletingATaskEndsItsTry(t *testing.T) {
	r := newRig(t, 2)
	id := r.labelledTask(correctness, "correct")
	arrived, release := r.hold()
	must(r.s.StartTry(r.Context(), r.judgeOf(id, ""), tuning.Request{Kind: eval.TryTuning, Prompt: "Is {{output}} right?"}))
	<-arrived
	<-arrived
	r.ok(r.s.Delete(r.Context(), r.w, id))
	release()
	storetest.AwaitJobs(r, r.db, store.JudgeTryJob)
	r.wantCalls(0, 42)
}

// addJudgeTry gives the fixture of a release a try with its verdicts.
func (r *rig) addJudgeTry() {
	r.answer(honest)
	id := r.labelledTask(correctness, "correct")
	must(r.s.StartTry(r.Context(), r.judgeOf(id, ""), tuning.Request{Kind: eval.TryTuning, Prompt: "Is {{output}} right?"}))
	r.endedTry(id, "")
}
