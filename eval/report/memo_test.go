package report

import (
	"testing"

	"assay/eval"
	"assay/eval/internal/fixture"
)

func TestAMemoGivesWhatAFreshSummaryWould(t *testing.T) {
	x, memo := fixture.Compared(fixture.Repeated(20, 1, 20, 0), fixture.Repeated(30, 0, 10, 1)), &Memo{}
	reload := func() {
		x.Cached = nil
		x.Cached, _ = x.Measures(t.Context())
	}
	said := map[*Summary]string{}
	for _, step := range []struct {
		name   string
		change func()
	}{
		{"first", reload},
		{"an annotation", func() { rate(x, 0, 1, 0, 0) }},
		{"a pass mark", func() {
			changed := *x.Task.Frozen
			changed.Metrics = append([]eval.Metric(nil), changed.Metrics...)
			changed.Metrics[0].Pass, x.Task.Frozen = new(1.0), &changed
		}},
		{"new results", func() {
			x.Rows[0].Results[0] = x.Rows[39].Results[0]
			reload()
		}},
	} {
		step.change()
		got, err := memo.Summarize(t.Context(), x.Task, x)
		if said[got] = eval.JSONText(got); err != nil || said[got] != eval.JSONText(summarize(t, x)) {
			t.Errorf("after %s: %s, %v", step.name, said[got], err)
		}
	}
	for summary, before := range said {
		if eval.JSONText(summary) != before {
			t.Error("a later summary changed an earlier one")
		}
	}
}
