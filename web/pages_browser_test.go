package web_test

import (
	"fmt"
	"sync"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

// TestOtherPagesPassTheAudit visits the pages that no journey passes through.
func TestOtherPagesPassTheAudit(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	base := must(s.Workspace.SaveKnowledgeBase(t.Context(), eval.KnowledgeBase{Name: "Help"}))
	admin := s.As(store.Admin)
	b := admin.Browser()
	for name, path := range map[string]string{
		"templates":      "/w/1/templates",
		"compare-empty":  "/w/1/compare",
		"knowledge-form": "/w/1/knowledge/new",
		"document-form":  fmt.Sprintf("/w/1/knowledge/%d/documents/new", base),
		"reset":          shownLink(t, s.Site, admin.Post(memberPath(s.analyst, "reset"), nil)),
		"not-found":      "/w/1/tasks/99",
	} {
		b.Open(path)
		b.Audit(name)
	}
}

func TestListsFitAPhone(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	must(s.Workspace.SaveKnowledgeBase(t.Context(), eval.KnowledgeBase{Name: "Help", EmbeddingModel: "small"}))
	admin := s.As(store.Admin)
	admin.Token()
	b := admin.Browser()
	b.Resize(390, 844)
	for _, list := range []string{"sets", "models", "applications", "knowledge", "people", "tokens"} {
		b.Open("/w/1/" + list)
		b.WaitFor("tbody tr")
		excess := webtest.Eval[int](b, `((e) => e.scrollWidth - e.clientWidth)(document.querySelector(".table-frame"))`)
		if excess > 0 {
			t.Errorf("the list of %s scrolls sideways by %d pixels", list, excess)
		}
	}
}

func TestReportFillsInWhileItsTaskRuns(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	r.analyst.Get(taskPath(r.capped("capped"), "")).WantText("#report", "This report is partial", "Partial result")

	b := r.analyst.Browser()
	r.gate.Lock()
	release := sync.OnceFunc(r.gate.Unlock)
	defer release()
	b.Open(taskPath(must(r.Jobs.Start(t.Context(), r.Workspace, store.Submission{Spec: r.spec("live")})), ""))
	b.WaitText("#report", "No results yet")
	b.Audit("report-empty")
	release()
	b.WaitText("#verdict", "10 of 10 rows scored")
	b.WaitText("#metrics", "passed")
	b.Wait(`document.querySelectorAll("#configuration time").length === 2`)
}
