package web

import (
	"cmp"
	"net/http"

	"assay/eval"
	"assay/eval/report"
	"assay/store"
	"assay/web/api"
)

func apiSummary(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	summary, err := results.Summary(r.ctx)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, summary)
}

func apiResults(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	withheld, err := r.withheld(results)
	if err != nil {
		return err
	}
	return replyPage(r, func(offset, limit int) ([]api.Result, int, error) {
		rows := results.Task().Frozen.Rows
		var positions []int
		for position := offset; position < min(offset+limit, rows); position++ {
			if !withheld[position] {
				positions = append(positions, position)
			}
		}
		items, err := resultsAt(r, results, positions)
		return items, rows, err
	})
}

func resultsAt(r *request, results *store.Results, positions []int) ([]api.Result, error) {
	lines, err := results.LinesAt(r.ctx, positions)
	if err != nil {
		return nil, err
	}
	annotations, err := results.AnnotationsAt(r.ctx, positions)
	var items []api.Result
	for _, line := range lines {
		for _, result := range report.ResultLines(results.Task(), line, annotations) {
			items = append(items, api.Result{Position: line.Row.Position, ResultLine: result})
		}
	}
	return items, err
}

// annotationBody is an annotation with its variants by name.
type annotationBody struct {
	Position *int        `json:"position"`
	Variant  string      `json:"variant"`
	Rating   eval.Rating `json:"rating"`
	// Scores are pointers so that null is not read as a score of 0.
	Scores     map[string]*float64 `json:"scores"`
	Tags       []string            `json:"tags"`
	Note       string              `json:"note"`
	Correction string              `json:"correction"`
	Best       *string             `json:"best"`
}

func (b annotationBody) annotation(frozen *eval.Frozen) (eval.Annotation, error) {
	if b.Position == nil {
		return eval.Annotation{}, eval.Invalid("position", "Give the row's position, as the results show it.")
	}
	var problems eval.Problems
	variant := func(field, name string) int {
		i := frozen.VariantIndex(name)
		if i < 0 && (field != "best" || name != report.BestName(frozen, eval.BestTie)) {
			problems.Add(field, "This task has no variant “%s”.", eval.Shorten(name, eval.MaxNameLength))
		}
		return i
	}
	a := eval.Annotation{
		Position: *b.Position, Variant: eval.WholeRow, Scores: map[string]float64{},
		Rating: b.Rating, Tags: b.Tags, Note: b.Note, Correction: b.Correction,
	}
	for metric, score := range b.Scores {
		if score != nil {
			a.Scores[metric] = *score
		}
	}
	if b.Variant != "" {
		a.Variant = variant("variant", b.Variant)
	} else if len(frozen.Variants) == 1 {
		a.Variant = 0
	}
	if b.Best != nil {
		a.Best = new(max(variant("best", *b.Best), eval.BestTie))
	}
	return a, problems.Err()
}

// apiAnnotate replies with the line of results that holds the annotation.
func apiAnnotate(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	var body annotationBody
	if err := r.bindJSON(&body); err != nil {
		return err
	}
	annotation, err := body.annotation(results.Task().Frozen)
	if err != nil {
		return err
	}
	if withheld, err := r.withheld(results); err != nil || withheld[annotation.Position] {
		return cmp.Or(err, error(errWithheld))
	}
	annotation.UserID = r.user.ID
	if _, err := results.Annotate(r.ctx, annotation); err != nil {
		return err
	}
	items, err := resultsAt(r, results, []int{annotation.Position})
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, items[max(annotation.Variant, 0)])
}

// apiExport waits for the file. It goes on being written if the sender gives up, and asking again finds it.
func (s *Server) apiExport(r *request) error {
	format, err := report.ParseFormat(cmp.Or(r.QueryParam("format"), string(report.XLSX)))
	if err != nil {
		return eval.Invalid("format", "%v", err)
	}
	id, err := s.jobs.Export(r.ctx, r.workspace, r.id("task"), r.user.ID, format)
	if err != nil {
		return err
	}
	export, err := s.jobs.WaitExport(r.ctx, r.workspace, id)
	if err != nil {
		return err
	}
	return s.sendExport(r, export)
}
