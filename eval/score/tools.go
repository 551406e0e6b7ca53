package score

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// The metrics of the tools scorer.
const (
	metricToolCalls  = "tool_calls"
	metricToolChoice = "tool_choice"
)

const (
	orderExact = "exact"
	extraAllow = "allow"
	// maxCalls bounds the work of pairing, which compares every expected call with every call that was made.
	maxCalls = 500
)

var toolsKind = Kind{
	Name: eval.ScorerTools, Title: text.New("Tool calls"), Hint: text.New("The right tools, with the right arguments?"), Icon: "application",
	Keys: []Key{
		{
			Name: "order", Type: Choice, Label: text.New("Order of the calls"), Setting: text.New("Order"), Noun: text.New("order"),
			Choices: []Option{{"any", text.New("Any order")}, {orderExact, text.New("As the set lists them")}},
		},
		{
			Name: "extra", Type: Choice, Label: text.New("Calls beyond the expected ones"), Setting: text.New("Extra calls"),
			Noun:    text.New("way to treat extra calls"),
			Choices: []Option{{"fail", text.New("Fail the row")}, {extraAllow, text.New("Are allowed")}},
		},
	},
	Offered:  func(scope eval.Scope) bool { return scope.Header.Roles.ExpectedTools != "" },
	OnlyOnce: text.New("A task can have the tools scorer only once."),
	Meanings: map[string]text.Message{
		metricToolCalls:  text.New("The right tools were called, with the right arguments."),
		metricToolChoice: text.New("The right tools were called, whatever their arguments."),
	},
	Diagnoses: Diagnoses{
		List:  append(slices.Clone(callFaults), eval.DiagnosisRightCalls),
		Title: text.New("Where the tool calls fail"), Column: "call diagnosis",
		Lead: text.New("A row counts under the first of these that applies. " +
			"For a wrong or missing call, look at the tools' descriptions. For a wrong argument, look at its parameter's."),
	},
	Instant: true, check: checkTools, readsCalls: func(eval.Scorer) bool { return true },
	build: func(spec eval.Scorer, _ Env) (Scorer, error) {
		return toolsScorer{ordered: spec.Order == orderExact, allowsExtra: spec.Extra == extraAllow}, nil
	},
	columns: func(_ eval.Scorer, header *eval.Header) []string { return []string{header.Roles.ExpectedTools} },
}

// callFaults lists what can be wrong with an output's calls. The first that applies is its diagnosis.
var callFaults = []eval.Diagnosis{
	eval.DiagnosisUnwantedCall, eval.DiagnosisMalformedCall, eval.DiagnosisWrongTool, eval.DiagnosisMissingCall,
	eval.DiagnosisExtraCall, eval.DiagnosisWrongArgument, eval.DiagnosisWrongOrder,
}

func checkTools(_ context.Context, spec *eval.Scorer, env Env) ([]eval.Metric, error) {
	var problems eval.Problems
	spec.Name, spec.Order, spec.Extra = string(eval.ScorerTools), cmp.Or(spec.Order, "any"), cmp.Or(spec.Extra, "fail")
	if env.Scope.Header.Roles.ExpectedTools == "" {
		problems.Add("kind", "The tools scorer needs the calls that each row expects, in a column named expected_tools. "+
			"Without them, use a judge with the template tool_use.")
	}
	if !env.Scope.ToolCalls {
		problems.Add("kind", "The tools scorer needs the calls of every variant. Give a prompt application its tools, "+
			"a service its tool calls path (tool_calls_path), and recorded outputs their column of calls (tool_calls_column).")
	}
	return toolsScorer{}.Metrics(), problems.Err()
}

// toolsScorer compares the calls that an application made with those that the row expects.
type toolsScorer struct{ ordered, allowsExtra bool }

func (toolsScorer) Metrics() []eval.Metric {
	var metrics []eval.Metric
	for _, name := range []string{metricToolCalls, metricToolChoice} {
		metrics = append(metrics, eval.Metric{Name: name, Scorer: string(eval.ScorerTools), Max: 1, Step: 1})
	}
	return metrics
}

func (s toolsScorer) Score(_ context.Context, c eval.Case, _ Memo) (eval.Verdict, error) {
	cell := c.Row.Cell(c.Row.Header.Roles.ExpectedTools)
	if eval.Blank(cell) {
		return eval.Verdict{Skipped: []string{metricToolCalls, metricToolChoice}}, nil
	}
	expected, err := readExpectedCalls(cell)
	if err != nil {
		return eval.Verdict{}, text.Sentences(text.New("This row's expected calls cannot be read."), text.Of(err)).Err()
	}
	if n := max(len(expected), len(c.ToolCalls)); n > maxCalls {
		return eval.Verdict{}, text.Errorf("The tools scorer compares at most %d calls in a row; this one has %d.", maxCalls, text.Count(n))
	}
	verdict := s.verdict(newCallPairing(expected, c.ToolCalls))
	if len(c.ToolCalls) == 0 && callInText.MatchString(c.Output) {
		reason := text.New("The call is written in the answer's text, where no program would run it. " +
			"Check that the server can read this model's tool calls.")
		verdict.Scores = []eval.Score{{Metric: metricToolCalls, Reason: reason}, {Metric: metricToolChoice, Reason: reason}}
		if verdict.Detail.Diagnosis = eval.DiagnosisMalformedCall; len(expected) == 0 {
			verdict.Detail.Diagnosis = eval.DiagnosisUnwantedCall
		}
	}
	return verdict, nil
}

// callInText matches an answer that opens as a call in JSON, after any tag or code fence. A server leaves a call there
// if it does not know how its model writes them.
var callInText = regexp.MustCompile(`^\s*(<[^>]{1,20}>|\[TOOL_CALLS\]|` + "```(json)?" + `)?[\s\[]*\{\s*` +
	`("name"\s*:\s*"[^"]+"\s*,\s*"(arguments|parameters)"|"arguments")\s*:\s*\{`)

func (s toolsScorer) verdict(p *callPairing) eval.Verdict {
	detail := &eval.Detail{Diagnosis: eval.DiagnosisRightCalls}
	var faults []callFault
	for _, pair := range p.pairs(s) {
		detail.Calls = append(detail.Calls, pair.CallPair)
		if pair.Fault != eval.NoDiagnosis {
			faults = append(faults, pair)
		}
	}
	slices.SortStableFunc(faults, func(a, b callFault) int { return slices.Index(callFaults, a.Fault) - slices.Index(callFaults, b.Fault) })
	calls := eval.Score{Metric: metricToolCalls, Value: 1, Reason: text.New("The calls are as expected.")}
	if len(faults) > 0 {
		detail.Diagnosis, calls.Value, calls.Reason = faults[0].Fault, 0, faultsReason(faults)
	} else if len(p.expected) == 0 {
		calls.Reason = text.New("No call was expected, and none was made.")
	}
	choice := eval.Score{Metric: metricToolChoice, Value: 1}
	if !p.rightTools(s) {
		choice.Value, choice.Reason = 0, text.New("Expected: %s. Called: %s.", toolNames(p.expected), toolNames(p.made))
	}
	return eval.Verdict{Scores: []eval.Score{calls, choice}, Detail: detail}
}

// faultsReason words the first few of an output's faults.
func faultsReason(faults []callFault) text.Message {
	const few = 4
	var sentences []text.Message
	for _, fault := range faults {
		sentences = append(sentences, fault.sentences...)
	}
	if more := len(sentences) - few; more > 0 {
		sentences = append(sentences[:few], text.Plural(more, "There is %d more difference.", "There are %d more differences."))
	}
	return text.Sentences(sentences...)
}

func toolNames(calls []decodedCall) text.Message {
	if len(calls) == 0 {
		return text.New("no tool")
	}
	names := make(quotations, len(calls))
	for i, call := range calls {
		names[i] = call.Name
	}
	return names.Words()
}
