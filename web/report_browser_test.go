package web_test

import (
	"fmt"
	"testing"
)

func TestReportInBrowser(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	rich, plain := s.richTask(), s.run(plainSpec("تقرير الإجابات", "big"))
	b := s.analyst.Browser()
	b.Open(reportPath(rich))
	b.Audit("report-rich")
	b.Click("#distributions > summary")
	b.WaitText("#distributions .card", "Helpful")
	b.Click("#distributions .report-help summary")
	b.WaitText("#distributions", "How many rows got each score")
	b.Open(reportPath(rich) + "#errors")
	b.WaitText("#errors", "Rows with any error")

	b.Open(reportPath(plain))
	b.Click("#breakdown > summary")
	b.Choose("#column", "topic & area")
	b.WaitText("#breakdown table", "Shipping")
	b.Audit("report-plain")

	b.Open(fmt.Sprintf("/w/1/compare?after=%d", plain.ID))
	b.WaitText("#verdict", "is better than Refund answers (baseline)")
	b.Audit("compare")
}

func TestTrendInBrowser(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	b := s.analyst.Browser()
	b.Open(s.trendPath())
	b.Press("Figures and comparisons")
	b.WaitText("#trend", "Compare with #1")
	b.Audit("trend")
}
