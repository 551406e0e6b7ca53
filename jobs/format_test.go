package jobs_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"assay/eval"
	"assay/jobs"
	"assay/store"
)

// Each archive in testdata/formats is a data directory as one release wrote it, with what that release read from it.
// They are never rewritten: every later release must read the same from them.
const (
	formatRecords  = "records.json"
	formatPassword = "the password of every account"
)

func TestReleasedFormatsOpenWhole(t *testing.T) {
	archives := must(filepath.Glob("testdata/formats/*.zip"))
	if len(archives) == 0 {
		t.Fatal("there is no format to open")
	}
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			r, files := &rig{T: t}, must(zip.OpenReader(archive))
			defer files.Close()
			dir := t.TempDir()
			r.ok(os.CopyFS(dir, files))
			r.db = must(store.Open(t.Context(), dir))
			defer r.db.Close()
			r.w = r.db.In(store.DefaultWorkspaceID)

			var then, now any
			r.ok(json.Unmarshal(must(os.ReadFile(filepath.Join(dir, formatRecords))), &then))
			r.ok(json.Unmarshal(r.records(), &now))
			wantKept(t, "", then, now)
			r.wantSubjects()
			must(r.db.SignIn(t.Context(), "admin", formatPassword))

			r.s = must(jobs.New(r.db, slog.New(slog.DiscardHandler)))
			defer r.s.Close()
			suspended := must(r.w.TaskNamed(t.Context(), "suspended")).ID
			r.ok(r.s.Resume(t.Context(), r.w, suspended, nil))
			r.end(suspended, eval.Succeeded, 0)
		})
	}
}

// wantSubjects checks that each annotation, scores and all, follows into a new task with the same outputs.
func (r *rig) wantSubjects() {
	ctx := r.Context()
	tasks, _, err := r.w.Tasks(ctx, store.TaskFilter{Started: true})
	for _, task := range must(tasks, err) {
		results := must(r.w.TaskResults(ctx, task.ID))
		own := madeHere(results.Annotations(ctx))
		if len(own) == 0 {
			continue
		}
		submission := store.Submission{Spec: eval.Spec{Name: "same outputs"}}
		same := must(r.w.TaskResults(ctx, must(r.w.StartTask(ctx, submission, results.Task().Frozen))))
		for line, err := range results.Lines(ctx) {
			for variant, result := range must(line, err).Results {
				r.ok(same.Save(store.Change{Position: line.Row.Position, Variant: variant, Result: result, NewOutput: true}))
			}
		}
		found := must(same.Annotations(ctx))
		for _, a := range own {
			if !slices.ContainsFunc(found, func(b eval.Annotation) bool {
				// Its author may have said the same again in a third task.
				b.ID, b.CreatedAt, b.From = a.ID, a.CreatedAt, a.From
				return reflect.DeepEqual(a, b)
			}) {
				r.Errorf("%+v is not among %+v", a, found)
			}
		}
		r.ok(r.w.DeleteTask(ctx, same.Task().ID))
	}
}

// madeHere leaves out the annotations from other tasks, which the archives do not list.
func madeHere(annotations []eval.Annotation, err error) (own []eval.Annotation) {
	for _, a := range must(annotations, err) {
		if !a.Followed() {
			own = append(own, a)
		}
	}
	return own
}

// wantKept checks that now holds everything that then held. It may have gained fields.
func wantKept(t *testing.T, path string, then, now any) {
	switch then := then.(type) {
	case map[string]any:
		now, _ := now.(map[string]any)
		for key, value := range then {
			wantKept(t, path+"."+key, value, now[key])
		}
	case []any:
		now, _ := now.([]any)
		if len(now) != len(then) {
			t.Errorf("%s had %d entries, and has %d", path, len(then), len(now))
			return
		}
		for i, value := range then {
			wantKept(t, fmt.Sprintf("%s[%d]", path, i), value, now[i])
		}
	default:
		if inUTC(then) != inUTC(now) {
			t.Errorf("%s was %v, and is %v", path, then, now)
		}
	}
}

func inUTC(value any) any {
	if instant, err := time.Parse(time.RFC3339, fmt.Sprint(value)); err == nil {
		return instant.UnixNano()
	}
	return value
}

// records reads everything that does not expire, as JSON.
func (r *rig) records() []byte {
	ctx, w := r.Context(), r.w
	admin := must(r.db.UserNamed(ctx, "admin")).ID
	all := map[string]any{
		"workspaces": must(r.db.Memberships(ctx, admin)), "members": must(w.Members(ctx, admin)),
		"tokens": must(w.Tokens(ctx, admin)), "templates": must(w.JudgeTemplates(ctx)),
		"notifications": must(w.Notifications(ctx, admin, 100)),
	}
	for _, model := range must(w.Models(ctx)) {
		_, secrets, err := w.ModelSecrets(ctx, model.ID)
		all["model "+model.Name] = []any{model, string(must(secrets, err).Key)}
	}
	for _, app := range must(w.Applications(ctx)) {
		_, secrets, err := w.ApplicationSecrets(ctx, app.ID)
		all["application "+app.Name] = []any{app, string(must(secrets, err).Headers["X-Team"])}
	}
	for _, base := range must(w.KnowledgeBases(ctx)) {
		documents := must(w.Documents(ctx, base.ID, 0, 100))
		all["knowledge "+base.Name] = []any{base, documents, must(w.Document(ctx, base.ID, documents[0].ID))}
		for _, writing := range must(w.Writings(ctx, base.ID)) {
			all["writing "+writing.Name] = []any{writing, must(w.WrittenQuestions(ctx, writing.ID))}
		}
	}
	for _, set := range must(w.Sets(ctx)) {
		var file bytes.Buffer
		r.ok(w.WriteSetFile(ctx, set, &file))
		all["set "+set.Name] = []any{set, must(w.SetRows(ctx, set, 0, set.Rows)), file.String()}
	}
	for _, hook := range must(w.Webhooks(ctx)) {
		all["webhook "+hook.Name] = []any{hook, string(must(w.WebhookAccess(ctx, hook.ID)).URL)}
	}
	all["schedules"] = must(w.Schedules(ctx))
	tasks, _, err := w.Tasks(ctx, store.TaskFilter{})
	for _, task := range must(tasks, err) {
		all["task "+task.Name] = r.taskRecords(task)
	}
	return must(json.Marshal(all))
}

func (r *rig) taskRecords(task eval.Task) map[string]any {
	ctx, all := r.Context(), map[string]any{"task": task}
	if task.Frozen == nil {
		return all
	}
	results := must(r.w.Results(ctx, task))
	all["lines"], all["spending"] = r.lines(task.ID), must(results.Spending(ctx))
	all["annotations"], all["history"] = madeHere(results.Annotations(ctx)), madeHere(results.History(ctx, 0))
	all["queues"] = must(results.Queues(ctx))
	for i, m := range slices.Concat(must(results.Measures(ctx))...) {
		failed := 0 // the archives have a bit for each metric with an error
		for metric := range m.Scores {
			if m.Failed(metric) {
				failed |= 1 << metric
			}
		}
		all[fmt.Sprint("measure ", i)] = fmt.Sprint(m.Scores, m.Digest, failed, m.LatencyMS, m.Flags, m.Diagnoses[0], m.Outcome)
	}
	if k := task.Frozen.Variants[0].App.Knowledge; k != nil {
		index := must(r.w.Index(ctx, k.Version))
		var found []map[string]string // under the keys that the archives were written with
		for _, passage := range must(index.Passages(ctx, must(index.Search(ctx, "退款 refunds", 3)))) {
			found = append(found, map[string]string{"Document": passage.Document, "Text": passage.Text})
		}
		all["found"] = found
		all["unembedded"] = must(index.Unembedded(ctx, task.Frozen.Models[k.EmbeddingModel]))
	}
	return all
}
