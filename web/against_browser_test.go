package web_test

import (
	"fmt"
	"testing"
)

func TestAgainstInBrowser(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	first, second := s.secondRun()
	b := s.analyst.Browser()
	b.Open(reportPath(second))
	b.Audit("against")
	b.Click("#since a[href*=edited]")
	b.WaitText("#changes", "1 row was edited.")
	b.Audit("against-edited")
	b.Open(fmt.Sprint("/w/1/applications/", first.Frozen.Variants[0].App.ID))
	b.WaitText("#trend", "Metrics across tasks")
	b.Audit("against-trend")
}
