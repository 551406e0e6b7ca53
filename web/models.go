package web

import (
	"cmp"
	"strings"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/draft"
	"assay/eval/llm"
	"assay/store"
	"assay/views"
)

func (s *Server) listModels(r *request) error {
	models, err := r.workspace.Models(r.ctx)
	if err != nil {
		return err
	}
	uses, err := r.workspace.ModelUses(r.ctx, models)
	if err != nil {
		return err
	}
	return r.render(views.ModelsPage(models, uses))
}

func (r *request) modelNames() (names []string, err error) {
	models, err := r.workspace.Models(r.ctx)
	for _, model := range models {
		names = append(names, model.Name)
	}
	return names, err
}

// editedModel returns the model that the address names, or the zero model on the page that adds one.
func (r *request) editedModel() (eval.Model, error) {
	if r.Param("model") == "" {
		return eval.Model{}, nil
	}
	return r.workspace.Model(r.ctx, r.id("model"))
}

func (s *Server) modelForm(r *request) error {
	if err := r.guardEdit(store.ModelRecord, r.id("model")); err != nil {
		return err
	}
	model, err := r.editedModel()
	if err != nil {
		return err
	}
	return r.render(views.ModelFormPage(views.ModelForm{Model: model, ParamsText: draft.ParamsValue(model.Params)}))
}

// bindModel reads the form as a change to saved, and checks all of it but the name.
func (r *request) bindModel(saved eval.Model) (views.ModelForm, error) {
	var form views.ModelForm
	err := r.bind(&form)
	problems := eval.ProblemsIn(err)
	if err != nil && problems == nil {
		return form, err
	}
	model := &form.Model
	model.ID, model.HasKey, model.APIKeyEnv = saved.ID, saved.HasKey, ""
	for _, text := range []*string{&model.Name, &model.BaseURL, &model.Model} {
		*text = strings.TrimSpace(*text)
	}
	model.Params, err = draft.ParseParams(form.ParamsText)
	problems.Nest("params", err)
	problems.Nest("", llm.CheckModel(*model))
	return form, problems.Err()
}

// enteredKey returns the key that the form asks for: nil to keep the saved one, empty for none.
func enteredKey(form views.ModelForm) *eval.Secret {
	key := eval.Secret(strings.TrimSpace(string(form.Key)))
	if key == "" && !form.RemoveKey {
		return nil
	}
	return &key
}

func (s *Server) saveModel(r *request) error {
	if err := r.guardEdit(store.ModelRecord, r.id("model")); err != nil {
		return err
	}
	saved, err := r.editedModel()
	if err != nil {
		return err
	}
	form, err := r.bindModel(saved)
	model := form.Model
	model.Name = cmp.Or(model.Name, eval.Shorten(model.Model, eval.MaxNameLength))
	if err == nil {
		r.compareEdit(saved, model)
		_, err = r.workspace.SaveModel(r.ctx, model, enteredKey(form))
	}
	if err != nil {
		return r.renderProblems(err, func(problems eval.Problems) templ.Component {
			form.Problems = problems
			if r.wantsFragment() {
				return views.ModelFields(form)
			}
			return views.ModelFormPage(form)
		})
	}
	r.flash("The model “%s” has been saved.", model.Name)
	return r.redirect(r.url("/models"))
}

func (s *Server) deleteModel(r *request) error {
	model, err := r.workspace.Model(r.ctx, r.id("model"))
	if err != nil {
		return err
	}
	if err := r.workspace.DeleteModel(r.ctx, model.ID); err != nil {
		return err
	}
	s.jobs.Purge()
	r.flash("The model “%s” has been deleted.", model.Name)
	return r.redirect(r.url("/models"))
}
