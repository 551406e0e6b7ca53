package store_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/store/storetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestKeyIsEncryptedAndStaysWithItsBaseURL(t *testing.T) {
	db, ctx := storetest.Open(t), t.Context()
	w := db.In(store.DefaultWorkspaceID)
	key := eval.Secret("sk-plain-as-day")
	model := eval.Model{Name: "small", BaseURL: "http://127.0.0.1:1/v1", Model: "m"}
	model.ID = must(w.SaveModel(ctx, model, &key))

	for _, path := range must(filepath.Glob(filepath.Join(db.Dir(), "*"))) {
		if bytes.Contains(must(os.ReadFile(path)), []byte(key)) {
			t.Errorf("%s holds the key in the clear", path)
		}
	}
	model.Model = "another"
	must(w.SaveModel(ctx, model, nil))
	if _, secrets, err := w.ModelSecrets(ctx, model.ID); err != nil || secrets.Key != key {
		t.Errorf("an edit lost the key: %v", err)
	}
	model.BaseURL = "http://127.0.0.1:2/v1"
	if _, err := w.SaveModel(ctx, model, nil); !eval.ProblemsIn(err).Has("key") {
		t.Errorf("a new base URL kept the old key: %v", err)
	}
	must(w.SaveModel(ctx, model, new(eval.Secret)))
	if must(w.Model(ctx, model.ID)).HasKey {
		t.Error("an empty key did not remove the saved one")
	}
	if _, err := db.In(2).Model(ctx, model.ID); !errors.Is(err, eval.ErrNotFound) {
		t.Errorf("another workspace reads the model: %v", err)
	}
}

func TestRenamedModelIsFollowed(t *testing.T) {
	w, ctx := storetest.Open(t).In(store.DefaultWorkspaceID), t.Context()
	model := eval.Model{Name: "old", BaseURL: "http://127.0.0.1:1/v1", Model: "m"}
	model.ID = must(w.SaveModel(ctx, model, nil))
	appID := must(w.SaveApplication(ctx, eval.App{Name: "bot", Kind: eval.AppPrompt, Model: "old"}, nil))
	taskID := must(w.SaveDraft(ctx, store.Submission{Spec: eval.Spec{
		Name: "draft", Scorers: []eval.Scorer{{Kind: eval.ScorerRAG, Model: "old"}},
	}}))

	model.Name = "new"
	must(w.SaveModel(ctx, model, nil))
	if got := must(w.Application(ctx, appID)).Model; got != "new" {
		t.Errorf("the application's model is %q", got)
	}
	if got := must(w.Task(ctx, taskID)).Spec.Scorers[0].Model; got != "new" {
		t.Errorf("the draft's judge is %q", got)
	}
	if _, err := w.SaveModel(ctx, eval.Model{Name: "new"}, nil); !eval.ProblemsIn(err).Has("name") {
		t.Errorf("a second model took the name: %v", err)
	}
}
