package run

import (
	"fmt"
	"iter"

	"assay/eval"
	"assay/eval/llm"
	"assay/eval/text"
	"assay/store"
)

const (
	prepareBatch      = 256
	prepareBatchBytes = 1 << 20
)

// prepare turns a re-score, a reuse or a retry into ordinary unfinished work. Each can be interrupted and done again.
func (r *Run) prepare(preparation store.Preparation) (*store.Results, error) {
	results, err := r.open()
	if err != nil || preparation == (store.Preparation{}) {
		return results, err
	}
	if preparation.Copy {
		if err := r.seed(results); err != nil {
			return nil, err
		}
	}
	if preparation.Retry {
		if err := r.rewrite(results, results.LinesWithErrors(r.accepting), r.withoutErrors); err != nil {
			return nil, err
		}
	}
	if err := r.w.EndPreparation(r.calls, r.task.ID); err != nil {
		return nil, storeError{err}
	}
	return r.open()
}

// withReasoningApart keeps a later task from scoring reasoning that an earlier version stored as part of an output.
func withReasoningApart(output *eval.Output) *eval.Output {
	if output == nil || output.Reasoning != "" {
		return output
	}
	answer, reasoning := llm.SplitReasoning(output.Text)
	if answer == "" && reasoning != "" {
		return &eval.Output{Error: text.New("This output holds only reasoning, with no answer after it."), Usage: output.Usage}
	}
	output.Text, output.Reasoning = answer, reasoning
	return output
}

// withoutErrors takes the errors out of a result, and keeps everything that worked.
// A re-score keeps the application's errors too, since it never calls the application.
func (r *Run) withoutErrors(_ int, result eval.Result) (store.Change, bool) {
	errs := result.Errors()
	_, appFailed := errs[eval.NameApp]
	if appFailed && r.task.SourceID != 0 {
		return store.Change{}, false
	}
	change := store.Change{Reopened: result.Done}
	if !appFailed {
		for name := range errs {
			result.Verdicts[name] = eval.Verdict{Steps: result.Verdicts[name].Steps}
		}
		change.Result = eval.Result{Output: result.Output, Verdicts: result.Verdicts}
	}
	return change, errs != nil
}

// rewrite saves, in batches, the change that edit makes of each result in lines.
func (r *Run) rewrite(
	results *store.Results, lines iter.Seq2[eval.Line, error], edit func(variant int, result eval.Result) (store.Change, bool),
) error {
	var batch []store.Change
	bytes := 0
	flush := func() error {
		err := results.Save(batch...)
		if batch, bytes = nil, 0; err != nil {
			return storeError{err}
		}
		return nil
	}
	for line, err := range lines {
		if err != nil {
			return fmt.Errorf("read the results: %w", err)
		}
		for variant, result := range line.Results {
			if change, ok := edit(variant, result); ok {
				change.Position, change.Variant, change.Repeat = line.Row.Position, variant, line.Repeat
				batch, bytes = append(batch, change), bytes+change.Result.Output.Size()
			}
		}
		if len(batch) >= prepareBatch || bytes >= prepareBatchBytes {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}
