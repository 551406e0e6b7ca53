package web_test

import (
	"fmt"
	"maps"
	"net/url"
	"strings"
	"testing"

	"assay/eval"
	"assay/store"
)

func TestAJudgeIsImprovedOnOneHalfAndMeasuredOnTheOther(t *testing.T) {
	r := newJudgeRig(t, 60)
	id := r.run("first", laxPrompt, false)
	r.annotate(id, 0, 60)
	tuned, wrong := countRows(60, false)
	held, _ := countRows(60, true)
	page := r.analyst.Get(r.analyst.Get(taskPath(id, "")).Find(`#improve-judges a`).AttrOr("href", ""))
	page.WantText("#tuning", fmt.Sprintf("on %d of %d", tuned-wrong, tuned)).WantText("#held-back-uses", "has not been used")
	page.WantText("#disagreements", fmt.Sprint(wrong, " disagreements"), "People: 0", "Note ", "Judge: 1", "It sounds sure of itself.")

	page = r.press(page.WantText("#price-proposal", "1 call", "costing about"), url.Values{"kind": {"proposal"}})
	page = r.analyst.Get(page.WantText("#proposal", "Be strict.").Find("#proposal a").AttrOr("href", ""))
	if !strings.Contains(r.proposals[0], "Note ") || !strings.Contains(r.proposals[0], "sure of itself") {
		t.Errorf("the model was told only %s", r.proposals[0])
	}
	page.WantText("#price-tuning", fmt.Sprint(tuned, " calls")).WantText("#price-held_back", fmt.Sprint(held, " calls"))
	r.wantNothingHeldBack(page.Body, r.proposals[0])

	page = r.press(page, url.Values{"kind": {"tuning"}})
	page.WantText("#tuning", "clearly more", "to 100%").WantText("#price-tuning", "No calls").WantText("#disagreements", "0 disagreements")
	for range 2 {
		page = r.press(page, url.Values{"kind": {"held_back"}}).WantText("#held-back-uses", "used 1 time.")
	}
	page.WantText("#held-back", "Clearly better", fmt.Sprintf("on %d of %[1]d", held))
	r.wantNothingHeldBack(page.Body)
	if calls := r.provider.Calls(); calls != 60+1+60 {
		t.Errorf("%d calls were made", calls)
	}

	page.Submit("#save-template", url.Values{"name": {"Tone"}}).WantStatus(422).WantText("#save-template", "Choose another name")
	page.Submit("#save-template", url.Values{"name": {"strict"}}).WantText("body", "has been saved")
	measured := fmt.Sprintf("it agreed with people on 100%% of %d held-back labels", held)
	r.analyst.Get("/w/1/templates").WantText("main", measured)
	r.analyst.Get(fmt.Sprint("/w/1/tasks/new?rescore=", id)).WantText(".wizard-library", "judge", measured)
	if rows := r.analyst.Get("/w/1/tasks").Find("tbody tr").Length(); rows != 1 {
		t.Errorf("the list of tasks has %d rows", rows)
	}

	// Another task on the set has the same halves, so it does not start the count again.
	other := r.analyst.Get(taskPath(r.run("second", laxPrompt, true), "/judge"))
	r.press(other, url.Values{"kind": {"held_back"}}).WantText("#held-back-uses", "used 2 times")
}

func TestTheSplitStaysPutAsLabelsAreAdded(t *testing.T) {
	r := newJudgeRig(t, 60)
	id := r.run("first", laxPrompt, false)
	r.annotate(id, 0, 40)
	before := rowsIn(r.analyst.Get(taskPath(id, "/judge")).Text("#disagreements"))
	r.annotate(id, 40, 60)
	page := r.analyst.Get(taskPath(id, "/judge"))
	after := rowsIn(page.Text("#disagreements"))
	maps.DeleteFunc(after, func(row int, _ bool) bool { return row >= 40 })
	if r.wantNothingHeldBack(page.Body); len(before) == 0 || !maps.Equal(before, after) {
		t.Errorf("of the first 40 rows, %v were shown and then %v", before, after)
	}
}

func TestAWorkedExampleIsLeftOutOfTheAgreement(t *testing.T) {
	r := newJudgeRig(t, 60)
	page := r.analyst.Get(taskPath(r.run("first", laxPrompt, true), "/judge"))
	tuned, wrong := countRows(60, false)
	page = r.press(page, url.Values{"example": {page.Find("[name=example]").AttrOr("value", "")}})
	page.WantText("#judge-form textarea", "<worked_example>", "An invented answer").WantText("#disagreements", "In the prompt as an example")
	page.WantText("#price-tuning", fmt.Sprint(tuned-1, " calls"))

	page = r.press(page, url.Values{"kind": {"tuning"}})
	page.WantText("#tuning", fmt.Sprintf("on %d of %d", tuned-wrong, tuned-1), "1 output is left out")
	page = r.press(page, url.Values{"kind": {"proposal"}}).WantText("#proposal", "Be strict.", "<worked_example>")

	row := 0
	for !heldBack(row) {
		row++
	}
	refused := page.Submit("#judge-form", url.Values{"example": {fmt.Sprint(row, 0, 0)}, "prompt": {"Typed. {{output}}"}})
	r.wantNothingHeldBack(refused.WantStatus(422).WantText("main", "of the tuning half", "Typed.").Body)
}

func TestATrysErrorsAreMissesAndAreAskedAgain(t *testing.T) {
	r := newJudgeRig(t, 60)
	page := r.analyst.Get(taskPath(r.run("first", laxPrompt, true), "/judge"))
	tuned, wrong := countRows(60, false)
	try := url.Values{"kind": {"tuning"}, "prompt": {strictPrompt}}
	r.refusing.Store(true)
	page = r.press(page, try).WantText("#try-status", "key", "Press its button again")
	r.refusing.Store(false)

	r.garbling.Store(true)
	page = r.press(page, try).WantText("#tuning", "Neither judge", fmt.Sprint(wrong, " errors, counted as misses"))
	page.WantText("#disagreements", "could not be used").WantText("#price-tuning", fmt.Sprint(wrong, " calls"))
	r.garbling.Store(false)
	calls := r.provider.Calls()
	r.press(page, try).WantText("#tuning", fmt.Sprintf("on %d of %[1]d", tuned))
	if made := r.provider.Calls() - calls; made != wrong {
		t.Errorf("%d errors took %d calls", wrong, made)
	}
}

func TestAPromptThatCannotBeTriedIsRefusedAndKept(t *testing.T) {
	r := newJudgeRig(t, 60)
	page := r.analyst.Get(taskPath(r.run("first", laxPrompt, true), "/judge"))
	for prompt, problem := range map[string]string{
		"Only {{query}}": "must use {{output}}", "{{output}} {{nothing}}": "no variable {{nothing}}", "{{output}} {{human}}": "people's labels",
	} {
		page.Submit("#judge-form", url.Values{"kind": {"held_back"}, "prompt": {prompt}}).WantStatus(422).
			WantText("#prompt-problem", problem).WantText("textarea", prompt).WantText("#held-back-uses", "has not been used")
	}
}

func TestTooFewLabelsLeadToABlindReview(t *testing.T) {
	r := newJudgeRig(t, 100)
	id := r.run("first", laxPrompt, false)
	r.annotate(id, 0, 8)
	page := r.analyst.Get(taskPath(id, "/judge")).WantText("#shortage", "at least 22 more questions", "scored 8 so far", "review of 34 rows")
	page.Submit("#shortage form", nil).WantText("body", "The sample has been drawn")
	r.analyst.Get(taskPath(id, "/judge")).WantText("#shortage", "Go on with the blind review")
}

func TestRowsOfABlindReviewAreWithheldFromTheJudgesPage(t *testing.T) {
	r := newJudgeRig(t, 80)
	id := r.run("first", laxPrompt, true)
	example := r.analyst.Get(taskPath(id, "/judge")).Find("[name=example]").AttrOr("value", "")
	results := must(r.Workspace.TaskResults(t.Context(), id))
	queue := must(results.CreateQueue(t.Context(), "right", 30, 1))
	page := r.press(r.analyst.Get(taskPath(id, "/judge")), url.Values{"kind": {"proposal"}}).WantText("#disagreements", "blind review")
	shown := rowsIn(page.Body + r.proposals[0] + r.analyst.API().Get(fmt.Sprint("/api/v1/tasks/", id, "/judge")).Body)
	for _, row := range queue.Positions {
		if shown[row] {
			t.Errorf("row %d is under review, and was shown", row)
		}
	}
	must(results.CreateQueue(t.Context(), "right", 80, 1))
	page.Submit("#judge-form", url.Values{"example": {example}}).WantStatus(422)
}

func TestAMoreLenientJudgeIsNotClearlyBetter(t *testing.T) {
	r := newJudgeRig(t, 60)
	compare := func(before int64, spec eval.Spec) string {
		after := must(r.Jobs.Start(t.Context(), r.Workspace, store.Submission{SourceID: before, Spec: spec}))
		must(r.Jobs.Wait(t.Context(), r.Workspace, after))
		return r.analyst.Get(fmt.Sprintf("/w/1/compare?before=%d&after=%d", before, after)).Text("main")
	}
	for page, want := range map[string]string{
		compare(r.run("strict", strictPrompt, true), r.spec("lax", laxPrompt, false)):          "clearly less. On 60 labelled outputs, agreement went from 100% to 50%",
		compare(r.run("unlabelled", strictPrompt, false), r.spec("lax too", laxPrompt, false)): "The means of right cannot be compared",
	} {
		if page = strings.NewReplacer("\u2068", "", "\u2069", "").Replace(page); !strings.Contains(page, want) || strings.Contains(strings.ToLower(page), "clearly better") {
			t.Errorf("want %q in %s", want, page)
		}
	}
}

func TestAReportLeavesItsJudgesWorkedExamplesOutOfAgreement(t *testing.T) {
	r := newJudgeRig(t, 60)
	page := r.analyst.Get(taskPath(r.run("first", laxPrompt, true), "/judge"))
	page = r.press(page, url.Values{"example": {page.Find("[name=example]").AttrOr("value", "")}})
	id := r.run("taught", page.Form("#judge-form").Get("prompt"), true)
	page = r.analyst.Get(taskPath(id, "")).WantText("#agreement", "of 59 rows", "29 disagreements")
	followCounts(t, r.analyst, page.WantText("main", "worked examples", "1 of 60"), "#rows-count")
}
