// Package themes has a model sort the failures of a task's variant into themes. The model names them and chooses one
// for each row, code counts the rows, and people can correct both.
package themes

import (
	"cmp"
	"context"
	"slices"

	"assay/eval"
	"assay/eval/plan"
	"assay/eval/report"
	"assay/eval/text"
	"assay/jobs/run"
	"assay/store"
)

// DefaultRows is how many failures are read unless a request says otherwise. A theme's share of so many is within
// about three points of its share of any number.
const DefaultRows = 1000

// ErrWithheld keeps themes from a blind reviewer, since a theme says that its rows failed, and why.
var ErrWithheld = eval.Conflict(text.New("Themes show how rows were scored, so they wait until you have finished your blind review, " +
	"or left it under Rows."))

// Session is one person's view of the themes of one variant, for the length of a request.
type Session struct {
	Results *store.Results
	Variant int
	// Models are the workspace's.
	Models []eval.Model

	search eval.ThemeSearch
	failed report.FailedRows
	// failures has the failing outputs in the order in which they are read.
	failures []eval.OutputKey
}

// SearchID identifies the variant's search, and is 0 if it has none.
func (s *Session) SearchID() int64 { return s.search.ID }

// VariantFor returns the index of the variant with a name, or the baseline's without one.
// It refuses a person who has a blind review of the task's rows to finish.
func VariantFor(ctx context.Context, results *store.Results, userID int64, name string) (int, error) {
	frozen := results.Task().Frozen
	variant := frozen.VariantIndex(cmp.Or(name, frozen.Variants[0].Name))
	if variant < 0 {
		return 0, eval.Invalid("variant", "This task has no variant “%s”.", eval.Shorten(name, 60))
	}
	withheld, err := results.WithheldRows(ctx, userID)
	if err == nil && len(withheld) > 0 {
		err = ErrWithheld
	}
	return variant, err
}

// Open begins a person's session on a variant of a task.
func Open(ctx context.Context, w store.Workspace, taskID, userID int64, variant string) (s *Session, err error) {
	s = &Session{}
	if s.Results, err = w.TaskResults(ctx, taskID); err != nil {
		return nil, err
	}
	if s.Variant, err = VariantFor(ctx, s.Results, userID, variant); err != nil {
		return nil, err
	}
	if s.Models, err = w.Models(ctx); err != nil {
		return nil, err
	}
	if s.failed, err = report.LoadFailedRows(ctx, s.Results.Task().Frozen, s.Results, s.Variant); err != nil {
		return nil, err
	}
	s.failures = s.failed.InReadingOrder()
	return s, s.Refresh(ctx)
}

// Refresh reads the themes again, after a change.
func (s *Session) Refresh(ctx context.Context) error {
	searches, err := s.Results.ThemeSearches(ctx)
	s.search = searches.Of(s.Variant)
	return err
}

// Request says how to read the failures. Every field has a default.
type Request struct {
	// Model names a saved model.
	Model string `json:"model"`
	// Rows is the most failures to read, counting those that have been. Of more, a random sample is read.
	Rows int `json:"rows"`
	// Cap counts all that has been spent on these themes.
	Cap eval.Cap `json:"cap"`
}

// withDefaults takes the model of the last start, or else a judge of the task, or else the workspace's first.
func (s *Session) withDefaults(request Request) Request {
	names := []string{s.search.Model.Name}
	for _, scorer := range s.Results.Task().Frozen.Scorers {
		if scorer.Kind.Judges() {
			names = append(names, scorer.Model)
		}
	}
	for _, model := range s.Models {
		names = append(names, model.Name)
	}
	if i := slices.IndexFunc(names, func(name string) bool { return s.model(name).ID != 0 }); i >= 0 {
		request.Model = cmp.Or(request.Model, names[i])
	}
	request.Rows = cmp.Or(request.Rows, min(len(s.failures), cmp.Or(len(s.search.Rows), DefaultRows)))
	return request
}

// model returns the saved model with a name, or the zero Model.
func (s *Session) model(name string) eval.Model {
	if i := slices.IndexFunc(s.Models, func(m eval.Model) bool { return m.Name == name }); i >= 0 {
		return s.Models[i]
	}
	return eval.Model{}
}

// obstacle says why no request could start.
func (s *Session) obstacle() text.Message {
	switch task := s.Results.Task(); {
	case task.Frozen.Primary == "":
		return text.New("This task has no scorer, so it has no failures. Re-score it with one first.")
	case task.Status.Active():
		return text.New("This task is still running. Find its themes once it has stopped.")
	case len(s.failures) == 0:
		return text.New("No row failed, so there is nothing to read.")
	case len(s.Models) == 0:
		return text.New("This workspace has no model to read the failures. Add one under Models.")
	}
	return text.Message{}
}

// unread checks a request that has its defaults, and returns the outputs that it would have read.
func (s *Session) unread(request Request) ([]eval.OutputKey, error) {
	if s.model(request.Model).ID == 0 {
		return nil, eval.Invalid("model", "This workspace has no model named “%s”.", eval.Shorten(request.Model, 60))
	}
	if request.Rows < 1 || min(request.Rows, len(s.failures)) > eval.MaxThemeRows {
		return nil, eval.Invalid("rows", "Read from 1 to %d failures.", text.Count(eval.MaxThemeRows))
	}
	chosen := slices.Clone(s.failures[:min(request.Rows, len(s.failures))])
	return slices.DeleteFunc(chosen, func(key eval.OutputKey) bool {
		row, _ := s.search.Row(key.Position)
		return row.Theme() != eval.NoTheme
	}), nil
}

// Start queues the reading of the failures that have no theme yet. With none, it does nothing.
func (s *Session) Start(ctx context.Context, request Request) error {
	if obstacle := s.obstacle(); !obstacle.IsZero() {
		return eval.Conflict(obstacle)
	}
	request = s.withDefaults(request)
	outputs, err := s.unread(request)
	if err != nil || len(outputs) == 0 {
		return err
	}
	model := s.model(request.Model)
	var problems eval.Problems
	problems.Nest("cap", plan.CheckCap(request.Cap, &eval.Frozen{Models: map[string]eval.Model{model.Name: model}}))
	if !run.CapReached(request.Cap, s.search.Usage).IsZero() {
		problems.Add("cap", "%s", text.Of(run.ErrThemeCap))
	}
	if err := problems.Err(); err != nil {
		return err
	}
	return s.Results.StartThemeSearch(ctx, s.Variant, model, request.Cap, outputs)
}
