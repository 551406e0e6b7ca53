package main

import (
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

func TestALostKeyFileIsNeverReplacedUnasked(t *testing.T) {
	for name, lose := range map[string]func(path string) error{
		"missing": os.Remove,
		"empty":   func(path string) error { return os.Truncate(path, 0) },
		"cut":     func(path string) error { return os.Truncate(path, 9) },
		"another": func(path string) error { return os.WriteFile(path, []byte(strings.Repeat("ab", 32)), 0o600) },
	} {
		t.Run(name, func(t *testing.T) {
			site, ctx := webtest.New(t), t.Context()
			admin, w, path := site.As(store.Admin), site.Workspace, filepath.Join(site.DB.Dir(), store.KeyFileName)
			model := must(w.SaveModel(ctx, eval.Model{Name: "old", Model: "m", BaseURL: site.URL}, new(eval.Secret("first-key"))))
			must(w.SaveApplication(ctx, eval.App{Name: "shop", HTTP: eval.HTTP{URL: site.URL}}, &eval.Secrets{Key: "app-key"}))
			enterKey := func() *webtest.Reply {
				return admin.Get("/w/1/models/1").Submit("#model-form", url.Values{"key": {"second-key"}})
			}
			wantKey := func(want eval.Secret, wantErr error) {
				t.Helper()
				if _, secrets, err := w.ModelSecrets(ctx, model); secrets.Key != want || !errors.Is(err, wantErr) {
					t.Fatalf("the key is %q (%v)", string(secrets.Key), err)
				}
			}
			reset := func(want string, flags ...string) {
				t.Helper()
				var out strings.Builder
				status := execute(ctx, append([]string{"key", "reset", "--data", site.DB.Dir()}, flags...), &out, &out)
				if status != 0 || !strings.Contains(out.String(), want) {
					t.Fatalf("exit status %d: %s", status, &out)
				}
			}
			reset("nothing to reset", "--yes")
			original := must(os.ReadFile(path))

			webtest.Check(t, lose(path))
			wantKey("", store.ErrLocked)
			enterKey().WantStatus(http.StatusUnprocessableEntity).WantText("#key-problem", "secret.key", "assay key reset")
			reset("add --yes")
			webtest.Check(t, os.WriteFile(path, original, 0o600))
			wantKey("first-key", nil)

			webtest.Check(t, lose(path))
			reset("shop", "--yes")
			enterKey().WantStatus(http.StatusOK)
			wantKey("second-key", nil)
		})
	}
}
