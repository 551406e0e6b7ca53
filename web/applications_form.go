package web

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/draft"
	"assay/eval/text"
	"assay/store"
	"assay/views"
)

// editedApplication is the application that the address names, or a new one, with what its form can choose from.
type editedApplication struct {
	saved   eval.App
	secrets eval.Secrets
	views.ApplicationContext
}

func (r *request) editedApplication() (e editedApplication, err error) {
	e.saved = eval.App{Kind: eval.AppPrompt, Prompt: "{{query}}"}
	if r.FormValue("kind") == string(eval.AppHTTP) {
		e.saved = eval.App{Kind: eval.AppHTTP, HTTP: eval.HTTP{Body: `{"query": "{{query}}"}`}}
	}
	if r.Param("application") != "" {
		e.saved, e.secrets, err = r.workspace.ApplicationSecrets(r.ctx, r.id("application"))
		if e.Locked = errors.Is(err, store.ErrLocked); err != nil && !e.Locked {
			return e, err
		}
	}
	e.HasKey, e.SavedHeaders = e.secrets.Key != "", slices.Sorted(maps.Keys(e.secrets.Headers))
	if e.Models, err = r.modelNames(); err != nil {
		return e, err
	}
	bases, err := r.workspace.KnowledgeBases(r.ctx)
	for _, base := range bases {
		e.KnowledgeBases = append(e.KnowledgeBases, base.Name)
		if e.saved.ID == 0 && r.queryID("knowledge") == base.ID {
			e.saved.Knowledge, e.saved.System = &eval.Knowledge{Name: base.Name}, views.PassagesPrompt
		}
	}
	return e, err
}

func (s *Server) applicationForm(r *request) error {
	if err := r.guardEdit(store.ApplicationRecord, r.id("application")); err != nil {
		return err
	}
	e, err := r.editedApplication()
	if err != nil {
		return err
	}
	if e.saved.ID == 0 && len(e.Models) == 1 {
		e.saved.Model = e.Models[0]
	}
	form := views.NewApplicationForm(e.saved, e.ApplicationContext)
	if form.WritingID = r.queryID("questions"); form.WritingID != 0 && form.ID == 0 {
		form.Name = text.T(r.ctx, "My service")
	}
	return r.render(views.ApplicationFormPage(form, blankTry(e.saved)))
}

// enteredApplication is a posted form, and the checked application and secrets that it describes.
type enteredApplication struct {
	form    views.ApplicationForm
	spec    eval.App
	secrets eval.Secrets
}

// bindApplication reads the form and checks all of it but the name.
func (r *request) bindApplication(e editedApplication) (entered enteredApplication, err error) {
	form := &entered.form
	err = r.bind(form)
	problems := eval.ProblemsIn(err)
	if err != nil && problems == nil {
		return entered, err
	}
	form.ID, form.Kind, form.Context = e.saved.ID, e.saved.Kind, e.ApplicationContext
	spec := eval.App{ID: form.ID, Kind: form.Kind, Name: strings.TrimSpace(form.Name)}
	if spec.Kind == eval.AppHTTP {
		spec.HTTP = form.HTTP
		spec.APIKeyEnv, spec.SecretHeadersEnv = "", nil
		spec.Headers, err = parseHeaders(form.HeadersText)
		problems.Nest("headers", err)
		entered.secrets, err = e.enteredSecrets(*form)
	} else {
		err = readPrompt(*form, &spec)
	}
	problems.Nest("", err)
	entered.spec, err = app.Check(spec, nil)
	problems.Nest("", err)
	return entered, problems.Err()
}

func readPrompt(form views.ApplicationForm, spec *eval.App) error {
	var problems eval.Problems
	spec.Model, spec.System, spec.Prompt = form.Model, form.System, form.Prompt
	spec.Tools = form.ToolsJSON
	if spec.Model != "" && !slices.Contains(form.Context.Models, spec.Model) {
		problems.Add("model", "That model no longer exists. Choose another.")
	}
	if k := form.Knowledge; k != nil && k.Name != "" {
		spec.Knowledge = &eval.Knowledge{Name: k.Name, TopK: k.TopK}
		if !slices.Contains(form.Context.KnowledgeBases, k.Name) {
			problems.Add("knowledge.name", "That knowledge base no longer exists. Choose another, or none.")
		}
	}
	var err error
	spec.Params, err = draft.ParseParams(form.ParamsText)
	problems.Nest("params", err)
	if t := form.Temperature; t != nil {
		spec.Params = spec.Params.With(eval.Params{"temperature": *t})
		if !(*t >= 0 && *t <= 2) {
			problems.Add("temperature", "The temperature must be between 0 and 2.")
		}
	}
	return problems.Err()
}

// withSecretNames returns what can be shown of an application and its secrets.
func withSecretNames(spec eval.App, secrets eval.Secrets) any {
	spec.HasSecrets = false
	return struct {
		eval.App
		SecretHeaders string `json:"secret_headers"`
	}{spec, strings.Join(slices.Sorted(maps.Keys(secrets.Headers)), "\n")}
}

func (s *Server) saveApplication(r *request) error {
	if err := r.guardEdit(store.ApplicationRecord, r.id("application")); err != nil {
		return err
	}
	e, err := r.editedApplication()
	if err != nil {
		return err
	}
	entered, err := r.bindApplication(e)
	secrets := &entered.secrets
	if e.Locked && secrets.Empty() && !entered.form.RemoveKey {
		secrets = nil // they will open again once their key file is back
	} else if !e.Locked && secrets.Key == e.secrets.Key && maps.Equal(secrets.Headers, e.secrets.Headers) &&
		eval.Origin(entered.spec.URL) == eval.Origin(e.saved.URL) {
		secrets = nil // encrypting them anew would look to a task like a new key
	}
	var id int64
	if err == nil {
		r.compareEdit(withSecretNames(e.saved, e.secrets), withSecretNames(entered.spec, entered.secrets))
		id, err = r.workspace.SaveApplication(r.ctx, entered.spec, secrets)
	}
	if err != nil {
		return r.renderProblems(err, func(problems eval.Problems) templ.Component {
			entered.form.Problems = problems
			if r.wantsFragment() {
				return views.ApplicationFields(entered.form)
			}
			return views.ApplicationFormPage(entered.form, blankTry(entered.spec))
		})
	}
	if entered.form.WritingID != 0 {
		return s.evaluateNewApplication(r, entered.form.WritingID, entered.spec.Name)
	}
	r.flash("The application “%s” has been saved.", entered.spec.Name)
	return r.redirect(r.url("/applications/%d", id))
}
