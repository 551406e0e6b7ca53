package web

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"assay/eval"
	"assay/eval/export"
	"assay/eval/report"
	"assay/eval/text"
	"assay/store"
	"assay/web/api"
)

func (s *Server) apiSummary(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	summary, err := s.readersSummary(r, results)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, summary)
}

// apiWithheld returns the rows that an annotator is to review blind. An analyst's program must get every row,
// so it ends their part in those reviews instead.
func (r *request) apiWithheld(results *store.Results) (map[int]bool, error) {
	if r.role.Includes(store.Analyst) {
		return nil, results.Reveal(r.ctx, r.user.ID)
	}
	return results.WithheldRows(r.ctx, r.user.ID)
}

func apiResults(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	withheld, err := r.apiWithheld(results)
	if err != nil {
		return err
	}
	paging, err := r.apiPaging()
	if err != nil {
		return err
	}
	paging.Total = results.Task().Frozen.Rows
	var positions []int
	for position := paging.Offset(); position < min(paging.Offset()+paging.Size, paging.Total); position++ {
		if !withheld[position] {
			positions = append(positions, position)
		}
	}
	annotations, err := results.AnnotationsAt(r.ctx, positions)
	if err != nil {
		return err
	}
	return streamPage(r, paging, func(yield func(api.Result, error) bool) {
		for line, err := range results.RepeatsAt(r.ctx, positions) {
			if err != nil {
				yield(api.Result{}, err)
				return
			}
			for _, result := range export.ResultLines(results.Task(), line, annotations) {
				if !yield(api.Result{Position: line.Row.Position, ResultLine: result}, nil) {
					return
				}
			}
		}
	})
}

// resultWith returns the result that holds an annotation.
func resultWith(r *request, results *store.Results, a eval.Annotation) (api.Result, error) {
	line, err := results.LineAt(r.ctx, a.Position, a.Repeat)
	if err != nil {
		return api.Result{}, err
	}
	annotations, err := results.AnnotationsAt(r.ctx, []int{a.Position})
	return api.Result{Position: a.Position, ResultLine: export.ResultLines(results.Task(), line, annotations)[max(a.Variant, 0)]}, err
}

// annotationBody is an annotation with its variants by name.
type annotationBody struct {
	Position *int   `json:"position"`
	Variant  string `json:"variant"`
	// Repeat counts from 1.
	Repeat     *int              `json:"repeat"`
	Rating     eval.Rating       `json:"rating"`
	Categories map[string]string `json:"categories"`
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
	for _, metric := range slices.Sorted(maps.Keys(b.Categories)) {
		if i := frozen.MetricIndex(metric); i < 0 || frozen.Metrics[i].Categories == nil {
			problems.Add("categories", "This task has no metric “%s” with categories.", eval.Shorten(metric, eval.MaxNameLength))
		} else if named, err := a.WithIn(frozen, eval.FieldScore+metric, b.Categories[metric]); err != nil {
			problems.Add("categories."+metric, "%s", eval.ProblemsIn(err)[0].Message)
		} else {
			a = named
		}
	}
	if b.Variant != "" {
		a.Variant = variant("variant", b.Variant)
	} else if len(frozen.Variants) == 1 {
		a.Variant = 0
	}
	if b.Repeat != nil {
		a.Repeat = *b.Repeat - 1
	} else if frozen.RepeatCount() > 1 {
		problems.Add("repeat", "This task has repeats. Say which one you mean, from 1 to %d.", frozen.RepeatCount())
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
	if withheld, err := r.apiWithheld(results); err != nil || withheld[annotation.Position] {
		return cmp.Or(err, error(errWithheld))
	}
	annotation.UserID = r.user.ID
	if _, err := results.Annotate(r.ctx, annotation); err != nil {
		return err
	}
	result, err := resultWith(r, results, annotation)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, result)
}

// apiExport waits for the file. It goes on being written if the sender gives up, and asking again finds it.
func (s *Server) apiExport(r *request) error {
	format, err := eval.ParseFormat(cmp.Or(r.QueryParam("format"), string(eval.XLSX)))
	if err != nil {
		return eval.Invalid("format", "%v", err)
	}
	language, err := eval.FindLanguage(r.QueryParam("language"))
	if err != nil {
		return err
	}
	id, err := s.jobs.Exports.Request(text.WithLanguage(r.ctx, language), r.workspace, r.id("task"), r.user.ID, format)
	if err != nil {
		return err
	}
	export, err := s.jobs.Exports.Wait(r.ctx, r.workspace, id)
	if err != nil {
		return err
	}
	if export.Language != language.Stored() {
		return eval.Conflict(text.New("You have since asked for this file in another language. Ask for one at a time."))
	}
	return s.sendExport(r, export)
}
