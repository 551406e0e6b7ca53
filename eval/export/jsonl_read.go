package export

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"maps"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"assay/eval"
	"assay/eval/text"
)

// FileLine is a line of a JSONL file: a ResultLine, with what a later task needs to be compared with it.
type FileLine struct {
	ResultLine
	Input Input      `json:"input"`
	Roles eval.Roles `json:"roles"`
	// Fingerprints is keyed by scorer name, or eval.NamePairwise.
	Fingerprints map[string]string `json:"fingerprints"`
}

// Input repeats the row's query and history, for other programs.
type Input struct {
	Query   string          `json:"query"`
	History json.RawMessage `json:"history,omitempty"`
}

func inputOf(row eval.Row) Input {
	input := Input{Query: row.Query()}
	if cell := row.Cell(row.Header.Roles.History); json.Valid([]byte(cell)) {
		input.History = json.RawMessage(cell)
	} else if history, _ := row.History(); cell != "" && history != nil {
		input.History = json.RawMessage(eval.JSONText(history))
	}
	return input
}

func fingerprints(task eval.Task) map[string]string {
	all := map[string]string{}
	for _, scorer := range task.Frozen.Scorers {
		all[scorer.Name] = task.ScoresFingerprint(scorer.Name)
	}
	if task.Frozen.Judge != nil {
		all[eval.NamePairwise] = task.ScoresFingerprint(eval.NamePairwise)
	}
	return all
}

// maxLineBytes leaves room for the longest row beside the longest reply.
const maxLineBytes = eval.MaxSetBytes + 4*eval.MaxReplyBytes

// ReadJSONL streams the lines of a finished task's JSONL file. Anything else in the file is eval.Problems.
func ReadJSONL(file io.Reader) iter.Seq2[FileLine, error] {
	return func(yield func(FileLine, error) bool) {
		// An editor may add a byte order mark, and a redirection in PowerShell writes UTF-16.
		scanner := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
		scanner.Buffer(nil, maxLineBytes)
		var first *FileLine
		for number := 1; scanner.Scan(); number++ {
			if len(bytes.TrimSpace(scanner.Bytes())) == 0 {
				continue
			}
			line, problem := readLine(scanner.Bytes(), first)
			if !problem.IsZero() {
				yield(line, eval.Invalid("", "Line %d: %s", number, problem))
				return
			}
			if first == nil {
				first = &line
			}
			if !yield(line, nil) {
				return
			}
		}
		if err := scanner.Err(); err != nil {
			yield(FileLine{}, eval.Invalid("", "The file cannot be read: %v", err))
		}
	}
}

func readLine(data []byte, first *FileLine) (line FileLine, problem text.Message) {
	switch err := json.Unmarshal(data, &line); {
	case err != nil || line.Variant == "" || line.Scores == nil:
		return line, text.New("This is not a whole line of results. Give a JSONL file as assay run --out wrote it.")
	case line.Fingerprints == nil || !slices.Contains(line.Columns.Names, line.Roles.Query):
		return line, text.New("This line lacks its input or its scorers' fingerprints, as in files from before Assay wrote them. " +
			"Re-score the task and download the new task's JSONL, or run it again with --out.")
	case line.Pending:
		return line, text.New("This output is not finished. Give the file of a task that ran to its end.")
	case first != nil && (!maps.Equal(line.Fingerprints, first.Fingerprints) || !slices.Equal(line.Columns.Names, first.Columns.Names)):
		return line, text.New("This line has other columns or scorers than the first. Give the file of a single task.")
	}
	return line, problem
}

// Result turns the line back into a result, with the verdicts of a task's scorers. A score that is off its metric's
// scale is eval.Problems.
func (l ResultLine) Result(f *eval.Frozen) (eval.Result, error) {
	result := eval.Result{Done: true, Output: &eval.Output{Error: l.Errors[eval.NameApp].Message}}
	if !result.Output.Error.IsZero() {
		return result, nil
	}
	result.Output.Text, result.Output.Reasoning, result.Output.ToolCalls = l.Output, l.Reasoning, l.ToolCalls
	if len(l.Passages) > 0 {
		result.Output.Passages = l.Passages
	}
	if len(l.Sources) == len(l.Passages) {
		result.Output.Sources = eval.KnownSources(l.Sources)
	}
	result.Verdicts = map[string]eval.Verdict{}
	for _, metric := range f.Metrics {
		verdict := result.Verdicts[metric.Scorer]
		verdict.Error, verdict.Detail = l.Errors[metric.Scorer].Message, l.Details[metric.Scorer]
		if metric.Scorer == eval.NameRAG {
			verdict.RAG = l.RAG
		}
		if slices.ContainsFunc(f.Scorers, func(s eval.Scorer) bool { return s.Name == metric.Scorer && s.Checklist != "" }) {
			verdict.Unmet = verdict.Detail.UnmetItems()
		}
		switch value, scored := l.Scores[metric.Name]; {
		case scored && !metric.InRange(value):
			return result, eval.Invalid("", "Row %d has the score %v on %s, which is off its scale.", l.Row, value, metric.Name)
		case scored && metric.Categories != nil && !slices.Contains(metric.Categories, eval.Category{Name: l.Categories[metric.Name], Value: value}):
			return result, eval.Invalid("", "Row %d has a score on %s that fits none of its categories.", l.Row, metric.Name)
		case scored:
			verdict.Scores = append(verdict.Scores, eval.Score{
				Metric: metric.Name, Value: value, Category: l.Categories[metric.Name], Reason: l.Reasons[metric.Name].Message,
			})
		case verdict.Error.IsZero():
			verdict.Skipped = append(verdict.Skipped, metric.Name)
		}
		result.Verdicts[metric.Scorer] = verdict
	}
	if l.Pairwise != nil && f.Judge != nil {
		preference := l.Pairwise.Preference
		preference.Reason = l.Pairwise.Reason.Message
		result.Verdicts[eval.NamePairwise] = eval.Verdict{Preference: &preference}
	}
	return result, nil
}
