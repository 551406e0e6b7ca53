package web_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

// TestOtherPagesPassTheAudit visits the pages that no journey passes through.
func TestOtherPagesPassTheAudit(t *testing.T) {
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

func TestReloadKeepsInputButNoSecret(t *testing.T) {
	b := webtest.New(t).As(store.Admin).Browser()
	b.Open("/w/1/applications/new?kind=http")
	b.Choose("#preset", "RAGFlow")
	b.Fill("#name", "Typed")
	b.Fill("#body", "{}")
	b.Fill("#key", "a-secret-key")
	b.Wait(`(window.stale = true, location.reload(), true)`)
	b.Wait(`!window.stale && document.querySelector("#name").value === "Typed"`)
	b.WaitFor("#chat")
	stored := webtest.Eval[string](b, "JSON.stringify(sessionStorage)")
	if body := b.Value("#body"); body != "{}" || strings.Contains(stored, "a-secret-key") {
		t.Errorf("the body is %q, and the browser has stored %s", body, stored)
	}
	b.Press("A prompt on a model")
	b.WaitFor("#system")
	b.Press("Your own service (HTTP)")
	b.WaitFor("#preset")
	if name := b.Value("#name"); name != "" {
		t.Errorf("a new form starts with the name %q", name)
	}
}

func TestReportFillsInWhileItsTaskRuns(t *testing.T) {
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
	b.WaitText("#contents", "Distributions")
	b.Wait(`document.querySelectorAll("#configuration time").length === 2`)
}
