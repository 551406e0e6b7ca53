package web

import (
	"cmp"

	"assay/eval"
	"assay/eval/plan"
	"assay/store"
	"assay/views"
	"assay/views/kit"
)

// openTaskPart leads from an error to the saved record behind a part of its task. The task holds only a frozen copy,
// and the record may since have been renamed, deleted or added again.
func (s *Server) openTaskPart(r *request) error {
	task, err := r.workspace.Task(r.ctx, r.id("task"))
	if err != nil {
		return r.redirectIfDeleted(err)
	}
	frozen, name := cmp.Or(task.Frozen, &eval.Frozen{}), r.QueryParam("name")
	switch kind, variant := r.QueryParam("kind"), frozen.VariantIndex(name); {
	case kind == string(eval.PartModel) && frozen.Models[name].ID != 0:
		return openModel(r, name, frozen.Models[name])
	case kind == string(eval.PartApp) && variant >= 0:
		return openApplication(r, task, variant)
	case kind == views.PartKnowledge:
		return openKnowledgeBase(r, name)
	}
	return r.redirect(r.url("/tasks/%d", task.ID))
}

func openModel(r *request, name string, frozen eval.Model) error {
	models, err := r.workspace.Models(r.ctx)
	if err != nil {
		return err
	}
	switch model, saved := plan.SavedModel(models, name, frozen); {
	case !r.role.Includes(store.Admin):
		r.flashAs(kit.Info, "Only an admin can change the model “%s”. You can test it here.", name)
		return r.redirect(r.url("/models"))
	case saved:
		return r.redirect(r.url("/models/%d", model.ID))
	}
	r.flashAs(kit.Info, "The model “%s” has been deleted. Add it again under that name, then go back to the task.", name)
	return r.redirect(r.url("/models/new"))
}

func openApplication(r *request, task eval.Task, variant int) error {
	apps, err := r.workspace.Applications(r.ctx)
	if err != nil {
		return err
	}
	if app, saved := plan.SavedApp(apps, task, variant); saved {
		return r.redirect(r.url("/applications/%d/edit", app.ID))
	}
	r.flashAs(kit.Info, "The application “%s” has been deleted. Add it again under that name, then go back to the task.",
		task.Frozen.Variants[variant].App.Name)
	return r.redirect(r.url("/applications/new"))
}

func openKnowledgeBase(r *request, name string) error {
	bases, err := r.workspace.KnowledgeBases(r.ctx)
	if err != nil {
		return err
	}
	for _, base := range bases {
		if base.Name == name {
			return r.redirect(r.url("/knowledge/%d", base.ID))
		}
	}
	r.flashAs(kit.Info, "The knowledge base “%s” has been renamed or deleted.", name)
	return r.redirect(r.url("/knowledge"))
}
