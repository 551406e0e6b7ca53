package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"runtime"
	"strings"
	"testing"
	"time"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/store/storetest"
	"assay/web/webtest"
)

// wantErased waits, on the scheduler's own purging, until no file in the data directory holds a text.
func wantErased(t *testing.T, site *webtest.Site, text string, maxBytes int) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; runtime.Gosched() {
		names, size := storetest.FilesHolding(t, site.DB.Dir(), text)
		if names == nil && size <= maxBytes {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the directory takes %d bytes, and “%s” is in %q", size, text, names)
		}
	}
}

func TestWhatIsDeletedLeavesTheDataDirectory(t *testing.T) {
	t.Parallel()
	const mark = "zanzibar"
	for name, deletions := range map[string][]string{
		"one by one": {
			"/tasks/1/delete", "/sets/1/delete", "/applications/1/delete", "/knowledge/1/documents/1/delete", "/models/1/delete",
		},
		"with the workspace": {"/delete"},
	} {
		t.Run(name, func(t *testing.T) {
			site, ctx := webtest.New(t), t.Context()
			admin, w := site.As(store.Admin), site.Workspace
			must(site.DB.CreateWorkspace(ctx, "Other", admin.User.ID))
			_, newSize := storetest.FilesHolding(t, site.DB.Dir(), mark)
			model := llmtest.New(t, func(call llmtest.Call) llmtest.Response { return llmtest.Response{Text: call.User} }).Model(mark)
			must(w.SaveModel(ctx, model, nil))
			base := must(w.SaveKnowledgeBase(ctx, eval.KnowledgeBase{Name: "Help"}))
			must(w.SaveDocument(ctx, base, 0, knowledge.Document{Name: mark, Text: strings.Repeat("Tea from "+mark+".\n\n", 500)}))
			must(w.SaveApplication(ctx, eval.App{
				Name: mark, Kind: eval.AppPrompt, Model: mark, Prompt: "{{query}} {{passages}}", Knowledge: &eval.Knowledge{Name: "Help"},
			}, nil))
			csv := "question\n"
			for i := range 40 {
				csv += fmt.Sprintln(i, strings.Repeat(mark+" ", 4000))
			}
			site.ImportSet(t, w, mark, csv)
			task := site.RunTask(t, w, eval.Spec{Name: mark, Sets: []string{mark}, App: eval.App{Name: mark}})
			must(site.Jobs.Exports.Wait(ctx, w, must(site.Jobs.Exports.Request(ctx, w, task.ID, admin.User.ID, eval.CSV))))
			admin.Get("/w/1/tasks/1/rows?q=" + mark).WantStatus(http.StatusOK)
			if name == "with the workspace" {
				must(site.Jobs.Imports.Stage(w, "waiting.csv", strings.NewReader(csv)))
			}
			if names, size := storetest.FilesHolding(t, site.DB.Dir(), mark); len(names) < 2 || size < newSize+2<<20 {
				t.Fatalf("before the deletion, %d bytes hold the text in %q", size, names)
			}
			for _, path := range deletions {
				admin.Post("/w/1"+path, url.Values{"confirm": {"Default"}}).WantStatus(http.StatusOK)
			}
			wantErased(t, site, mark, newSize+1<<18)
		})
	}
}
