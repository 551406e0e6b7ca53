package web

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"assay/eval"
	"assay/jobs"
	"assay/store"
	"assay/web/api"
)

// maxWaitSeconds stays under the time for which proxies commonly wait for a reply.
const maxWaitSeconds = 50

func (s *Server) apiListTasks(r *request) error {
	filter := taskFilter(r)
	if string(filter.Status) != r.QueryParam("status") {
		return eval.Invalid("status", "A status is one of %v.", eval.Statuses)
	}
	return replyPage(r, func(offset, limit int) ([]api.Task, int, error) {
		filter.Offset, filter.Limit = offset, limit
		tasks, total, err := r.workspace.Tasks(r.ctx, filter)
		if err != nil {
			return nil, 0, err
		}
		states, err := s.jobs.States(r.ctx, tasks...)
		items := make([]api.Task, len(states))
		for i, state := range states {
			items[i] = api.NewTask(state, r.role.Includes(store.Viewer))
			items[i].Spec = nil
		}
		return items, total, err
	})
}

func (s *Server) replyTask(r *request, status int, id int64) error {
	last, err := r.workspace.LastSave(r.ctx, store.DraftRecord, id)
	if err != nil {
		return err
	}
	state, err := s.stateOf(r, id)
	if err != nil {
		return err
	}
	if state.Status == eval.Draft {
		r.Response().Header().Set("ETag", draftTag(last.Revision))
	}
	whole := r.role.Includes(store.Viewer)
	task := api.NewTask(state, whole)
	if whole && state.Status != eval.Draft {
		task.ReportURL = s.siteURL(r) + r.url("/tasks/%d", id)
	}
	if whole && state.CanRetry() {
		results, err := r.workspace.Results(r.ctx, state.Task)
		if err != nil {
			return err
		}
		if task.CommonErrors, err = results.CommonErrors(r.ctx); err != nil {
			return err
		}
	}
	return r.JSON(status, task)
}

// apiShowTask holds its reply back, if asked to, until the task is at rest.
func (s *Server) apiShowTask(r *request) error {
	seconds, err := r.number("wait", 0, 0, maxWaitSeconds)
	if err != nil {
		return err
	}
	if seconds > 0 {
		ctx, cancel := context.WithTimeout(r.ctx, time.Duration(seconds)*time.Second)
		defer cancel()
		if _, err := s.jobs.Wait(ctx, r.workspace, r.id("task")); err != nil && ctx.Err() == nil {
			return err
		}
	}
	return s.replyTask(r, http.StatusOK, r.id("task"))
}

func (s *Server) apiAction(act func(context.Context, store.Workspace, int64) error) func(*request) error {
	return func(r *request) error {
		if err := act(r.ctx, r.workspace, r.id("task")); err != nil {
			return err
		}
		return s.replyTask(r, http.StatusOK, r.id("task"))
	}
}

// apiContinue resumes or retries a task, on the terms in the body.
func (s *Server) apiContinue(act func(context.Context, store.Workspace, int64, *jobs.Terms) error) func(*request) error {
	return func(r *request) error {
		var terms jobs.Terms
		if err := r.bindJSON(&terms); err != nil {
			return err
		}
		if err := act(r.ctx, r.workspace, r.id("task"), &terms); err != nil {
			return err
		}
		return s.replyTask(r, http.StatusOK, r.id("task"))
	}
}

// apiChanges lists what resuming a task, or retrying its errors, could take up.
func (s *Server) apiChanges(r *request) error {
	state, err := s.taskState(r)
	if err != nil {
		return err
	}
	action := cmp.Or(r.QueryParam("for"), "retry")
	if action != "retry" && action != "resume" {
		return eval.Invalid("for", "Say retry or resume.")
	}
	changes, err := s.jobs.Changes(r.ctx, r.workspace, state.Task, action == "retry" && state.CanRetry())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, api.List[eval.Change]{Items: append([]eval.Change{}, changes...), Total: len(changes)})
}

func (s *Server) apiDeleteTask(r *request) error {
	if err := s.jobs.Delete(r.ctx, r.workspace, r.id("task")); err != nil {
		return err
	}
	return r.NoContent(http.StatusNoContent)
}
