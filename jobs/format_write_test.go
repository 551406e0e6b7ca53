package jobs_test

import (
	"archive/zip"
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/llm/llmtest"
	"assay/eval/text"
	"assay/jobs/themes"
	"assay/jobs/writing"
	"assay/store"
	"assay/store/storetest"
)

var writeFormat = flag.String("write-format", "", "keep today's format as this new archive in testdata/formats")

// The fixture of a release is only as good as its coverage, so a new table must be filled here.
func TestFixtureHasEveryKindOfRecord(t *testing.T) {
	r := newRig(t, 2)
	admin := r.addPeople()
	r.addApplications()
	r.addReviews(r.addTasks(), admin)
	r.addJudgeTry()
	r.addThemesAndLink(admin)
	r.addWriting()
	r.addSchedule()
	r.s.Close()

	db := r.sql()
	var tables string
	r.ok(db.QueryRow(`SELECT group_concat(name) FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'`).Scan(&tables))
	for table := range strings.SplitSeq(tables, ",") {
		var filled bool
		if r.ok(db.QueryRow(`SELECT count(*) > 0 FROM ` + table).Scan(&filled)); !filled {
			t.Errorf("the table %s is empty", table)
		}
	}
	if *writeFormat != "" && !t.Failed() {
		r.archive(filepath.Join("testdata", "formats", *writeFormat))
	}
}

func (r *rig) addPeople() (adminID int64) {
	ctx, password := r.Context(), must(store.HashPassword(formatPassword))
	adminID = must(r.db.CreateFirstUser(ctx, "admin", password)).ID
	must(r.w.CreateUser(ctx, "annotator", password, store.Annotator))
	must(r.db.CreateWorkspace(ctx, "Second", adminID))
	must(r.db.StartSignIn(ctx, "admin", password))
	must(r.w.CreateToken(ctx, adminID, "pipeline"))
	must(r.w.Invite(ctx, adminID, store.Analyst, "for an analyst"))
	r.addSingleSignOn()
	return adminID
}

// addSingleSignOn admits two viewers by their domain, and removes the second.
func (r *rig) addSingleSignOn() {
	ctx := r.Context()
	r.ok(r.w.SaveAdmission(ctx, store.Admission{Kind: store.ByDomain, Value: "example.com", Role: store.Viewer}))
	admit := func(name string) int64 {
		return must(r.db.CreateAdmittedUser(ctx, name, store.Identity{
			Issuer: "https://id.example.com", Subject: name, Label: name + "@example.com", VerifiedDomain: "example.com",
		})).ID
	}
	must(r.db.IssueSignInLink(ctx, admit("viewer")))
	r.ok(r.w.RemoveMember(ctx, admit("removed")))
}

func (r *rig) addApplications() {
	ctx := r.Context()
	must(r.w.SaveModel(ctx, r.provider.Model("embedder"), nil))
	base := must(r.w.SaveKnowledgeBase(ctx, eval.KnowledgeBase{Name: "help", EmbeddingModel: "embedder"}))
	must(r.w.SaveDocument(ctx, base, 0, knowledge.Document{Name: "refunds.md", Text: "Any question about refunds takes five days."}))
	must(r.w.SaveDocument(ctx, base, 0, knowledge.Document{Name: "退款.md", Text: "退款需要五天。"}))
	must(r.w.SaveApplication(ctx, eval.App{
		Name: "help bot", Kind: eval.AppPrompt, Model: "bot", System: "{{passages}}", Prompt: "{{query}}",
		Knowledge: &eval.Knowledge{Name: "help", TopK: 2},
	}, nil))
	must(r.w.SaveApplication(ctx,
		eval.App{Name: "service", Kind: eval.AppHTTP, HTTP: eval.HTTP{URL: r.provider.URL, Preset: "dify"}},
		&eval.Secrets{Key: "key-of-service", Headers: map[string]eval.Secret{"X-Team": "header-of-service"}}))
	must(r.w.CreateJudgeTemplate(ctx, eval.JudgeTemplate{Name: "polite", Title: text.Verbatim("Polite"), Prompt: "Is {{output}} polite?"}))
}

// addTasks leaves a task in each state that lasts, and returns the richest.
func (r *rig) addTasks() (compared int64) {
	named := func(name string, rows int, yaml string) store.Submission {
		sub := r.submission(rows, yaml)
		sub.Spec.Name = name
		return sub
	}
	r.answer(func(call llmtest.Call) llmtest.Response {
		if call.Model == "judge" {
			return llmtest.Response{Text: `{"reason": "Fine.", "score": 1, "winner": "A", "refusal": false, "useful_passages": [1],
				"sentences": [{"n": 1, "evidence": [1], "check": "c", "verdict": "supported"}], "contradicts_reference": false,
				"facts": [{"n": 1, "evidence": [1], "in_answer": false}]}`}
		}
		if call.User == "Question 4.!" {
			return llmtest.Response{}
		}
		return honest(call)
	})
	compared = must(r.s.Start(r.Context(), r.w, named("compared", 5, strings.Replace(judged, "model: bot", "name: help bot", 1)+`
  - {kind: rag, model: judge}
compare: {variants: [{name: loud, app: {prompt: "{{query}}!"}}], judge: {model: judge}}`)))
	r.end(compared, eval.Succeeded, 1)

	r.answer(func(llmtest.Call) llmtest.Response { return llmtest.Response{Status: 401} })
	failed := r.end(must(r.s.Start(r.Context(), r.w, named("failed", 5, outputsOnly))), eval.Failed, 0)
	r.ok(must(r.w.Results(r.Context(), failed)).Save(store.Change{HeldReply: []byte("{}")}))
	r.ok(must(r.w.Results(r.Context(), failed)).SaveOffers(eval.FromReused, 0, map[int][]eval.Offer{0: {{Variants: []int{0}}}}))
	rescore := named("scored again", 0, outputsOnly)
	rescore.SourceID = compared
	r.end(must(r.s.Start(r.Context(), r.w, rescore)), eval.Succeeded, 1)
	must(r.w.SaveDraft(r.Context(), named("draft", 5, judged+"cap: {tokens: 100}")))

	// Queued behind the scheduler's back and needing no model, so that a later release can finish it.
	r.s.Close()
	sub := named("suspended", 9, "app: {kind: recorded, column: query}\nsample: 4\nseed: 7")
	r.ok(r.w.SuspendTask(r.Context(), must(r.w.StartTask(r.Context(), sub, must(r.s.Runner.Freeze(r.Context(), r.w, sub))))))
	r.restart()
	return compared
}

func (r *rig) addReviews(taskID, userID int64) {
	ctx := r.Context()
	r.ok(r.w.SetGuidelines(ctx, taskID, "Be strict."))
	results := must(r.w.TaskResults(ctx, taskID))
	for _, a := range []eval.Annotation{
		{Rating: eval.Good},
		{Rating: eval.Bad, Scores: map[string]float64{"correct": 0}, Tags: []string{"tone"}, Note: "Curt.", Correction: "Better."},
		{Variant: eval.WholeRow, Best: new(1)},
	} {
		a.UserID = userID
		must(results.Annotate(ctx, a))
	}
	queue := must(results.CreateQueue(ctx, "correct", 3, 2))
	turn := must(results.Turn(ctx, queue, userID, must(results.NextTurn(ctx, queue, userID))))
	// The row and its slots are drawn at random, and one row lacks an output.
	slot := slices.IndexFunc(turn.Slots, func(variant int) bool { return variant != store.NoOutput })
	must(results.EditBlind(ctx, turn, slot, eval.Edit{Field: eval.FieldScore + "correct", Value: "1"}))
	must(results.RowKeys(ctx))
	must(results.Pairing(ctx, results.Task(), eval.PairedColumns{}))
	must(results.Clusters(ctx, results.Task().Frozen.Columns))
	r.ok(results.SealBlindScores(ctx, userID))
	r.ok(results.Reveal(ctx, userID))
	must(r.s.Exports.Wait(ctx, r.w, must(r.s.Exports.Request(ctx, r.w, taskID, userID, eval.CSV))))
}

func (r *rig) addThemesAndLink(userID int64) {
	id := r.failingTask(llmtest.FailuresCSV(8))
	r.startThemes(id, themes.Request{})
	r.endedThemes(id)
	_, _, err := must(r.w.TaskResults(r.Context(), id)).CreateReportLink(r.Context(), userID, store.LinkTerms{Days: store.MaxLinkDays})
	r.ok(err)
}

// addWriting reads one file into a new knowledge base, has another left out, and writes questions from the first.
func (r *rig) addWriting() {
	ctx, upload := r.Context(), must(r.s.NewDocumentUpload())
	defer upload.Close()
	base := must(r.w.SaveKnowledgeBase(ctx, eval.KnowledgeBase{Name: "lockers"}))
	r.ok(upload.Add("north.md", strings.NewReader(llmtest.Lockers(0, 20))))
	r.ok(upload.Add("damaged.docx", strings.NewReader("not a Word file")))
	r.ok(upload.Queue(ctx, r.w, base, 0, false))
	storetest.AwaitJobs(r, r.db, store.ReadingJob)

	r.answer(llmtest.WriteQuestion)
	prepared := must(writing.Prepare(ctx, r.w, must(r.w.KnowledgeBase(ctx, base)), eval.WritingRequest{Model: "bot", Count: 2}, nil))
	r.endWriting(must(r.s.StartWriting(ctx, r.w, prepared)), eval.Succeeded, 2)
}

// addSchedule leaves a paused schedule with one run, whose alert is still to be delivered.
func (r *rig) addSchedule() {
	r.answer(honest)
	absent := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer absent.Close()
	hook := must(r.s.SaveWebhook(r.Context(), r.w, eval.Webhook{Name: "team", Kind: "slack"}, eval.WebhookAccess{URL: eval.Secret(absent.URL)}))
	settings := notDueSoon()
	settings.Paused, settings.Always, settings.Webhooks = true, true, []int64{hook}
	r.runNow(r.scheduled(sameAsReference, settings).ID, eval.RunPassed, "")
}

func (r *rig) archive(path string) {
	dir := r.TempDir()
	r.ok(store.Backup(r.Context(), r.db.Dir(), filepath.Join(dir, store.FileName)))
	key := must(os.ReadFile(filepath.Join(r.db.Dir(), store.KeyFileName)))
	r.ok(os.WriteFile(filepath.Join(dir, store.KeyFileName), key, 0o600))
	r.ok(os.WriteFile(filepath.Join(dir, formatRecords), r.records(), 0o600))
	file := must(os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644))
	files := zip.NewWriter(file)
	r.ok(files.AddFS(os.DirFS(dir)))
	r.ok(files.Close())
	r.ok(file.Close())
}
