package export

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"time"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/text"
)

// ResultLine is one row under one variant in one repeat, as the JSONL file and the API give it. Its JSON is a public contract.
type ResultLine struct {
	Set     string `json:"set"`
	Row     int    `json:"row"`
	Variant string `json:"variant"`
	// Repeat counts from 1. It is 0 in a task without repeats.
	Repeat  int     `json:"repeat,omitempty"`
	Columns Columns `json:"columns"`
	// History holds the messages that the variant saw before the query.
	History []eval.Message `json:"history,omitempty"`
	// Pending marks a line of an unfinished task on which work is left.
	Pending   bool     `json:"pending,omitempty"`
	Output    string   `json:"output"`
	Reasoning string   `json:"reasoning,omitempty"`
	Passages  []string `json:"passages"`
	// Sources is empty, or says for each of Passages where it is from.
	Sources   []eval.Source      `json:"sources,omitempty"`
	ToolCalls []eval.ToolCall    `json:"tool_calls,omitempty"`
	Scores    map[string]float64 `json:"scores"`
	// Categories names the one that was chosen for each metric that has categories.
	Categories map[string]string      `json:"categories,omitempty"`
	Reasons    map[string]text.Public `json:"reasons"`
	// Errors is keyed by scorer name, eval.NameApp or eval.NamePairwise.
	Errors map[string]text.Public `json:"errors"`
	Effort
	// Details is keyed by scorer name. The RAG scorer has a key of its own.
	Details     map[string]*eval.Detail `json:"details,omitempty"`
	RAG         *eval.RAGDetail         `json:"rag,omitempty"`
	Pairwise    *Preference             `json:"pairwise,omitempty"`
	Annotations []Annotation            `json:"annotations,omitempty"`
}

// Effort is what the application took to give one output. What was not measured is nil.
type Effort struct {
	LatencyMS    *int64   `json:"latency_ms"`
	FirstTokenMS *int64   `json:"first_token_ms,omitempty"`
	InputTokens  *int64   `json:"input_tokens,omitempty"`
	OutputTokens *int64   `json:"output_tokens,omitempty"`
	Cost         *float64 `json:"cost,omitempty"`
}

func newEffort(output *eval.Output) Effort {
	if output == nil {
		return Effort{}
	}
	effort := Effort{LatencyMS: milliseconds(output.Latency), FirstTokenMS: milliseconds(output.FirstToken)}
	u := &output.Usage
	if u.Calls > 0 && u.Uncounted == 0 {
		effort.InputTokens, effort.OutputTokens = &u.InputTokens, &u.OutputTokens
	}
	if u.Calls > 0 && u.Unpriced == 0 {
		effort.Cost = &u.Cost
	}
	return effort
}

func milliseconds(d time.Duration) *int64 {
	if d <= 0 {
		return nil
	}
	return new(d.Round(time.Millisecond).Milliseconds())
}

// Columns is a row's cells. It encodes as an object whose keys keep the order of the user's file.
type Columns struct{ Names, Cells []string }

// MarshalJSON implements json.Marshaler.
func (c Columns) MarshalJSON() ([]byte, error) {
	object := bytes.NewBufferString("{")
	encoder := eval.NewJSONEncoder(object)
	for i := range c.Names {
		if i > 0 {
			object.WriteByte(',')
		}
		_ = encoder.Encode(&c.Names[i]) // a string always encodes
		object.WriteByte(':')
		_ = encoder.Encode(&c.Cells[i])
	}
	return append(object.Bytes(), '}'), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Columns) UnmarshalJSON(object []byte) error {
	*c = Columns{}
	for name, cell := range gjson.ParseBytes(object).ForEach {
		c.Names, c.Cells = append(c.Names, name.Str), append(c.Cells, cell.Str)
	}
	return nil
}

// ResultLines returns a row's line for each variant. Annotations of other rows and repeats are ignored.
// One about the whole row goes on the baseline's line.
func ResultLines(task eval.Task, line eval.Line, annotations []eval.Annotation) []ResultLine {
	lines := make([]ResultLine, len(line.Results))
	for v, result := range line.Results {
		lines[v] = resultLine(task.Frozen, line.Row, v, result)
		lines[v].History = line.History(v)
		if task.Frozen.RepeatCount() > 1 {
			lines[v].Repeat = line.Repeat + 1
		}
	}
	for _, a := range annotations {
		if a.Position == line.Row.Position && a.Repeat == line.Repeat {
			own := &lines[max(0, a.Variant)]
			own.Annotations = append(own.Annotations, newAnnotation(task.Frozen, a))
		}
	}
	return lines
}

func resultLine(f *eval.Frozen, row eval.Row, variant int, result eval.Result) ResultLine {
	line := ResultLine{
		Set: row.Set, Row: row.Number, Variant: f.Variants[variant].Name, Columns: Columns{f.Columns, row.Cells},
		Pending: !result.Done, Passages: []string{}, Scores: map[string]float64{}, Reasons: map[string]text.Public{},
		Errors: map[string]text.Public{}, Effort: newEffort(result.Output),
		RAG: result.Verdicts[eval.NameRAG].RAG, Pairwise: preferenceOf(result),
	}
	for name, verdict := range result.Verdicts {
		if verdict.Detail != nil {
			if line.Details == nil {
				line.Details = map[string]*eval.Detail{}
			}
			line.Details[name] = verdict.Detail.Public()
		}
	}
	for name, message := range result.Errors() {
		line.Errors[name] = text.Public{Message: message}
	}
	if output := result.Output; output != nil {
		line.Output, line.Passages = output.Text, append(line.Passages, output.Passages...)
		line.Reasoning, line.Sources, line.ToolCalls = output.Reasoning, output.Sources, output.ToolCalls
	}
	for _, metric := range f.Metrics {
		if score, ok := result.Score(metric); ok {
			line.Scores[metric.Name] = score.Value
			if score.Category != "" {
				if line.Categories == nil {
					line.Categories = map[string]string{}
				}
				line.Categories[metric.Name] = score.Category
			}
			if !score.Reason.IsZero() {
				line.Reasons[metric.Name] = text.Public{Message: score.Reason}
			}
		}
	}
	return line
}

func (e writer) writeJSONL(ctx context.Context, w io.Writer) error {
	out := bufio.NewWriterSize(w, 64<<10)
	encoder := eval.NewJSONEncoder(out)
	file := FileLine{Roles: e.task.Frozen.Roles, Fingerprints: fingerprints(e.task)}
	err := e.eachLine(ctx, func(line *eval.Line) error {
		lines := ResultLines(e.task, *line, e.annotationsOn(line))
		for i := range lines {
			file.ResultLine, file.Input = lines[i], inputOf(line.Row)
			if err := encoder.Encode(&file); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

// Preference is an eval.Preference whose JSON has its reason in words.
type Preference struct {
	eval.Preference
	Reason text.Public `json:"reason,omitzero"`
}

func preferenceOf(result eval.Result) *Preference {
	if p := result.Verdicts[eval.NamePairwise].Preference; p != nil {
		return &Preference{*p, text.Public{Message: p.Reason}}
	}
	return nil
}
