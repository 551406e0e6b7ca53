package web_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"

	"assay/eval"
	"assay/store"
)

func TestCopiedRowsCountOnceInTheReportAndTheTrend(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	table := "id,query,reference\n"
	for i := range 200 {
		table += fmt.Sprintf("%d,Question %d?,%s\n", i, i%10, []string{"ok", "never"}[i%10/7])
	}
	s.ImportSet(t, s.Workspace, "copies", table)
	app := eval.App{Name: "bot", Kind: eval.AppPrompt, Model: "big", Prompt: "{{query}}"}
	id := must(s.Workspace.SaveApplication(t.Context(), app, nil))
	spec := plainSpec("copies", "")
	spec.Sets, spec.App = []string{"copies"}, eval.App{Name: "bot"}
	spec.Scorers[0].Rules = []eval.Rule{{Op: "contains", Value: "{{reference}}", Not: true}}
	task := s.run(spec)
	s.analyst.Get(reportPath(task)).WantText("#verdict", "68 to 100%", "the intervals count 10 independent rows, not 200")

	// This is how the means of an earlier version stand after an upgrade.
	raw := must(sql.Open("sqlite", filepath.Join(s.DB.Dir(), store.FileName)+"?_busy_timeout=5000"))
	defer raw.Close()
	must(raw.ExecContext(t.Context(), `UPDATE tasks SET means = json_set(means, '$[0].low', 0.98), means_outdated = 1`))
	s.analyst.HTMX().Get(fmt.Sprintf("/w/1/applications/%d/trend", id)).WantText("#trend", "68 to 100%")
	if low := *must(s.Workspace.Trend(t.Context(), id, 1))[0].Means[0].Low; low > 0.7 {
		t.Errorf("the stored interval starts at %v", low)
	}
}

// unclearSample compares two prompts for one model on a sample, and asks each row three times.
func (s reportSite) unclearSample() eval.Task {
	spec := plainSpec("sampled", "small")
	spec.Sample, spec.Repeats = 20, new(3)
	spec.Compare.Variants = []eval.Variant{{Name: "brief", App: eval.App{Prompt: "Briefly: {{query}}"}}}
	return s.run(spec)
}

func TestNoClearDifferenceOffersTheRowsThatAreLeft(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	path := reportPath(s.unclearSample())
	page := s.analyst.Get(path).WantText("#verdict", "No clear difference", "could still be hiding", "asked 3 times")
	page.WantText("#more-rows", "Run 50 more rows", "may still be too few").WantText("#repeats", "Passed every time")
	s.analyst.Get(page.Find("#more-rows a").AttrOr("href", "")).WantText("main", "70")
	followCounts(t, s.analyst, page, "#rows-count")
	if s.As(store.Annotator).Get(path).Find("#more-rows").Length() > 0 {
		t.Error("someone who cannot start a task is offered more rows")
	}
}
