package score_test

import (
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/score"
)

func pairwise(t *testing.T, template string, env score.Env) *score.Pairwise {
	t.Helper()
	spec, err := score.CheckPairwise(eval.PairwiseJudge{Model: "j", Template: template}, env)
	if err != nil {
		t.Fatal(err)
	}
	judge, err := score.NewPairwise(spec, env)
	if err != nil {
		t.Fatal(err)
	}
	return judge
}

func TestPairwiseNeedsBothOrdersToAgree(t *testing.T) {
	for _, c := range []struct {
		baselineFirst, variantFirst string
		want                        eval.Outcome
		flipped                     bool
	}{
		{"B", "a", eval.Win, false},
		{"A", "B", eval.Loss, false},
		{"tie", "Tie", eval.Tie, false},
		{"A", "A", eval.Tie, true},
		{"B", "B", eval.Tie, true},
		{"B", "tie", eval.Tie, true},
		{"A", "tie", eval.Tie, true},
		{"tie", "A", eval.Tie, true},
		{"tie", "B", eval.Tie, true},
	} {
		judge := replies(t, `{"reason": "One.", "winner": "`+c.baselineFirst+`"}`,
			`{"reason": "Two.", "winner": "`+c.variantFirst+`"}`)
		verdict, err := pairwise(t, "", judge.env).Compare(t.Context(), newCase("OLD", ""), newCase("NEW", ""), memo{})
		if err != nil {
			t.Fatal(err)
		}
		first, second, _ := strings.Cut(verdict.Preference.Reason.String(), "\n")
		if p := verdict.Preference; p.Outcome != c.want || p.Flipped != c.flipped || p.Identical ||
			!strings.Contains(first, "baseline as A") || !strings.HasSuffix(first, "One.") || !strings.HasSuffix(second, "Two.") {
			t.Errorf("%s then %s gave %+v", c.baselineFirst, c.variantFirst, p)
		}
		calls := judge.wantCalls(t, 2)
		if !strings.Contains(calls[0].User, "<data_answer_a>\nOLD") ||
			strings.NewReplacer("OLD", "NEW", "NEW", "OLD").Replace(calls[0].User) != calls[1].User {
			t.Errorf("the orders are not mirror images:\n%s\n\n%s", calls[0].User, calls[1].User)
		}
	}
}

func TestIdenticalOutputsTieWithoutACall(t *testing.T) {
	judge := replies(t, "")
	verdict, err := pairwise(t, "", judge.env).Compare(t.Context(), newCase("same", ""), newCase("same\n", ""), memo{})
	if err != nil || verdict.Preference.Outcome != eval.Tie || !verdict.Preference.Identical {
		t.Errorf("got %+v, %v", verdict.Preference, err)
	}
	judge.wantCalls(t, 0)
}

func TestPairwiseKeepsTheFirstOrder(t *testing.T) {
	judge := replies(t, `{"winner": "B"}`, `{"winner": "both"}`, `{"winner": "A or B"}`, `{"winner": "A"}`)
	p, kept := pairwise(t, "", judge.env), memo{}
	verdict, err := p.Compare(t.Context(), newCase("old", ""), newCase("new", ""), kept)
	wantError(t, verdict, err, "the winner must be")
	verdict, err = p.Compare(t.Context(), newCase("old", ""), newCase("new", ""), kept)
	if err != nil || verdict.Preference.Outcome != eval.Win {
		t.Errorf("got %+v, %v", verdict.Preference, err)
	}
	judge.wantCalls(t, 4)
}

func TestPairwiseSeesThePassagesOfBoth(t *testing.T) {
	judge := replies(t, `{"winner": "tie"}`)
	judge.env.Templates = []eval.JudgeTemplate{{Name: "own", Pairwise: true, Prompt: "{{passages}}|{{output_a}}{{output_b}}"}}
	_, err := pairwise(t, "own", judge.env).Compare(t.Context(), newCase("a", "", "p", "q"), newCase("b", "", "r", "p"), memo{})
	for _, call := range judge.wantCalls(t, 2) {
		if err != nil || !strings.HasPrefix(call.User, "[1] p\n\n[2] q\n\n[3] r|") {
			t.Errorf("the prompt is %q; %v", call.User, err)
		}
	}
}

func TestCheckPairwise(t *testing.T) {
	for _, c := range []struct {
		spec           eval.PairwiseJudge
		field, message string
	}{
		{eval.PairwiseJudge{}, "model", "Choose the model"},
		{eval.PairwiseJudge{Model: "j", Template: "tone"}, "template", "better_answer"},
		{eval.PairwiseJudge{Model: "j", Prompt: "{{output_a}}"}, "prompt", "must use {{output_b}}"},
		{eval.PairwiseJudge{Model: "j", Prompt: "{{output}}"}, "prompt", "no variable {{output}}"},
	} {
		_, err := score.CheckPairwise(c.spec, newEnv())
		wantProblem(t, c.spec.Prompt+c.spec.Template, err, c.field, c.message)
	}
}
