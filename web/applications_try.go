package web

import (
	"slices"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/text"
	"assay/store"
	"assay/views"
)

// blankTry has an empty field for each variable that the application needs.
func blankTry(spec eval.App) (try views.ApplicationTry) {
	try.Kind, try.Cells = spec.Kind, []views.TryCell{{Column: eval.VarQuery}}
	try.ToolCallsPath = spec.ToolCallsPath
	for _, name := range app.Variables(spec) {
		if name != eval.VarQuery && !app.Supplies(spec, name) {
			try.Cells = append(try.Cells, views.TryCell{Column: name})
		}
	}
	return try
}

func (s *Server) trySavedApplication(r *request) error {
	spec, secrets, err := r.workspace.ApplicationSecrets(r.ctx, r.id("application"))
	if err != nil {
		return err
	}
	spec, err = app.Check(spec, nil)
	return s.tryApplication(r, spec, secrets, err)
}

// tryApplicationForm tries what the form holds, without saving it.
func (s *Server) tryApplicationForm(r *request) error {
	e, err := r.editedApplication()
	if err != nil {
		return err
	}
	entered, err := r.bindApplication(e)
	if err == nil && e.Locked && entered.secrets.Empty() && !entered.form.RemoveKey {
		return store.ErrLocked
	}
	// Without its ID, the unsaved limits cannot touch the tasks that are using the saved application.
	entered.spec.ID = 0
	return s.tryApplication(r, entered.spec, entered.secrets, err)
}

// tryApplication shows the answer to the posted question, or else invalid: what is wrong with the application.
func (s *Server) tryApplication(r *request, spec eval.App, secrets eval.Secrets, invalid error) error {
	var posted struct {
		Cells []views.TryCell `form:"cells"`
	}
	if err := r.bind(&posted); err != nil {
		return err
	}
	try, err := blankTry(spec), invalid
	try.URL = r.Request().URL.Path
	if unasked := fillCells(try.Cells, posted.Cells); err == nil && unasked != nil {
		err = eval.Invalid("", "In a task, the set supplies %s. Fill in a value to try with.", text.Commas(unasked))
	}
	if err == nil {
		try.Answer, err = s.jobs.Runner.Ask(r.ctx, r.workspace, spec, secrets, rowOf(try.Cells))
	}
	if err != nil {
		return r.renderProblems(err, func(problems eval.Problems) templ.Component {
			try.Problems = problems
			return views.ApplicationTryPanel(try)
		})
	}
	return r.render(views.ApplicationTryPanel(try))
}

// fillCells copies the posted values into cells, and returns the variables for which the page had no field.
func fillCells(cells, posted []views.TryCell) (unasked []string) {
	for i, cell := range cells {
		if at := slices.IndexFunc(posted, func(p views.TryCell) bool { return p.Column == cell.Column }); at >= 0 {
			cells[i].Value = posted[at].Value
		} else {
			unasked = append(unasked, "{{"+cell.Column+"}}")
		}
	}
	return unasked
}

func rowOf(cells []views.TryCell) (row eval.Row) {
	var columns []string
	roles := eval.Roles{Query: eval.VarQuery}
	for _, cell := range cells {
		columns, row.Cells = append(columns, cell.Column), append(row.Cells, cell.Value)
		switch cell.Column {
		case eval.VarReference:
			roles.Reference = cell.Column
		case eval.VarPassages:
			roles.Passages = cell.Column
		}
	}
	row.Header = eval.NewHeader(columns, roles)
	return row
}
