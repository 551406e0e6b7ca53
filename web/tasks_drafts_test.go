package web_test

import (
	"fmt"
	"net/http"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

func TestADraftIsNotFoundByAnnotators(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	id := must(site.Workspace.SaveDraft(t.Context(), store.Submission{Spec: eval.Spec{Name: "Next year's plan"}}))
	annotator, analyst := site.As(store.Annotator), site.As(store.Analyst)
	for _, page := range []string{"header", "rows", "reviews"} {
		path := fmt.Sprintf("/w/1/tasks/%d/%s", id, page)
		analyst.Get(path).WantText("h1", "Next year's plan")
		annotator.Get(path).WantStatus(http.StatusNotFound)
	}
}
