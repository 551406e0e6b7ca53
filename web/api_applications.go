package web

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/app"
	"assay/views"
)

// apiCreateApplication saves an application after the checks that its form makes.
func apiCreateApplication(r *request) error {
	var sent struct {
		eval.App
		Key           string            `json:"key"`
		SecretHeaders map[string]string `json:"secret_headers"`
	}
	if err := r.bindJSON(&sent); err != nil {
		return err
	}
	e, err := r.editedApplication()
	if err != nil {
		return err
	}
	sent.ID, sent.HasSecrets, sent.Name = 0, false, strings.TrimSpace(sent.Name)
	var problems eval.Problems
	spec, err := app.Check(sent.App, nil)
	if spec.Kind == eval.AppRecorded {
		return eval.Invalid("kind", "A saved application is a prompt or an HTTP service. Give it a model or a url.")
	}
	problems.Nest("", err)
	problems.Nest("", checkSavedParts(spec, e.ApplicationContext))
	form := views.ApplicationForm{App: spec, Key: eval.Secret(sent.Key)}
	for _, name := range slices.Sorted(maps.Keys(sent.SecretHeaders)) {
		form.SecretHeaders = append(form.SecretHeaders, views.SecretHeader{Name: name, Value: eval.Secret(sent.SecretHeaders[name])})
	}
	secrets, err := e.enteredSecrets(form)
	problems.Nest("", err)
	if spec.Kind != eval.AppHTTP && !secrets.Empty() {
		problems.Add("key", "Only an HTTP application has a key or secret headers. A prompt uses its model's key.")
	}
	if err := problems.Err(); err != nil {
		return err
	}
	id, err := r.workspace.SaveApplication(r.ctx, spec, &secrets)
	if err != nil {
		return err
	}
	if spec, err = r.workspace.Application(r.ctx, id); err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, spec)
}

// checkSavedParts refuses what only a task file may have, and names that the workspace lacks.
func checkSavedParts(spec eval.App, saved views.ApplicationContext) error {
	var problems eval.Problems
	if spec.APIKeyEnv != "" || len(spec.SecretHeadersEnv) > 0 {
		problems.Add("key", "A saved application reads no environment variable. Send key and secret_headers instead.")
	}
	if spec.Model != "" && !slices.Contains(saved.Models, spec.Model) {
		problems.Add("model", "There is no model named “%s”.", spec.Model)
	}
	switch k := spec.Knowledge; {
	case k == nil:
	case *k != eval.Knowledge{Name: k.Name, TopK: k.TopK}:
		problems.Add("knowledge", "A saved application takes only the name of a knowledge base, and top_k.")
	case !slices.Contains(saved.KnowledgeBases, k.Name):
		problems.Add("knowledge.name", "There is no knowledge base named “%s”.", k.Name)
	}
	return problems.Err()
}
