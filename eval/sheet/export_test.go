package sheet

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/export"
	"assay/eval/report"
)

// finished is the results of a task that has no scorers.
type finished struct {
	report.Source
	frozen *eval.Frozen
	lines  []eval.Line
}

func (f finished) Measures(context.Context) (eval.Measures, error) {
	measures := make(eval.Measures, len(f.frozen.Variants))
	for _, line := range f.lines {
		for v, result := range line.Results {
			measures[v] = append(measures[v], result.Measure(f.frozen, v))
		}
	}
	return measures, nil
}

func (f finished) RowMeasures(ctx context.Context) (eval.Measures, error) { return f.Measures(ctx) }

func (f finished) RepeatMeasures(ctx context.Context) ([]eval.Measures, error) {
	measures, err := f.Measures(ctx)
	return []eval.Measures{measures}, err
}

func (f finished) Clusters(context.Context, []string) (eval.Clusters, error) {
	return eval.Clusters{}, nil
}

func (f finished) Conversations(context.Context) (eval.Conversations, error) {
	return eval.Conversations{}, nil
}

func (f finished) Spending(context.Context) ([]eval.Spending, error) {
	return make([]eval.Spending, len(f.frozen.Variants)), nil
}

func (f finished) Annotations(context.Context) ([]eval.Annotation, error) { return nil, nil }

func (f finished) JudgeChecks(context.Context) ([]eval.JudgeCheck, error) { return nil, nil }

func (f finished) Queues(context.Context) ([]eval.Queue, error) { return nil, nil }

func (f finished) Column(_ context.Context, name string) (cells []string, _ error) {
	for _, line := range f.lines {
		cells = append(cells, line.Row.Cell(name))
	}
	return cells, nil
}

func (f finished) Lines(context.Context) iter.Seq2[eval.Line, error] {
	return func(yield func(eval.Line, error) bool) {
		for _, line := range f.lines {
			if !yield(line, nil) {
				return
			}
		}
	}
}

// export runs variants over a set. Each answers with a formula that names it, the round and the query.
func exported(t *testing.T, set result, variants []string, round int, format eval.Format) string {
	frozen := &eval.Frozen{Columns: set.Columns, Roles: set.Roles, Rows: set.Rows}
	for _, name := range variants {
		frozen.Variants = append(frozen.Variants, eval.Variant{Name: name, App: eval.App{Kind: eval.AppHTTP}})
	}
	source := finished{frozen: frozen}
	for i, cells := range set.rows {
		row := eval.Row{Position: i, Set: "faq.csv", Number: set.numbers[i], Header: frozen.Header(), Cells: cells}
		line := eval.Line{Row: row}
		for _, name := range variants {
			text := fmt.Sprint("=", name, round, row.Query())
			line.Results = append(line.Results, eval.Result{Done: true, Output: &eval.Output{
				Text: text, Passages: []string{text, "b\n\nc"},
			}})
		}
		source.lines = append(source.lines, line)
	}
	task := eval.Task{Name: "query", Status: eval.Succeeded, Frozen: frozen}
	summary, err := report.Summarize(t.Context(), task, source)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := export.Write(t.Context(), &out, format, task, summary, source, ""); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestExportsUploadAgain(t *testing.T) {
	for _, format := range eval.Formats {
		for _, variants := range [][]string{{eval.BaselineName}, {eval.BaselineName, "big"}} {
			for _, old := range []string{"model_answer,contexts", "Output,passages", "row,note"} {
				t.Run(fmt.Sprint(format, variants, old), func(t *testing.T) {
					queries := []string{"-5 or +5?", "'tis so?"}
					set := mustRead(t, "question,expected,"+old+"\n-5 or +5?,007,x,y\n'tis so?,007,x,y", Options{})
					// Each round's export is the next one's set.
					for round := range 3 {
						set = mustRead(t, exported(t, set, variants, round, format), Options{})
						equal(t, set.Rows, len(queries))
						for i, cells := range set.rows {
							row := eval.Row{Header: eval.NewHeader(set.Columns, set.Roles), Cells: cells}
							want := fmt.Sprint("=", eval.BaselineName, round, queries[i])
							equal(t, []string{row.Query(), row.Reference(), row.Cell(set.Roles.Output)},
								[]string{queries[i], "007", want})
							equal(t, row.Passages(), []string{want, "b\n\nc"})
							if round == 0 && len(variants) > 1 {
								equal(t, row.Cell("big: output"), "=big0"+queries[i])
							}
						}
					}
				})
			}
		}
	}
}

func TestExportedWorkbookWithACutCell(t *testing.T) {
	set := mustRead(t, "query\n"+strings.Repeat("x", 40_000), Options{})
	_, err := read(t, exported(t, set, []string{eval.BaselineName}, 0, eval.XLSX), Options{})
	wantProblem(t, err, "", `Cell C2, under "query", was cut`)
}

func TestAnExportThatHoldsANULUploadsAgain(t *testing.T) {
	set := mustRead(t, `{"query":"a\u0000b"}`, Options{})
	for _, format := range []eval.Format{eval.CSV, eval.JSONL} {
		again := mustRead(t, exported(t, set, []string{eval.BaselineName}, 0, format), Options{})
		row := eval.Row{Header: eval.NewHeader(again.Columns, again.Roles), Cells: again.rows[0]}
		equal(t, []string{row.Query(), row.Cell(again.Roles.Output)}, []string{"a\x00b", "=baseline0a\x00b"})
	}
	equal(t, mustRead(t, "\ufeffquery\na\x00b", Options{Encoding: "gb18030"}).rows, [][]string{{"a\x00b"}})
}

func (f finished) RowSlices(context.Context) ([]eval.Slice, error) { return nil, nil }

func (f finished) OutputSlices(context.Context, int, int) ([]eval.Slice, error) { return nil, nil }

func (f finished) ThemeSearches(context.Context) (eval.ThemeSearches, error) { return nil, nil }

// EarlierCheck finds none.
func (f finished) EarlierCheck(context.Context, eval.Metric) (eval.JudgeCheck, error) {
	return eval.JudgeCheck{}, nil
}
