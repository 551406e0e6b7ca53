package report

import (
	"strings"
	"testing"

	"assay/eval"
	"assay/jobs"
)

func TestEmptyReportSaysWhatTheTaskIsDoing(t *testing.T) {
	for want, state := range map[string]jobs.State{
		"starts by itself": {Task: eval.Task{Status: eval.Queued}, QueuePosition: 2},
		"fills in":         {Task: eval.Task{Status: eval.Running}},
		"calls in flight":  {Task: eval.Task{Status: eval.Suspended}, Suspending: true},
		"stopped before":   {Task: eval.Task{Status: eval.Suspended}},
	} {
		if text := noResultsText(TaskReport{State: state}).String(); !strings.Contains(text, want) {
			t.Errorf("the report says %q, want %q", text, want)
		}
	}
}
