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
		passKey, faultsKey,
	},
	Calls: 1, Start: startJudge, check: checkJudge, build: newJudge,
	columns:           func(spec eval.Scorer, header *eval.Header) []string { return header.ColumnsIn(spec.Prompt) },
	readsPassages:     func(spec eval.Scorer) bool { return UsePassages(spec.Prompt) },
	usesReferenceList: func(spec eval.Scorer, scope eval.Scope) bool { return usesReference(spec.Prompt, scope) },
}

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
	if err != nil && blank(spec.Prompt) {
		problems.Nest("", err)
		return nil, problems
	}
	if template != nil {
		problems.Nest("", ApplyTemplate(spec, *template))
	}
	problems.Nest("", CheckDescribedScale(*spec, template))
	problems.Nest("", checkPrompt(spec.Prompt, template, env.Scope, eval.VarOutput))
	_, err = eval.ParseFaults(spec.Faults)
	problems.Nest("", err)
	spec.Step = cmp.Or(spec.Step, 1)
	metrics, err := checkScale(spec)
	problems.Nest("", err)
	return metrics, problems.Err()
}

// ApplyTemplate fills in what the scorer leaves out. Beside a prompt of the scorer's own, a template lends its scale.
func ApplyTemplate(spec *eval.Scorer, t eval.JudgeTemplate) error {
	if len(spec.Scale) == 0 {
		spec.Scale, spec.Step = t.Scale, cmp.Or(spec.Step, t.Step)
	}
	if !blank(spec.Prompt) {
		return nil
	}
	spec.Prompt, spec.Step, spec.Pass = t.Prompt, cmp.Or(spec.Step, t.Step), cmp.Or(spec.Pass, t.Pass)
	if len(t.Scale) == 2 && !slices.Equal(spec.Scale, t.Scale) {
		spec.Scale = t.Scale
		return eval.Invalid("scale", "The template %s describes scores from %s to %s. "+
			"Leave the scale out, or write a prompt for yours.", t.Name, decimal(t.Scale[0]), decimal(t.Scale[1]))
	}
	return nil
}

// judge asks a model for a score.
type judge struct {
	metric   eval.Metric
	prompt   *prompt
	format   string
	question question[eval.Verdict]
}

func newJudge(spec eval.Scorer, env Env) (Scorer, error) {
	p, err := parsePrompt(spec.Prompt, env.Scope)
	if err != nil {
		return nil, err
	}
	metric := scaledMetric(spec)
	return &judge{
		metric: metric,
		prompt: p,
		format: "\n\n" + fmt.Sprintf(promptText("judge_format"), scaleText(metric)),
		question: question[eval.Verdict]{
			client: env.Model(spec.Model), params: judgeParams(spec.Params), key: "score",
			schema: objectSchema(field{"reason", stringSchema}, field{"score", scoreSchema(metric)}),
		},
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

func (j *judge) read(verdict json.RawMessage) (eval.Verdict, error) {
	var reply struct{ Reason, Score scalar }
	if err := decodeVerdict(verdict, &reply); err != nil {
		return eval.Verdict{}, err
	}
	value, ok := reply.Score.number()
	if !ok || !j.metric.OnScale(value) {
		return eval.Verdict{}, text.Errorf("the score must be %s, not %s", scaleText(j.metric), quote(string(reply.Score)))
	}
	return single(j.metric, value, text.Verbatim(string(reply.Reason))), nil
}
