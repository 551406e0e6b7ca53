package jobs_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/llm/llmtest"
	"assay/jobs"
	"assay/jobs/setedit"
	"assay/store"
)

// again runs a task again, and checks that it made the calls that it was priced at.
func (r *rig) again(earlier eval.Task, rows int, reuse bool) eval.Task {
	r.Helper()
	again := must(r.s.PlanAgain(r.Context(), r.w, earlier, rows, reuse))
	offer, before := must(again.Offer(r.Context(), r.w)), r.allCalls()
	task := must(r.s.Wait(r.Context(), r.w, must(r.s.StartFrozen(r.Context(), r.w, again.Submission, again.Frozen))))
	price := offer.Everything
	if reuse {
		price = offer.OnlyChanged
	}
	if made := r.allCalls() - before; task.Status != eval.Succeeded || made != price.Calls || price.AtMost {
		r.Errorf("the task is %s (%s) after %d calls, and was priced at %+v", task.Status, task.Cause, made, price)
	}
	return task
}

func (r *rig) queries(id int64) (queries []string) {
	for _, line := range r.lines(id) {
		queries = append(queries, line.Row.Query())
	}
	return queries
}

func (r *rig) wantRowsKept(earlier, later eval.Task) {
	r.Helper()
	now := r.queries(later.ID)
	for _, query := range r.queries(earlier.ID) {
		if !slices.Contains(now, query) {
			r.Errorf("%q has left the sample", query)
		}
	}
}

func TestRunAgainTakesTheNewestVersionOfASet(t *testing.T) {
	r := newRig(t, 4)
	first := r.finish(r.submission(20, threeJudges), 0)
	must(setedit.Apply(r.Context(), r.w, first.Frozen.Sets[0].ID, setedit.Edit{
		AddColumns: []string{"topic"},
		Change:     []setedit.RowChange{{Row: 5, Cells: setedit.Cells{"reference": "Fixed."}}},
		Delete:     []int{2},
		Add:        []setedit.Cells{{"query": "Question 20.", "reference": "Answer 20.", "context": "Passage 20."}},
	}))
	second := r.again(first, 0, true)
	r.wantCalls(20+1, 60+3+2)
	for _, line := range r.lines(second.ID) {
		if output := line.Results[0].Output.Text; output != strings.Replace(line.Row.Query(), "Question", "Answer", 1) {
			t.Errorf("%q has the output %q", line.Row.Query(), output)
		}
	}
}

func TestAGrownSampleKeepsItsRowsAndCountsTheLook(t *testing.T) {
	r := newRig(t, 8)
	task := r.finish(r.submission(60, judged+"sample: 10\nseed: 3"), 0)
	for look, rows := range []int{11, 25, 1000} {
		grown := r.again(task, rows, true)
		r.wantRowsKept(task, grown)
		r.wantPerfect(grown.ID, min(rows, 60))
		r.wantCalls(min(rows, 60), min(rows, 60))
		if task = r.again(grown, 0, true); grown.Frozen.Looks != look+2 || task.Frozen.Looks != look+2 {
			t.Errorf("at %d rows the looks are %d, and then %d", rows, grown.Frozen.Looks, task.Frozen.Looks)
		}
	}
	if _, err := r.s.PlanAgain(r.Context(), r.w, task, 5, true); !eval.ProblemsIn(err).Has("rows") {
		t.Errorf("shrinking a sample gives %v", err)
	}
}

func TestASampleOfALongerSetKeepsEarlierRowsAndDrawsItsShareOfNewOnes(t *testing.T) {
	r := newRig(t, 1)
	const recorded = "app: {kind: recorded}\nsample: 100\nseed: 5"
	first := r.finish(r.over("a.csv", table(400, nil), recorded), 0)
	sub := r.over("b.csv", table(800, nil), recorded)
	sub.Reuse = first.Name
	second := r.finish(sub, 0)
	gained := 0
	for _, line := range r.lines(second.ID) {
		if line.Row.Number > 401 {
			gained++
		}
	}
	if reused := second.Reused[eval.FromReused].Outputs; gained < 35 || gained > 65 || reused != 100-gained {
		t.Errorf("of 100 rows, %d are from the new half and %d are reused", gained, reused)
	}

	// Neither a whole run nor a re-score draws anew.
	rescore := r.submission(0, "scorers:\n"+same)
	rescore.SourceID, rescore.Numbered = second.ID, true
	for _, later := range []eval.Task{r.again(second, 0, false), r.finish(rescore, 0)} {
		r.wantRowsKept(second, later)
	}
}

func TestBlankCellsArePricedAtNoCall(t *testing.T) {
	r := newRig(t, 4)
	set := strings.NewReplacer("Answer 1.", "", "Output 2.", "").Replace(table(4, nil))
	task := r.finish(r.over("a.csv", set, strings.Replace(judged, "model: bot", "kind: recorded", 1)), 2)
	r.again(r.again(task, 0, true), 0, false)
	r.wantCalls(0, 4)
}

func TestChangedDocumentsCostOnlyTheRowsThatRetrieveOtherPassages(t *testing.T) {
	for _, embedder := range []string{"", "embedder"} {
		t.Run("embedder="+embedder, func(t *testing.T) {
			r := newRig(t, 4)
			r.answer(func(call llmtest.Call) llmtest.Response {
				if call.Model == "bot" {
					return llmtest.Response{Text: call.System}
				}
				return honest(call)
			})
			must(r.w.SaveModel(r.Context(), r.provider.Model("embedder"), nil))
			base := must(r.w.SaveKnowledgeBase(r.Context(), eval.KnowledgeBase{Name: "help", EmbeddingModel: embedder}))
			must(r.w.SaveDocument(r.Context(), base, 0, knowledge.Document{Name: "a.md", Text: "Refunds take five days."}))
			doc := must(r.w.SaveDocument(r.Context(), base, 0, knowledge.Document{Name: "b.md", Text: "Shipping is free."}))
			yaml := strings.Replace(judged, "model: bot", `model: bot, system: "{{passages}}", knowledge: {name: help, top_k: 1}`, 1)
			first := r.finish(r.over("a.csv", "query,reference\nRefunds take,Five\nShipping is,Free\n", yaml), 0)
			if r.again(first, 0, true).Usage.Calls != 0 {
				t.Error("with the same documents, calls were made")
			}

			must(r.w.SaveDocument(r.Context(), base, doc, knowledge.Document{Name: "b.md", Text: "Shipping is dear."}))
			again := must(r.s.PlanAgain(r.Context(), r.w, first, 0, true))
			offer, second := must(again.Offer(r.Context(), r.w)), r.finish(again.Submission, 0)
			r.wantCalls(3, 3)
			want := map[string]int{"": 2, "embedder": 7}[embedder]
			if price := offer.OnlyChanged; price.Calls != want || price.EmbedsDocuments != (embedder != "") || offer.Documents.Changed == nil {
				t.Errorf("the offer is %+v", offer)
			}
			got, text := second.Reused[eval.FromReused].Reused, r.lines(second.ID)[1].Results[0].Output.Text
			if got != (eval.Reused{Outputs: 1, Verdicts: 2}) || !strings.Contains(text, "dear") {
				t.Errorf("reused %+v, and answered %q", got, text)
			}
		})
	}
}

func TestSeedingOutlastsACrashAndTheEarlierTask(t *testing.T) {
	r := newRig(t, 16)
	const rows = 300
	first := r.finish(r.submission(rows, judged), 0)
	again := must(r.s.PlanAgain(r.Context(), r.w, first, 0, true))

	// The database fails after the first commit, as if the process had died there.
	db := r.sql()
	must(db.Exec(`CREATE TRIGGER crash BEFORE INSERT ON outputs WHEN new.id % 10000000 >= 2900 BEGIN SELECT RAISE(ABORT, 'crash'); END`))
	cut := r.end(must(r.s.StartFrozen(r.Context(), r.w, again.Submission, again.Frozen)), eval.Failed, 0)
	if cut.Progress.Done == 0 || cut.Progress.Done != cut.Reused[eval.FromReused].Outputs {
		t.Fatalf("the task was cut at %+v with %+v", cut.Progress, cut.Reused)
	}
	must(db.Exec(`DROP TRIGGER crash`))
	r.ok(r.s.Delete(r.Context(), r.w, first.ID))
	purge := func() {
		r.s.Close()
		r.ok(r.db.Purge(r.Context(), func() []int64 { return nil }))
	}
	purge()
	r.restart()
	r.ok(r.s.Resume(r.Context(), r.w, cut.ID, nil))
	r.end(cut.ID, eval.Succeeded, 0)
	purge()

	var outputs int
	r.ok(db.QueryRow(`SELECT count(*) FROM outputs`).Scan(&outputs))
	r.wantPerfect(cut.ID, rows)
	r.wantCalls(rows, rows)
	want := eval.ReusedFrom{Task: first.Name, Reused: eval.Reused{Outputs: rows, Verdicts: 2 * rows}}
	if got := r.summary(cut.ID).Reused.ReusedFrom; got != want || outputs != rows {
		t.Errorf("reused %+v, and %d outputs are stored", got, outputs)
	}
}

func TestATrendDatesReusedOutputsByTheTaskThatMadeThem(t *testing.T) {
	r := newRig(t, 4)
	id := must(r.w.SaveApplication(r.Context(), eval.App{Name: "bot", Kind: eval.AppPrompt, Model: "bot"}, nil))
	first := r.finish(r.submission(3, strings.Replace(judged, "model: bot", "name: bot", 1)), 0)
	must(r.sql().Exec(`UPDATE tasks SET outputs_at = 1000`))
	fresh := r.again(first, 0, false)
	reused := r.again(r.again(first, 0, true), 0, true)
	trend := must(r.w.Trend(r.Context(), id, 10))
	if p := trend[2]; p.TaskID != reused.ID || p.OutputsAt.UnixMilli() != 1000 || p.Reused != 3 || trend[3].TaskID != fresh.ID {
		t.Errorf("the trend is %+v", trend)
	}
}

func TestAJudgesNoiseIsNoRegression(t *testing.T) {
	r := newRig(t, 1)
	r.answer(anyJudge)
	first := r.finish(r.submission(4, compared), 0)
	r.answer(func(call llmtest.Call) llmtest.Response {
		if call.Model == "judge" {
			return llmtest.Response{Text: `{"reason": "Today it does not.", "score": 0, "winner": "A"}`}
		}
		return llmtest.Response{Text: strings.Replace(honest(call).Text, "Answer 2.!", "Other", 1)}
	})
	sub := r.submission(4, compared)
	sub.Against = first.Name
	second := r.finish(sub, 0)
	r.wantCalls(16, 16+3)
	summary := r.summary(second.ID)
	means := fmt.Sprint(*summary.Variants[0].Metrics["correct"].Mean, *summary.Variants[1].Metrics["correct"].Mean)
	if means != "1 0.75" || summary.Reused.Reused != (eval.Reused{Verdicts: 7 + 3}) {
		t.Errorf("the means are %s, with %+v reused", means, summary.Reused)
	}
	if must(must(r.w.Results(r.Context(), second)).HasOffers(r.Context())) {
		t.Error("the offers are still stored")
	}
}

func TestOutputsFromBeforeATakenChangeAreNotReused(t *testing.T) {
	r := newRig(t, 1)
	id := r.start(4, outputsOnly+"cap: {tokens: 1}")
	r.end(id, eval.Suspended, 0)
	r.editModel("bot", nil, func(m *eval.Model) { m.Temperature = new(1.0) })
	r.ok(r.s.Resume(r.Context(), r.w, id, &jobs.Terms{Cap: &eval.Cap{}, Changes: jobs.TakeChanges}))
	if second := r.again(r.end(id, eval.Succeeded, 0), 0, true); second.Usage.Calls != 4 {
		t.Errorf("reused %+v", second.Reused)
	}
}

func TestOutputsOfAServiceThatSentNoPassagesAreNotReused(t *testing.T) {
	r := newRig(t, 2)
	var sending atomic.Bool
	yaml, calls := r.sourcing(func(int) bool { return sending.Load() })
	first := must(r.s.Wait(r.Context(), r.w, r.start(3, yaml+found)))
	sending.Store(true)
	sub := r.submission(3, yaml+found)
	sub.Reuse = first.Name
	if r.finish(sub, 0); calls.Load() != 6 {
		t.Errorf("the service had %d calls", calls.Load())
	}
}

func TestOnlyACommandThatAsksContinuesATaskWithReusedResults(t *testing.T) {
	r := newRig(t, 1)
	first := r.finish(r.submission(2, outputsOnly), 0)
	start := func(reuse string, rerun jobs.Rerun) bool {
		sub := store.Submission{Spec: r.submission(6, outputsOnly+"cap: {tokens: 1}").Spec, Reuse: reuse}
		if sub.Spec.Name = "weekly"; rerun == jobs.RerunUnfinished {
			sub.Spec.Cap.Tokens = 1000
		}
		id, continued, err := r.s.StartOrContinue(r.Context(), r.w, sub, must(r.s.Runner.Freeze(r.Context(), r.w, sub)), rerun)
		r.ok(err)
		must(r.s.Wait(r.Context(), r.w, id))
		return continued
	}
	for _, reuse := range []string{"", first.Name} {
		start(first.Name, jobs.RerunNew)
		if continued := start(reuse, jobs.RerunUnfinished); continued != (reuse != "") {
			t.Errorf("with reuse %q, continued is %t", reuse, continued)
		}
	}
}
