package score

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// CheckPairwise returns the judge with its template expanded into its prompt. Bad input comes back as eval.Problems.
func CheckPairwise(spec eval.PairwiseJudge, env Env) (eval.PairwiseJudge, error) {
	problems := checkKeys(eval.Scorer{Model: spec.Model, Params: spec.Params}, modelKey, paramsKey)
	if eval.Blank(spec.Prompt) {
		spec.Template = cmp.Or(spec.Template, DefaultPairwise)
	}
	template, err := findTemplate(spec.Template, env, true)
	if eval.Blank(spec.Prompt) {
		if err != nil {
			problems.Nest("", err)
			return spec, problems
		}
		spec.Prompt = template.Prompt
	}
	problems.Nest("", checkPrompt(spec.Prompt, template, pairScope(env.Scope), eval.VarOutputA, eval.VarOutputB))
	return spec, problems.Err()
}

func pairScope(scope eval.Scope) eval.Scope {
	scope.Output, scope.Pair = false, true
	return scope
}

// Pairwise is the judge that compares two outputs. It is safe for concurrent use.
type Pairwise struct {
	prompt   *prompt
	format   string
	question question[choice]
}

// choice is the verdict on one order. Its winner is "a", "b" or "tie".
type choice struct{ winner, reason string }

// NewPairwise builds the judge from a checked spec.
func NewPairwise(spec eval.PairwiseJudge, env Env) (*Pairwise, error) {
	p, err := parsePrompt(spec.Prompt, pairScope(env.Scope))
	if err != nil {
		return nil, err
	}
	return &Pairwise{
		prompt: p,
		format: "\n\n" + promptText("pairwise_format"),
		question: question[choice]{
			client: env.Model(spec.Model), params: judgeParams(spec.Params), language: env.Language,
			key: "winner", schema: choiceSchema(),
		},
	}, nil
}

// choiceSchema has two reviews that are never read: a judge that has not weighed each output alone favours the first.
func choiceSchema() json.RawMessage {
	return objectSchema(field{"review_a", stringSchema}, field{"review_b", stringSchema}, field{"reason", stringSchema},
		field{"winner", `{"type":"string","enum":["A","B","tie"]}`})
}

// Compare judges a variant's output against the baseline's in both orders. Only orders that agree give a win or a loss.
// Its errors are as those of Scorer.Score.
func (p *Pairwise) Compare(ctx context.Context, baseline, variant eval.Case, memo Memo) (eval.Verdict, error) {
	baseline.Output, variant.Output = eval.WithCalls(baseline.Output, baseline.ToolCalls), eval.WithCalls(variant.Output, variant.ToolCalls)
	if strings.TrimSpace(baseline.Output) == strings.TrimSpace(variant.Output) {
		same := &eval.Preference{Outcome: eval.Tie, Identical: true, Reason: text.New("The outputs are identical.")}
		return eval.Verdict{Preference: same}, nil
	}
	c := eval.Case{Passages: Union(baseline.Passages, variant.Passages)}
	var prompts [2]string
	for i, order := range [2][2]eval.Case{{baseline, variant}, {variant, baseline}} {
		historyA, _ := order[0].Row.History()
		c.Row, c.OutputA, c.OutputB = baseline.Row.After(historyA), order[0].Output, order[1].Output
		c.HistoryB, _ = order[1].Row.History()
		user, err := p.prompt.render(c)
		if err != nil {
			return eval.Verdict{}, err
		}
		prompts[i] = user + p.format
	}
	first, err := p.question.askOnce(ctx, memo, "baseline_first", prompts[0], readChoice)
	if err != nil {
		return eval.Verdict{}, err
	}
	second, err := p.question.ask(ctx, prompts[1], readChoice)
	if err != nil {
		return eval.Verdict{}, err
	}
	return eval.Verdict{Preference: prefer(first, second)}, nil
}

// Union gives {{passages}} for a pair: what either variant saw, the same in both orders.
func Union(first, second []string) []string {
	all := slices.Clone(first)
	for _, passage := range second {
		if !slices.Contains(first, passage) {
			all = append(all, passage)
		}
	}
	return all
}

func readChoice(verdict json.RawMessage) (choice, error) {
	var reply struct{ Reason, Winner scalar }
	if err := decodeVerdict(verdict, &reply); err != nil {
		return choice{}, err
	}
	winner := strings.ToLower(string(reply.Winner))
	if winner != "a" && winner != "b" && winner != "tie" {
		return choice{}, text.Errorf(`the winner must be "A", "B" or "tie", not %s`, quote(string(reply.Winner)))
	}
	return choice{winner, string(reply.Reason)}, nil
}

// outcome is what a choice means for the variant, given the letter that it had.
func (c choice) outcome(variant string) eval.Outcome {
	switch c.winner {
	case "tie":
		return eval.Tie
	case variant:
		return eval.Win
	}
	return eval.Loss
}

// The outcome of each order, in words.
var (
	withBaselineFirst = map[eval.Outcome]text.Message{
		eval.Win:  text.New("With the baseline as A and the variant as B, the variant wins."),
		eval.Loss: text.New("With the baseline as A and the variant as B, the baseline wins."),
		eval.Tie:  text.New("With the baseline as A and the variant as B, a tie."),
	}
	withVariantFirst = map[eval.Outcome]text.Message{
		eval.Win:  text.New("With the variant as A and the baseline as B, the variant wins."),
		eval.Loss: text.New("With the variant as A and the baseline as B, the baseline wins."),
		eval.Tie:  text.New("With the variant as A and the baseline as B, a tie."),
	}
)

func prefer(baselineFirst, variantFirst choice) *eval.Preference {
	first, second := baselineFirst.outcome("b"), variantFirst.outcome("a")
	preference := &eval.Preference{
		Outcome: first,
		Reason: text.New("%s %s\n%s %s",
			withBaselineFirst[first], baselineFirst.reason, withVariantFirst[second], variantFirst.reason),
	}
	if first != second {
		preference.Outcome, preference.Flipped = eval.Tie, true
	}
	return preference
}
