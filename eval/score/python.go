package score

import (
	"context"
	"errors"
	"fmt"

	"assay/eval"
	"assay/eval/llm"
	"assay/eval/python"
)

var pythonKind = kind{keys: []string{"code", "scale", "step", "pass"}, check: checkPython, build: newPython}

func checkPython(ctx context.Context, spec *eval.Scorer, env Env) ([]eval.Metric, error) {
	var problems eval.Problems
	metrics, err := checkScale(spec)
	problems.Nest("", err)
	if blank(spec.Code) {
		problems.Add("code", "Write the scorer's code: a function score(row) that returns the score.")
		return metrics, problems
	}
	err = env.Python.Check(ctx, spec.Code)
	if _, inCode := errors.AsType[*python.CodeError](err); err != nil && !inCode && !errors.Is(err, python.ErrTimeout) {
		return nil, fmt.Errorf("check the Python code: %w", err)
	}
	problems.Nest("code", err)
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
	ctx, release := llm.UntilStopped(ctx)
	defer release()
	result, err := p.program.Run(ctx, pythonRow(c))
	switch {
	case errors.Is(err, python.ErrStuck), errors.Is(err, python.ErrUnavailable):
		return eval.Verdict{}, eval.Halt{Cause: err}
	case err != nil:
		return eval.Verdict{}, blameStop(ctx, err)
	case !onScale(p.metric, result.Score):
		return eval.Verdict{}, fmt.Errorf("score(row) returned %v, but the score must be %s. "+
			"Change the code or the scorer's scale.", result.Score, scaleText(p.metric))
	}
	return single(p.metric, result.Score, result.Reason), nil
}

// Close stops the scorer's workers.
func (p *pythonScorer) Close() error {
	p.program.Close()
	return nil
}

func pythonRow(c eval.Case) map[string]any {
	row := make(map[string]any, len(c.Row.Cells)+5)
	row[pythonAnswers] = append([]string{}, acceptableAnswers(c.Row)...) // a column of that name keeps its cell
	for i, column := range c.Row.Header.Columns {
		row[column] = c.Row.Cells[i]
	}
	row[eval.VarQuery], row[eval.VarReference], row[eval.VarOutput] = c.Row.Query(), c.Row.Reference(), c.Output
	row[eval.VarPassages] = append([]string{}, c.Passages...)
	return row
}
