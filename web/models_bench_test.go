package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

// BenchmarkModelList lists 50 models, which 1,000 drafts use.
func BenchmarkModelList(b *testing.B) {
	site := webtest.New(b)
	for i := range 1000 {
		model := eval.Model{Name: fmt.Sprint("model ", i%50), BaseURL: "http://127.0.0.1:1/v1"}
		if i < 50 {
			must(site.Workspace.SaveModel(b.Context(), model, nil))
		}
		must(site.Workspace.SaveDraft(b.Context(), store.Submission{Spec: eval.Spec{
			Name: fmt.Sprint("draft ", i), Scorers: []eval.Scorer{{Model: model.Name, Prompt: strings.Repeat("Judge it. ", 100)}},
		}}))
	}
	admin := site.As(store.Admin)
	for b.Loop() {
		admin.Get("/w/1/models").WantStatus(http.StatusOK)
	}
}
