package web

import (
	"cmp"
	"errors"
	"net/http"
	"reflect"
	"slices"

	"assay/eval"
	"assay/jobs"
	"assay/jobs/run"
	"assay/store"
	"assay/web/api"
)

// freezeBody checks the spec in the body as that of a task about to start.
func (s *Server) freezeBody(r *request) (store.Submission, *eval.Frozen, error) {
	spec, err := r.bindSpec()
	if err != nil {
		return store.Submission{}, nil, err
	}
	sub := store.Submission{OwnerID: r.user.ID, Spec: spec}
	if err := api.ReadOptions(r.QueryParams(), &sub); err != nil {
		return sub, nil, err
	}
	frozen, err := s.jobs.Runner.Freeze(r.ctx, r.workspace, sub)
	return sub, frozen, err
}

func (s *Server) apiCheck(r *request) error {
	_, frozen, err := s.freezeBody(r)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, frozen)
}

func (s *Server) apiTry(r *request) error {
	rows, err := r.number("rows", 3, 1, run.MaxTrialRows)
	if err != nil {
		return err
	}
	sub, frozen, err := s.freezeBody(r)
	if err != nil {
		return err
	}
	trial, err := s.jobs.Try(r.ctx, r.workspace, sub, frozen, rows)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, api.NewTrial(trial))
}

func (s *Server) apiCreateTask(r *request) error {
	if rerun := jobs.Rerun(r.QueryParam("mode")); slices.Contains(jobs.Reruns, rerun) {
		return s.apiStartOrContinue(r, rerun)
	}
	spec, err := r.bindSpec()
	if err != nil {
		return err
	}
	return s.submit(r, api.ModeStart, store.Submission{Spec: spec})
}

// submit starts a new task or saves it as a draft, as the query's mode or else the usual one says.
func (s *Server) submit(r *request, usual string, sub store.Submission) (err error) {
	if err := api.ReadOptions(r.QueryParams(), &sub); err != nil {
		return err
	}
	var id int64
	switch sub.OwnerID = r.user.ID; cmp.Or(r.QueryParam("mode"), usual) {
	case api.ModeStart:
		id, err = s.jobs.Start(r.ctx, r.workspace, sub)
	case api.ModeDraft:
		if sub.Against != "" || sub.AgainstFile != 0 {
			return eval.Invalid("against", "A draft keeps no earlier task. Start the task with this request, or leave that out.")
		}
		if sub.Reuse != "" {
			return eval.Invalid("reuse", "A draft keeps no earlier task. Start the task with this request, or leave that out.")
		}
		id, err = r.workspace.SaveDraft(r.ctx, sub)
	default:
		err = eval.Invalid("mode", "The mode is start or draft. POST /tasks also takes new, continue, retry and take-changes.")
	}
	if err != nil {
		return err
	}
	return s.replyTask(r, http.StatusCreated, id)
}

func (s *Server) apiStartOrContinue(r *request, rerun jobs.Rerun) error {
	sub, frozen, err := s.freezeBody(r)
	if err != nil {
		return err
	}
	id, continued, err := s.jobs.StartOrContinue(r.ctx, r.workspace, sub, frozen, rerun)
	switch {
	case err != nil:
		return err
	case continued:
		return s.replyTask(r, http.StatusOK, id)
	}
	return s.replyTask(r, http.StatusCreated, id)
}

func (s *Server) apiReplaceDraft(r *request) error {
	spec, err := r.bindSpec()
	if err != nil {
		return err
	}
	edit, err := r.apiEdit()
	if err != nil {
		return err
	}
	id, err := r.workspace.Editing(edit).SaveDraft(r.ctx, store.Submission{DraftID: r.id("task"), Spec: spec})
	if errors.Is(err, store.ErrStale) {
		return errStaleDraft
	}
	if err != nil {
		return err
	}
	return s.replyTask(r, http.StatusOK, id)
}

func (s *Server) apiCopyTask(r *request) error {
	var body struct {
		Name string `json:"name"`
	}
	task, err := r.workspace.Task(r.ctx, r.id("task"))
	if err == nil {
		err = r.bindJSON(&body)
	}
	if err != nil {
		return err
	}
	// Where the task that it re-scored is gone, the copy makes its own outputs.
	if _, err := r.workspace.Task(r.ctx, task.SourceID); errors.Is(err, eval.ErrNotFound) {
		task.SourceID = 0
	}
	task.Spec.Name = cmp.Or(body.Name, task.Name)
	return s.submit(r, api.ModeDraft, store.Submission{SourceID: task.SourceID, Spec: task.Spec, Numbered: body.Name == ""})
}

// apiRescore scores a finished task's outputs with the body's scorers.
func (s *Server) apiRescore(r *request) error {
	source, err := r.workspace.Task(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	spec, err := r.bindSpec()
	if err != nil {
		return err
	}
	if len(spec.Sets)+len(spec.Compare.Variants) > 0 || spec.Sample != 0 || spec.Repeats != nil || !reflect.DeepEqual(spec.App, eval.App{}) {
		return eval.Invalid("", "A re-score keeps the task's rows and outputs. Leave out sets, sample, repeats, app and compare.variants.")
	}
	from, unnamed := source.Spec, spec.Name == ""
	spec.Name, spec.Language = cmp.Or(spec.Name, source.Name), cmp.Or(spec.Language, from.Language)
	spec.KeepOutputsOf(from)
	return s.submit(r, api.ModeStart, store.Submission{SourceID: source.ID, Spec: spec, Numbered: unnamed})
}
