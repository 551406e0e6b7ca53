package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/eval"
)

func TestRunAgainStartsOnlyWhatItPriced(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	saved := eval.App{Name: "bot", Kind: eval.AppPrompt, Model: "bot", Prompt: "{{query}}"}
	saved.ID = must(r.Workspace.SaveApplication(t.Context(), saved, nil))
	spec := r.spec("weekly")
	spec.App = eval.App{Name: "bot"}
	id := r.run(spec)
	page := r.analyst.Get(taskPath(id, "/again")).WantText("#again-form",
		"are the same", "Only what changed: 0 calls", "No cost.", "Everything: 10 calls", "Cost: about 1.00.")

	saved.Prompt = "Briefly: {{query}}"
	must(r.Workspace.SaveApplication(t.Context(), saved, nil))
	page = page.Submit("#again-form", url.Values{"reuse": {"true"}}).WantStatus(http.StatusUnprocessableEntity)
	page.WantText("#again-form", "have changed since the calls were counted", "Briefly", "Only what changed: 10 calls")
	page.Submit("#again-form", nil).WantText("h1", "weekly (2)")
	if task := r.rest(id + 1); task.Usage.Calls != 10 || task.Frozen.Reuses != nil {
		t.Errorf("the task made %d calls, and reuses %v", task.Usage.Calls, task.Frozen.Reuses)
	}

	if err := r.Workspace.DeleteApplication(t.Context(), saved.ID); err != nil {
		t.Fatal(err)
	}
	r.analyst.Get(taskPath(id, "/again")).WantText("#again-form", "There is no application named “bot”", "Copy the task")
	r.analyst.Get(taskPath(r.capped("cut short"), "/again")).WantStatus(http.StatusConflict)
}

func TestTheWizardCountsNoCallForAnUnchangedJudge(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	spec := r.spec("judged")
	spec.Scorers = append(spec.Scorers, eval.Scorer{Name: "fine", Kind: eval.ScorerJudge, Model: "bot", Prompt: "Is {{output}} fine?"})
	page := r.analyst.Get(fmt.Sprint("/w/1/tasks/new?rescore=", r.run(spec)))
	if page.WantText("#summary", "unchanged scorers keep their verdicts"); strings.Contains(page.Text("#summary"), "to judges") {
		t.Errorf("the summary is %q", page.Text("#summary"))
	}
}

func TestGrowingASampleInBrowser(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	spec := r.spec("weekly")
	spec.Sample = 4
	id := r.run(spec)
	b := r.analyst.Browser()
	b.Open(taskPath(id, ""))
	b.Press("Run again")
	b.WaitText("#again", "Only what changed: 0 calls")
	b.Click("#again [aria-label=Close]")
	b.WaitGone("#again")
	b.Press("Run again")
	b.Fill("#again #rows", "2")
	b.WaitText("#again", "A sample can only grow")
	b.Fill("#again #rows", "7")
	b.WaitText("#again", "3 rows added")
	b.Audit("run-again")
	b.Press("Only what changed: 3 calls")
	b.WaitText("h1", "weekly (2)")
	r.rest(id + 1)
	b.Open(taskPath(id+1, ""))
	b.WaitText("#report", "Reused from the task “weekly”, which paid for them: 4 of 7 outputs, and 4 verdicts.")
	b.Screenshots("report-reused")

	b.Press("Run again")
	b.Fill("#again #rows", "9")
	b.WaitText("#again", "2 rows added")
	b.Keys("\r")
	b.WaitGone("#again")
	b.WaitText("#again-form", "Everything: 9 calls") // Enter has started nothing
}
