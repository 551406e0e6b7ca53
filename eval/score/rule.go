package score

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/semaphore"

	"assay/eval"
	"assay/eval/text"
)

var ruleKind = Kind{
	Name: eval.ScorerRule, Title: text.New("Rules"), Hint: text.New("Exact checks and text overlap. No calls."), Icon: "task",
	Keys: []Key{
		{
			Name: "combine", Type: Choice, Label: text.New("Combine the rules"), Setting: text.New("Combine"),
			Noun: text.New("way to combine rules"),
			Choices: []Option{
				{"all", text.New("All must pass")}, {"any", text.New("One must pass")}, {"mean", text.New("Weighted mean")},
			},
		},
		{Name: "rules", Type: Rules, Setting: text.New("Rule"), Required: text.New("Add at least one rule.")},
	},
	Instant: true, Start: startRules, columns: ruleColumns,
	readsPassages: rulesReadPassages, usesReferenceList: rulesUseReferenceList,
	check: func(_ context.Context, spec *eval.Scorer, env Env) ([]eval.Metric, error) {
		scorer, err := buildRules(spec, env.Scope)
		return scorer.Metrics(), err
	},
	build: func(spec eval.Scorer, env Env) (Scorer, error) { return buildRules(&spec, env.Scope) },
}

func startRules(scope eval.Scope, _ []eval.Scorer) eval.Scorer {
	rule := eval.Rule{Op: UsualOp}
	if scope.Header.Roles.Reference != "" {
		rule.Value = "{{" + eval.VarReference + "}}"
	}
	return eval.Scorer{Name: "rules", Rules: []eval.Rule{rule}}
}

func ruleColumns(spec eval.Scorer, header *eval.Header) (columns []string) {
	for _, r := range spec.Rules {
		columns = slices.Concat(columns, header.ColumnsIn(r.Value), header.ColumnsIn(r.Values...))
	}
	return columns
}

func rulesReadPassages(spec eval.Scorer) bool {
	return slices.ContainsFunc(spec.Rules, func(r eval.Rule) bool { return UsePassages(r.Value) || UsePassages(r.Values...) })
}

func rulesUseReferenceList(spec eval.Scorer, scope eval.Scope) bool {
	return slices.ContainsFunc(spec.Rules, func(r eval.Rule) bool {
		// A rule that takes a list reads its value as one, and says itself whether one item or all are needed.
		if op, _ := FindOp(r.Op); op.Takes("values") {
			return usesReference(strings.Join(r.Values, "\n"), scope)
		}
		return usesReference(r.Value, scope)
	})
}

// test applies one rule.
type test func(e *effort, c eval.Case) (result, error)

// builder fills in a rule's defaults and returns its test.
type builder func(r *ruleSpec, scope eval.Scope) (test, error)

// ruleSpec is a rule as written, with its op.
type ruleSpec struct {
	eval.Rule
	op Op
}

// rule is a rule ready to apply.
type rule struct {
	// label names the rule in reasons and errors.
	label       text.Message
	test        test
	not, graded bool
	weight      float64
}

// rules is a rule scorer.
type rules struct {
	metric     eval.Metric
	combine    string
	rules      []rule
	queue      *semaphore.Weighted
	listsUnmet bool
}

func buildRules(spec *eval.Scorer, scope eval.Scope) (*rules, error) {
	var problems eval.Problems
	spec.Combine, spec.Rules = cmp.Or(spec.Combine, "all"), slices.Clone(spec.Rules)
	s := &rules{
		metric:  eval.Metric{Name: spec.Name, Scorer: spec.Name, Max: 1, Step: 1},
		combine: spec.Combine, queue: semaphore.NewWeighted(scoringCores), listsUnmet: spec.ListsUnmet(),
	}
	var weights float64
	for i := range spec.Rules {
		r, err := buildRule(&spec.Rules[i], spec.Combine, scope)
		problems.Nest(fmt.Sprintf("rules[%d]", i), err)
		r.label = ruleLabel(spec.Rules, i)
		if r.graded || spec.Combine == "mean" && len(spec.Rules) > 1 {
			s.metric.Step = 0
		}
		s.rules, weights = append(s.rules, r), weights+r.weight
	}
	if len(spec.Rules) > 0 && problems == nil && !(weights > 0 && finite(weights)) {
		problems.Add("rules", "The weights must add up to a number above 0.")
	}
	return s, problems.Err()
}

// OpLabel names what a rule checks: in English by its keys in a task file, and in other languages as the wizard does.
func OpLabel(r eval.Rule) text.Message {
	op, _ := FindOp(r.Op)
	label := op.Label.Spelled(r.Op)
	if r.Not {
		return text.New("not %s@@rule", label)
	}
	return label
}

// ruleLabel names one of a scorer's rules.
func ruleLabel(all []eval.Rule, i int) text.Message {
	keys := OpLabel(all[i])
	if len(all) > 1 {
		return text.New("Rule %d (%s)", i+1, keys)
	}
	return text.New("Rule %s", keys)
}

// RuleText writes a rule in the words of a task file, such as "not contains sorry".
func RuleText(r eval.Rule) string {
	words := strings.TrimSpace(r.Op + " " + cmp.Or(r.Value, strings.Join(r.Values, ", ")))
	if r.Not {
		return "not " + words
	}
	return words
}

// isGraded reports whether a rule gives a degree of likeness, and neither passes nor fails.
func isGraded(r eval.Rule) bool {
	op, _ := FindOp(r.Op)
	return op.Graded && r.Threshold == nil
}

func buildRule(written *eval.Rule, combine string, scope eval.Scope) (rule, error) {
	op, ok := FindOp(written.Op)
	if !ok {
		var names []string
		for _, op := range Ops {
			names = append(names, op.Op)
		}
		return rule{}, eval.Invalid("op", "%s", choose(text.New("rule"), written.Op, names))
	}
	problems := strayKeys(*written, text.New("The rule %s", op.Op), op.Fields, "op", "not", "weight")
	r := rule{not: written.Not, graded: isGraded(*written), weight: 1}
	if written.Weight != nil {
		switch r.weight = *written.Weight; {
		case !finite(r.weight) || r.weight < 0:
			problems.Add("weight", "A weight must be a number, 0 or more.")
		case combine != "mean" && r.weight != 1:
			problems.Add("weight", "Weights count only in a mean. Set combine to mean, or remove the weight.")
		}
	}
	if op.Units != nil {
		if written.Unit = cmp.Or(written.Unit, op.Units[0]); !slices.Contains(op.Units, written.Unit) {
			problems.Add("unit", "%s", choose(text.New("unit"), written.Unit, op.Units))
		}
	}
	spec := ruleSpec{*written, op}
	var err error
	r.test, err = op.build(&spec, scope)
	*written = spec.Rule
	problems.Nest("", err)
	return r, problems.Err()
}

func (s *rules) Metrics() []eval.Metric { return []eval.Metric{s.metric} }

// Score applies every rule. An error in one is the row's error, whatever the others give.
func (s *rules) Score(ctx context.Context, c eval.Case, _ Memo) (eval.Verdict, error) {
	e := &effort{ctx: ctx, queue: s.queue}
	defer e.end()
	lowest, highest, sum, weights := 1.0, 0.0, 0.0, 0.0
	var passed, others []text.Message
	var unmet []string
	for i, r := range s.rules {
		found, err := r.test(e, c)
		if err != nil {
			return eval.Verdict{}, text.Errorf("%s: %w", r.label, blameStop(e.ctx, err))
		}
		value := found.value
		if r.not {
			value = 1 - value
		}
		switch {
		case r.graded:
			others = append(others, text.New("%s scored %.3f: %s.", r.label, value, found))
		case value == 0:
			others = append(others, text.New("%s failed: %s.", r.label, found))
			if s.listsUnmet && r.weight > 0 {
				unmet = append(unmet, strconv.Itoa(i+1))
			}
		default:
			passed = append(passed, text.New("%s passed: %s.", r.label, found))
		}
		lowest, highest = min(lowest, value), max(highest, value)
		sum, weights = sum+r.weight*value, weights+r.weight
	}
	value := lowest
	switch s.combine {
	case "any":
		value = highest
	case "mean":
		value = sum / weights
	}
	// The reason starts with the rules that decided the score.
	if value == 1 {
		passed, others = others, passed
	}
	verdict := single(s.metric, value, text.Lines(append(others, passed...)...))
	verdict.Unmet = unmet
	return verdict, nil
}
