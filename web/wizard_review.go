package web

import (
	"errors"
	"slices"

	"assay/eval"
	"assay/eval/draft"
	"assay/eval/llm"
	"assay/eval/plan"
	"assay/eval/text"
	"assay/store"
	"assay/views/wizard"
)

// loadWizard gathers what a form can refer to, and reads its spec.
func (s *Server) loadWizard(r *request, form draft.Form) (*wizard.Wizard, error) {
	catalog, err := s.jobs.Runner.Catalog(r.ctx, r.workspace, store.Submission{SourceID: form.SourceID})
	if err == nil && form.SourceID == 0 {
		catalog.Sets, err = r.workspace.Sets(r.ctx)
	}
	if err != nil {
		return nil, err
	}
	return &wizard.Wizard{Draft: draft.New(form, catalog)}, nil
}

// reviewRows finds what only the rows can tell: labels that cannot be read, and the conversations.
func (s *Server) reviewRows(r *request, w *wizard.Wizard) error {
	frozen, err := s.jobs.Runner.Check(r.ctx, r.workspace, r.wizardSubmission(w))
	if w.Problems = eval.ProblemsIn(err); w.Problems != nil {
		return nil //nolint:nilerr // the page shows the problems
	} else if err != nil {
		return err
	}
	w.Outline = frozen // a sample of whole conversations may have gained rows
	w.Conversations, err = r.workspace.RowsOf(frozen).Conversations(r.ctx)
	return err
}

// reviewWizard finds the form's problems, and what can be shown in spite of them.
func (s *Server) reviewWizard(r *request, w *wizard.Wizard) error {
	w.Read()
	w.Outline, w.Problems = plan.Outline(r.ctx, w.Spec, w.Catalog)
	if w.Problems == nil && (len(w.Spec.Labels) > 0 || w.Outline.Roles.HasConversations()) {
		if err := s.reviewRows(r, w); err != nil {
			return err
		}
	}
	twin, err := r.workspace.TaskNamed(r.ctx, w.Spec.Name)
	if err == nil && twin.ID != w.Form.DraftID {
		w.Problems = slices.Insert(w.Problems, 0, eval.ProblemsIn(store.NameTaken(text.New("task"), w.Spec.Name))...)
	} else if err != nil && !errors.Is(err, eval.ErrNotFound) {
		return err
	}
	if w.Outline.Columns != nil {
		w.Example, err = exampleCase(r, *w.Outline)
		return err
	}
	return nil
}

// exampleCase returns the first row of the first set, with a stand-in for whatever only a call would give.
func exampleCase(r *request, outline eval.Frozen) (*eval.Case, error) {
	outline.Rows = outline.SetRows() // so that no sample is drawn
	rows, err := r.workspace.RowsOf(&outline).Rows(r.ctx, []int{0})
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	row := rows[0]
	output := func(variant int, standIn string) string {
		if variant < len(outline.Variants) && outline.Variants[variant].App.Kind == eval.AppRecorded {
			answer, _ := llm.SplitReasoning(row.Cell(outline.Variants[variant].App.Column))
			return answer
		}
		return standIn
	}
	example := &eval.Case{
		Row: row, Passages: row.Passages(),
		Output:  output(0, text.T(r.ctx, "‹the application’s output›")),
		OutputA: output(0, text.T(r.ctx, "‹one variant’s output›")),
		OutputB: output(1, text.T(r.ctx, "‹the other variant’s output›")),
	}
	if len(outline.Variants) > 0 {
		example.Tools = outline.Variants[0].App.ToolsText()
		if app := outline.Variants[0].App; app.Kind == eval.AppRecorded {
			example.Passages = eval.ParsePassages(row.Cell(app.PassagesColumn))
			example.ToolCalls, _ = eval.ParseToolCalls(row.Cell(app.ToolCallsColumn)) // the task reports a cell that cannot be read
		} else if app.Kind == eval.AppHTTP || app.Knowledge != nil {
			example.Passages = []string{text.T(r.ctx, "‹the passages that the application retrieves›")}
		}
	}
	return example, nil
}
