package score_test

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/python"
	"assay/eval/python/pythontest"
	"assay/eval/score"
	"assay/eval/text"
)

func TestPythonScorer(t *testing.T) {
	env := newEnv()
	dir := t.TempDir()
	pythontest.ShareCache(t, dir)
	env.Python = python.NewRuntime(filepath.Join(dir, "cache"))
	scorer := build(t, `
name: m
kind: python
scale: [0, 10]
code: |
  def score(row):
      if row["output"] != "live":
          return eval(row["output"])
      keys = "query", "Question", "reference", "Best Answer", "note", "passages"
      return {"score": 2.5, "reason": repr([row[key] for key in keys])}
`, env)

	verdict, err := scorer.Score(t.Context(), newCase("live", "七天"), memo{})
	const row = "['How long does a refund take?', 'How long does a refund take?', '七天', '七天', '', []]"
	if err != nil || verdict.Scores[0] != (eval.Score{Metric: "m", Value: 2.5, Reason: text.Verbatim(row)}) {
		t.Errorf("got %+v, %v", verdict, err)
	}
	for output, want := range map[string]string{
		"10.5": "a number from 0 to 10", "-1": "returned -1", "float('nan')": "", "None": "None", "1 / 0": "line 3",
	} {
		verdict, err := scorer.Score(t.Context(), newCase(output, ""), memo{})
		if wantError(t, verdict, err, want); eval.Halts(err) {
			t.Errorf("%s halts the task", output)
		}
	}

	const cell, code = `["red", ["blue", "navy"]]`, `{"score": 1, "reason": "|".join(row["acceptable_answers"])}`
	for meaning, want := range map[eval.ReferenceList]string{eval.ReferenceAny: "red|blue|navy", eval.ReferenceWhole: cell} {
		if verdict, err := scorer.Score(t.Context(), listCase(meaning, code, cell), memo{}); err != nil || verdict.Scores[0].Reason.String() != want {
			t.Errorf("with %s, Python got %+v, %v", meaning, verdict.Scores, err)
		}
	}

	stop := make(chan struct{})
	go close(stop)
	stoppable := call.WithCaller(t.Context(), &call.Caller{Stop: stop})
	if verdict, err := scorer.Score(stoppable, newCase("any(iter(int, 1))", ""), memo{}); !errors.Is(err, call.ErrStopped) {
		t.Errorf("an endless row of a stopped run gives %+v, %v", verdict, err)
	}

	_, _, err = score.Check(t.Context(), eval.Scorer{Kind: eval.ScorerPython, Code: "x = 1\ndef score(row)\n"}, env)
	wantProblem(t, "a syntax error", err, "code", "line 2")

	env.Python.RowLimit = 20 * time.Millisecond
	endless := build(t, `{name: m, kind: python, code: "def score(row):\n  while True: pass"}`, env)
	for row := 1; row <= 10; row++ {
		verdict, err := endless.Score(t.Context(), newCase("x", ""), memo{})
		if eval.Halts(err) != (row == 10) || err == nil || verdict.Settled() {
			t.Errorf("time-out %d in a row gives %+v, %v; only the tenth fails the task", row, verdict, err)
		}
	}
}
