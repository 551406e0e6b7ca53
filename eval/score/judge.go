package score

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

var judgeKind = Kind{
	Name: eval.ScorerJudge, Title: text.New("Judge"), Hint: text.New("A model reads each output and scores it."), Icon: "judge",
	Keys: []Key{
		modelKey, paramsKey,
		{Name: "prompt", Type: LongText, Label: text.New("Prompt"), Setting: text.New("Prompt")},
		{Name: "template", Type: Text, Setting: text.New("Template")},
		scaleKey,
		{Name: "step", Type: Number, Label: text.New("Step"), Placeholder: text.Verbatim("1")},
		categoriesKey, checklistKey, passKey, faultsKey,
	},
	Calls: 1, Start: startJudge, check: checkJudge, build: newJudge, sheet: judgeSheet,
	columns:           func(spec eval.Scorer, header *eval.Header) []string { return header.ColumnsIn(templatesOf(spec)) },
	readsPassages:     func(spec eval.Scorer) bool { return UsePassages(spec.Prompt) },
	readsCalls:        func(spec eval.Scorer) bool { return UseCalls(spec.Prompt) },
	usesReferenceList: func(spec eval.Scorer, scope eval.Scope) bool { return usesReference(templatesOf(spec), scope) },
}

// templatesOf returns all of a judge's text that may hold variables.
func templatesOf(spec eval.Scorer) string { return spec.Prompt + "\n" + string(spec.Checklist) }

// startJudge takes the first of Assay's templates that the task can use and does not use yet.
func startJudge(scope eval.Scope, others []eval.Scorer) eval.Scorer {
	for _, t := range Templates() {
		used := slices.ContainsFunc(others, func(s eval.Scorer) bool { return s.Template == t.Name })
		if !t.Pairwise && !used && Missing(t, scope) == nil {
			return eval.Scorer{Name: t.Name, Template: t.Name}
		}
	}
	return eval.Scorer{}
}

func checkJudge(_ context.Context, spec *eval.Scorer, env Env) ([]eval.Metric, error) {
	var problems eval.Problems
	template, err := findTemplate(spec.Template, env, false)
	if err != nil && eval.Blank(spec.Prompt) {
		problems.Nest("", err)
		return nil, problems
	}
	if template != nil {
		problems.Nest("", ApplyTemplate(spec, *template))
	}
	if err := CheckVerdictKeys(*spec); err != nil {
		return nil, err
	}
	if spec.Checklist != "" && eval.Blank(spec.Prompt) {
		spec.Prompt = promptText("checklist")
	}
	problems.Nest("", CheckDescribedScale(*spec, template))
	problems.Nest("", checkPrompt(spec.Prompt, template, env.Scope, eval.VarOutput))
	_, err = eval.ParseFaults(spec.Faults)
	problems.Nest("", err)
	metrics, err := judgeMetrics(spec, env.Scope)
	problems.Nest("", err)
	return metrics, problems.Err()
}

func judgeMetrics(spec *eval.Scorer, scope eval.Scope) ([]eval.Metric, error) {
	switch {
	case spec.Categories != nil:
		return checkCategories(*spec)
	case spec.Checklist != "":
		return checkChecklist(*spec, scope)
	}
	spec.Step = cmp.Or(spec.Step, 1)
	return checkScale(spec)
}

func hasScale(spec eval.Scorer) bool { return spec.Categories == nil && spec.Checklist == "" }

// CheckVerdictKeys refuses a judge that has more than one of a scale, categories and a checklist.
func CheckVerdictKeys(spec eval.Scorer) error {
	switch {
	case spec.Categories != nil && spec.Checklist != "":
		return eval.Invalid("checklist", "A judge takes categories or a checklist, not both. Remove one, or add a second judge.")
	case hasScale(spec):
	case len(spec.Scale) > 0:
		return eval.Invalid("scale", "A judge with categories or a checklist has no scale. Leave it out.")
	case spec.Step != 0:
		return eval.Invalid("step", "A judge with categories or a checklist has no step. Leave it out.")
	}
	return nil
}

// ApplyTemplate fills in what the scorer leaves out. Beside a prompt of the scorer's own, a template lends its scale,
// categories or checklist.
func ApplyTemplate(spec *eval.Scorer, t eval.JudgeTemplate) error {
	if len(spec.Scale) == 0 && hasScale(*spec) {
		spec.Scale, spec.Step, spec.Categories, spec.Checklist = t.Scale, cmp.Or(spec.Step, t.Step), t.Categories, t.Checklist
	}
	if !eval.Blank(spec.Prompt) {
		return nil
	}
	spec.Prompt, spec.Pass = t.Prompt, cmp.Or(spec.Pass, t.Pass)
	if !hasScale(*spec) {
		return nil
	}
	spec.Step = cmp.Or(spec.Step, t.Step)
	if len(t.Scale) == 2 && !slices.Equal(spec.Scale, t.Scale) {
		spec.Scale = t.Scale
		return eval.Invalid("scale", "The template %s describes scores from %s to %s. "+
			"Leave the scale out, or write a prompt for yours.", t.Name, decimal(t.Scale[0]), decimal(t.Scale[1]))
	}
	return nil
}

// judge asks a model for a score or a category.
type judge struct {
	metric   eval.Metric
	prompt   *prompt
	format   string
	question question[eval.Verdict]
	read     reader[eval.Verdict]
}

func newJudge(spec eval.Scorer, env Env) (Scorer, error) {
	p, err := parsePrompt(spec.Prompt, env.Scope)
	if err != nil {
		return nil, err
	}
	q := question[eval.Verdict]{client: env.Model(spec.Model), params: judgeParams(spec.Params), language: env.Language}
	switch {
	case spec.Categories != nil:
		return newCategoryJudge(spec, p, q), nil
	case spec.Checklist != "":
		return newChecklistJudge(spec, env.Scope, p, q)
	}
	metric := scaledMetric(spec)
	q.key, q.schema = "score", objectSchema(field{"reason", stringSchema}, field{"score", scoreSchema(metric)})
	return &judge{
		metric: metric, prompt: p, question: q, format: "\n\n" + fmt.Sprintf(promptText("judge_format"), scaleText(metric)),
		read: func(verdict json.RawMessage) (eval.Verdict, error) { return readScore(metric, verdict) },
	}, nil
}

// scoreSchema lists the scores of a short, whole scale, so that a server which enforces it cannot leave the scale.
func scoreSchema(m eval.Metric) string {
	const longest = 10
	switch {
	case m.Step != math.Trunc(m.Step) || m.Min != math.Trunc(m.Min):
		return numberSchema
	case m.Max-m.Min > longest*m.Step:
		return integerSchema
	}
	var scores []string
	for i := range int((m.Max-m.Min)/m.Step) + 1 {
		scores = append(scores, decimal(m.Min+float64(i)*m.Step))
	}
	return `{"type":"integer","enum":[` + strings.Join(scores, ",") + `]}`
}

func (j *judge) Metrics() []eval.Metric { return []eval.Metric{j.metric} }

func (j *judge) Score(ctx context.Context, c eval.Case, _ Memo) (eval.Verdict, error) {
	user, err := j.prompt.render(c)
	if err != nil {
		return eval.Verdict{}, err
	}
	return j.question.ask(ctx, user+j.format, j.read)
}

func readScore(metric eval.Metric, verdict json.RawMessage) (eval.Verdict, error) {
	var reply struct{ Reason, Score scalar }
	if err := decodeVerdict(verdict, &reply); err != nil {
		return eval.Verdict{}, err
	}
	value, ok := reply.Score.number()
	if !ok || !metric.OnScale(value) {
		return eval.Verdict{}, text.Errorf("the score must be %s, not %s", scaleText(metric), quote(string(reply.Score)))
	}
	return single(metric, value, text.Verbatim(string(reply.Reason))), nil
}
