package score

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/python"
	"assay/eval/text"
)

var pythonKind = Kind{
	Name: eval.ScorerPython, Title: text.New("Python"), Hint: text.New("Your own function, in a sandbox."), Icon: "code",
	Keys: []Key{
		{
			Name: "code", Type: LongText, Label: text.New("Code"), Setting: text.New("Code"),
			Hint:     text.New(`score(row) returns a number, a bool or {"score": …, "reason": …}. Tab indents; Esc leaves the editor.`),
			Required: text.New("Write the scorer's code: a function score(row) that returns the score."),
		},
		scaleKey,
		{Name: "step", Type: Number, Label: text.New("Step"), Placeholder: text.New("Any value")},
		passKey,
	},
	Start: func(eval.Scope, []eval.Scorer) eval.Scorer { return eval.Scorer{Code: python.Examples[0].Code} },
	check: checkPython, build: newPython, columns: pythonColumns,
	readsPassages:     func(spec eval.Scorer) bool { return pythonPassages.MatchString(spec.Code) },
	readsCalls:        func(spec eval.Scorer) bool { return pythonReadsCalls.MatchString(spec.Code) },
	usesReferenceList: func(spec eval.Scorer, _ eval.Scope) bool { return strings.Contains(spec.Code, pythonAnswers) },
}

// pythonAnswers is the key under which the code finds the row's acceptable answers.
const pythonAnswers = "acceptable_answers"

// pythonPassages matches the key by which the code takes the passages from its row.
var pythonPassages = regexp.MustCompile(`["']passages["']`)

// pythonReadsCalls matches the keys by which the code takes the calls from its row, or from a message.
var pythonReadsCalls = regexp.MustCompile(`["'](tool_)?calls["']`)

func checkPython(ctx context.Context, spec *eval.Scorer, env Env) ([]eval.Metric, error) {
	metrics, err := checkScale(spec)
	if eval.Blank(spec.Code) {
		return metrics, err
	}
	problems := eval.ProblemsIn(err)
	err = env.Python.Check(ctx, spec.Code)
	if fault, ok := errors.AsType[*python.CodeError](err); ok {
		problems = append(problems, eval.Problem{Field: "code", Message: text.Of(err), Line: fault.Line})
	} else if errors.Is(err, python.ErrTimeout) {
		problems.Nest("code", err)
	} else if err != nil {
		return nil, text.Errorf("check the Python code: %w", err)
	}
	return metrics, problems.Err()
}

// pythonScorer runs the user's score(row) in the sandbox.
type pythonScorer struct {
	metric  eval.Metric
	program *python.Program
}

func newPython(spec eval.Scorer, env Env) (Scorer, error) {
	return &pythonScorer{scaledMetric(spec), env.Python.NewProgram(spec.Code)}, nil
}

func (p *pythonScorer) Metrics() []eval.Metric { return []eval.Metric{p.metric} }

func (p *pythonScorer) Score(ctx context.Context, c eval.Case, _ Memo) (eval.Verdict, error) {
	ctx, release := call.UntilStopped(ctx)
	defer release()
	result, err := p.program.Run(ctx, pythonRow(c))
	switch {
	case errors.Is(err, python.ErrStuck), errors.Is(err, python.ErrUnavailable):
		return eval.Verdict{}, eval.Halt{Cause: err}
	case err != nil:
		return eval.Verdict{}, blameStop(ctx, err)
	case !p.metric.OnScale(result.Score):
		return eval.Verdict{}, text.Errorf("score(row) returned %v, but the score must be %s. "+
			"Change the code or the scorer's scale.", result.Score, scaleText(p.metric))
	}
	return single(p.metric, result.Score, text.Verbatim(result.Reason)), nil
}

// Close stops the scorer's workers.
func (p *pythonScorer) Close() error {
	p.program.Close()
	return nil
}

// pythonCallsKey is not tool_calls, since code that reads a column of that name expects its text.
const pythonCallsKey = "calls"

// pythonCalls gives each call's arguments as a dict, or as their text if they are not a JSON object.
func pythonCalls(calls []eval.ToolCall) []map[string]any {
	list := make([]map[string]any, len(calls))
	for i, c := range calls {
		list[i] = map[string]any{"name": c.Name, "arguments": c.Arguments}
		if arguments := decodeCall(c).arguments; arguments != nil {
			list[i]["arguments"] = arguments
		}
	}
	return list
}

func pythonRow(c eval.Case) map[string]any {
	row := make(map[string]any, len(c.Row.Cells)+5)
	row[pythonAnswers] = append([]string{}, acceptableAnswers(c.Row)...) // a column of that name keeps its cell
	row[pythonCallsKey] = pythonCalls(c.ToolCalls)
	for i, column := range c.Row.Header.Columns {
		row[column] = c.Row.Cells[i]
	}
	for former := range c.Row.Header.FormerNames {
		row[former] = c.Row.Cell(former)
	}
	row[eval.VarQuery], row[eval.VarReference], row[eval.VarOutput] = c.Row.Query(), c.Row.Reference(), c.Output
	row[eval.VarPassages] = append([]string{}, c.Passages...)
	addConversation(row, c)
	return row
}
