package main

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/llm/llmtest"
	"assay/jobs"
	"assay/store"
	"assay/web/webtest"
)

func (f folder) backup(status int, data, file string) string {
	f.Helper()
	var output strings.Builder
	if got := execute(f.Context(), []string{"backup", "--data", data, f.path(file)}, &output, &output); got != status {
		f.Fatalf("exit status %d, want %d\n%s", got, status, &output)
	}
	return output.String()
}

func TestBackupTakenMidTaskRestoresAndFinishes(t *testing.T) {
	const rows = 100
	midway, taken, reach := make(chan struct{}), make(chan struct{}), sync.Once{}
	provider := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if call.Number > rows/2 {
			reach.Do(func() { close(midway) })
			<-taken
		}
		if call.Header.Get("Authorization") != "Bearer key-of-bot" || !strings.Contains(call.System, "its answer") {
			return llmtest.Response{Text: "The key or the knowledge base was lost."}
		}
		return answer(call)
	})
	site, f, ctx := webtest.New(t), newFolder(t), t.Context()
	w := site.Workspace
	equip(t, w, provider)
	f.task(provider, rows, "")
	site.ImportSet(t, w, "faq", string(must(os.ReadFile(f.path("faq.csv")))))
	base := must(w.SaveKnowledgeBase(ctx, eval.KnowledgeBase{Name: "manual"}))
	must(w.SaveDocument(ctx, base, 0, knowledge.Document{Name: "a.md", Text: "Each question has its answer."}))
	id := must(site.Jobs.Start(ctx, w, store.Submission{Spec: eval.Spec{
		Name: "refunds", Sets: []string{"faq"},
		App:     eval.App{Model: "bot", System: "{{passages}}", Knowledge: &eval.Knowledge{Name: "manual"}},
		Scorers: []eval.Scorer{{Name: "same", Kind: "rule", Rules: []eval.Rule{{Op: "equals", Value: "{{Best Answer}}"}}}},
	}}))
	<-midway
	f.write("restored/"+store.KeyFileName, string(must(os.ReadFile(filepath.Join(site.DB.Dir(), store.KeyFileName)))))
	f.backup(0, site.DB.Dir(), "restored/"+store.FileName)
	close(taken)
	original := must(site.Jobs.Wait(ctx, w, id))

	db := must(store.Open(ctx, f.path("restored")))
	defer db.Close()
	w = db.In(w.ID)
	kept := must(w.Task(ctx, id)).Progress.Done
	scheduler := must(jobs.New(db, slog.New(slog.DiscardHandler)))
	defer scheduler.Close()
	scheduler.Serve()
	restored := must(scheduler.Wait(ctx, w, id))
	outcome := func(task eval.Task) string { return fmt.Sprint(task.Status, task.Progress, *task.Headline) }
	if outcome(restored) != outcome(original) || *restored.Headline != 0.9 {
		t.Errorf("the restored task ended as %s, the original as %s", outcome(restored), outcome(original))
	}
	if kept == 0 || kept == rows || provider.Calls() != 2*rows-kept {
		t.Errorf("with %d outputs in the backup, there were %d calls", kept, provider.Calls())
	}
}

func TestFailedBackupChangesNothing(t *testing.T) {
	site, f := webtest.New(t), newFolder(t)
	f.write("monday.db", "precious")
	f.write("broken/"+store.FileName, strings.Repeat("not a database", 100))
	for want, output := range map[string]string{
		"never overwrites":     f.backup(exitBadInput, site.DB.Dir(), "monday.db"),
		"There is no database": f.backup(exitBadInput, f.path("mistyped"), "tuesday.db"),
		"There is no folder":   f.backup(exitBadInput, site.DB.Dir(), "nowhere/tuesday.db"),
		"not a database":       f.backup(exitIncomplete, f.path("broken"), "tuesday.db"),
	} {
		if !strings.Contains(output, want) {
			t.Errorf("want %q in %s", want, output)
		}
	}
	if left := must(os.ReadDir(f.dir)); len(left) != 2 || string(must(os.ReadFile(f.path("monday.db")))) != "precious" {
		t.Errorf("the folder holds %v", left)
	}
}
