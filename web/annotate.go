package web

import (
	"net/http"
	"strings"
	"time"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/score"
	"assay/eval/text"
	"assay/store"
	rowsview "assay/views/rows"
)

func (s *Server) focusPage(r *request) error {
	focus, results, err := s.openFocus(r)
	if err != nil {
		return err
	}
	if focus.Person.SeesAll() {
		if focus.Tags, err = results.Tags(r.ctx, tagsOffered); err != nil {
			return err
		}
	}
	if err := r.readThemes(&focus.Rows, results, focus.Lines[0].Row.Position); err != nil {
		return err
	}
	r.forbidCaching()
	return r.renderEither(rowsview.FocusPage(focus), rowsview.FocusRow(focus))
}

func (s *Server) rowHistory(r *request) error {
	rows, results, err := s.openRow(r)
	if err != nil {
		return err
	}
	saved, err := results.History(r.ctx, rows.Lines[0].Row.Position)
	if err != nil {
		return err
	}
	return r.render(rowsview.RowHistory(rows.Frozen, saved))
}

// editReply answers a saved edit with the field's value, which differs from the edit's if a newer one came first.
type editReply struct {
	Value    string `json:"value"`
	Progress string `json:"progress"`
}

// bindEdit reads what static/js/outbox.js sends.
func (r *request) bindEdit() (eval.Edit, error) {
	var form struct {
		Field string `form:"field"`
		Value string `form:"value"`
		User  int64  `form:"user"`
		Clock string `form:"clock"`
		Tick  int64  `form:"tick"`
		// Age is how many milliseconds ago the edit was made. It is no time, since the browser's clock may be wrong.
		Age int64 `form:"age"`
	}
	if err := r.bind(&form); err != nil {
		return eval.Edit{}, err
	}
	if form.User != 0 && form.User != r.user.ID {
		return eval.Edit{}, eval.Conflict(text.New("Someone else has signed in with this browser. Sign in as yourself to save this."))
	}
	stamp := eval.Stamp{Clock: eval.Shorten(form.Clock, 40), Tick: form.Tick, At: time.Now().UnixMilli() - max(form.Age, 0)}
	return eval.Edit{Field: form.Field, Value: form.Value, Stamp: stamp}, nil
}

func (s *Server) editAnnotation(r *request) error {
	edit, err := r.bindEdit()
	if err != nil {
		return err
	}
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	position, variant := parseIndex(r.Param("position")), parseIndex(r.QueryParam("variant"))
	saved, err := results.Edit(r.ctx, r.user.ID, position, variant, r.repeatIndex(), edit)
	if err != nil {
		return err
	}
	reviewed, err := results.ReviewedRows(r.ctx)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, editReply{saved.Field(edit.Field), rowsview.ReviewedText(reviewed, results.Task().Frozen.Rows).In(r.ctx)})
}

// taskForGuidelines returns the task in the address, if the sender may write its guidelines.
func (r *request) taskForGuidelines() (eval.Task, error) {
	if err := r.guardEdit(store.GuidelinesRecord, r.id("task")); err != nil {
		return eval.Task{}, err
	}
	task, err := r.workspace.Task(r.ctx, r.id("task"))
	if err == nil && !rowsview.CanGuide(task, r.user.ID, r.role) {
		err = refusal{http.StatusForbidden, text.New("Only the person who created this task, or an admin, can write its guidelines.")}
	}
	return task, err
}

func (s *Server) guidelinesForm(r *request) error {
	task, err := r.taskForGuidelines()
	if err != nil {
		return err
	}
	// Empty guidelines start from the judge's criteria, which a blind review shows where there are none.
	if f := task.Frozen; task.Guidelines == "" && f != nil && f.MetricIndex(f.Primary) >= 0 {
		task.Guidelines = score.Criteria(r.ctx, f, f.Metrics[f.MetricIndex(f.Primary)])
	}
	return r.render(rowsview.GuidelinesPage(task, nil))
}

func (s *Server) saveGuidelines(r *request) error {
	task, err := r.taskForGuidelines()
	if err != nil {
		return err
	}
	var form struct {
		Guidelines string `form:"guidelines"`
	}
	if err := r.bind(&form); err != nil {
		return err
	}
	entered := strings.TrimSpace(form.Guidelines)
	r.compareEdit(map[string]string{"guidelines": task.Guidelines}, map[string]string{"guidelines": entered})
	task.Guidelines = entered
	var problems eval.Problems
	problems.Nest("guidelines", eval.CheckLength(text.New("Guidelines"), form.Guidelines, eval.MaxGuidelinesLength))
	if err = problems.Err(); err == nil {
		err = r.workspace.SetGuidelines(r.ctx, task.ID, task.Guidelines)
	}
	if err != nil {
		return r.renderProblems(err, func(problems eval.Problems) templ.Component { return rowsview.GuidelinesPage(task, problems) })
	}
	r.flash("The guidelines have been saved.")
	return r.redirect(r.url("/tasks/%d/rows", task.ID))
}
