package web

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"unicode/utf8"

	"assay/eval"
	"assay/eval/draft"
	"assay/eval/text"
	"assay/store"
)

func (s *Server) newTask(r *request) error {
	for param, open := range map[string]func(*request, eval.Task) error{"copy": s.copyTask, "rescore": s.rescoreTask} {
		if r.QueryParam(param) != "" {
			task, err := r.workspace.Task(r.ctx, r.queryID(param))
			if err != nil {
				return err
			}
			return open(r, task)
		}
	}
	w, err := s.loadWizard(r, draft.Blank(r.ctx))
	if err != nil {
		return err
	}
	for _, set := range w.Catalog.Sets {
		if set.ID == r.queryID("set") || len(w.Catalog.Sets) == 1 {
			w.Form.Sets = []string{set.Name}
		}
	}
	for _, app := range w.Catalog.Applications {
		if app.ID == r.queryID("application") {
			w.Form.App.From = draft.FromSaved + app.Name
		}
	}
	return s.editWizard(r, w)
}

func (s *Server) editDraft(r *request) error {
	if err := r.guardEdit(store.DraftRecord, r.id("task")); err != nil {
		return err
	}
	task, err := r.workspace.Task(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	if task.Status != eval.Draft {
		r.flash("“%s” has been started, so it can be copied but no longer edited.", task.Name)
		return r.redirect(r.url("/tasks/%d", task.ID))
	}
	return s.openTask(r, task, draft.Form{DraftID: task.ID, SourceID: task.SourceID}, "")
}

// copyNumber ends the name of a task that is itself a copy.
var copyNumber = regexp.MustCompile(` \(\d\d?\)$`)

// copyTask keeps a re-score a re-score, so that a copy never pays for outputs where the original did not.
func (s *Server) copyTask(r *request, task eval.Task) error {
	return s.openTask(r, task, draft.Form{SourceID: task.SourceID}, copyNumber.ReplaceAllString(task.Name, ""))
}

func (s *Server) rescoreTask(r *request, task eval.Task) error {
	if !task.Finished() {
		return eval.Conflict(text.New("“%s” has not run to its end, so its outputs cannot be scored again yet.", task.Name))
	}
	named := func(name string) string { return text.T(r.ctx, "%s, re-scored", name) }
	name := named(eval.Shorten(task.Name, eval.MaxNameLength-utf8.RuneCountInString(named(""))))
	return s.openTask(r, task, draft.Form{SourceID: task.ID}, name)
}

// openTask shows a task's spec in the form: under its own name, or else under a free one like newName.
func (s *Server) openTask(r *request, task eval.Task, form draft.Form, newName string) error {
	if form.SourceID != 0 {
		if _, err := r.workspace.Task(r.ctx, form.SourceID); errors.Is(err, eval.ErrNotFound) {
			if form.DraftID != 0 {
				return eval.Conflict(text.New("This draft re-scores a task that has been deleted. Copy it to run it as a whole task."))
			}
			form.SourceID = 0
			form.Notes = []string{text.T(r.ctx, "The task that this one re-scored has been deleted, so the copy makes its own outputs.")}
		}
	}
	w, err := s.loadWizard(r, form)
	if err != nil {
		return err
	}
	spec, notes := draft.WithSavedModels(task.Spec, w.Catalog.Models)
	for _, note := range slices.Concat(notes, replacedSets(task, w.Catalog.Sets)) {
		w.Form.Notes = append(w.Form.Notes, note.In(r.ctx))
	}
	if newName != "" {
		if spec.Name, err = r.workspace.FreeTaskName(r.ctx, newName); err != nil {
			return err
		}
	}
	w.Fill(spec)
	w.Form.Attempted = true
	return s.showWizard(r, w, nil)
}

// replacedSets warns of each set whose name now belongs to other rows than the task ran on.
func replacedSets(task eval.Task, sets []eval.Set) (notes []text.Message) {
	for _, used := range cmp.Or(task.Frozen, &eval.Frozen{}).Sets {
		if slices.ContainsFunc(sets, func(set eval.Set) bool { return set.Name == used.Name && set.Hash != used.Hash }) {
			notes = append(notes, text.New("The set “%s” is not the one of that name that “%s” ran on.", used.Name, task.Name))
		}
	}
	return notes
}
