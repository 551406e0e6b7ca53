package store_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
	"assay/store/storetest"
)

// bench is a workspace in a new database.
type bench struct {
	*testing.T
	db *store.DB
	w  store.Workspace
}

func newBench(t *testing.T) bench {
	t.Parallel()
	db := storetest.Open(t)
	return bench{t, db, db.In(store.DefaultWorkspaceID)}
}

// set stores rows of a query, a reference and a history.
func (b bench) set(rows ...[]string) eval.Set {
	writer := must(b.w.NewSet(b.Context()))
	for i, cells := range rows {
		succeed(b.T, writer.AddRow(b.Context(), i+2, cells))
	}
	return must(writer.Finish(b.Context(), eval.Set{
		Name: "set", Hash: fmt.Sprint(rows), Columns: []string{"q", "r", "h"},
		Roles: eval.Roles{Query: "q", Reference: "r", History: "h"},
	}))
}

// start starts a task on a set. What frozen leaves out is every row, and one variant.
func (b bench) start(set eval.Set, frozen eval.Frozen) *store.Results {
	frozen.Sets = []eval.TaskSet{{ID: set.ID, Version: set.Version, Rows: set.Rows}}
	frozen.Columns, frozen.Roles = set.Columns, set.Roles
	if frozen.Rows == 0 {
		frozen.Rows = set.Rows
	}
	if frozen.Variants == nil {
		frozen.Variants = make([]eval.Variant, 1)
	}
	id := must(b.w.StartTask(b.Context(), store.Submission{Spec: eval.Spec{Name: "task"}, Numbered: true}, &frozen))
	return must(b.w.TaskResults(b.Context(), id))
}

func (b bench) count(table string) (rows int) {
	raw := must(sql.Open("sqlite", filepath.Join(b.db.Dir(), store.FileName)))
	defer raw.Close()
	succeed(b.T, raw.QueryRow(`SELECT count(*) FROM `+table).Scan(&rows))
	return rows
}

func (b bench) want(what string, got, want any) {
	b.Helper()
	if !reflect.DeepEqual(got, want) {
		b.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func answered(position, repeat int, output eval.Output) store.Change {
	return store.Change{Position: position, Repeat: repeat, NewOutput: true, Result: eval.Result{Output: &output, Done: true}}
}

func TestRepeatsAreKeptApart(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	const last = eval.MaxRepeats - 1
	set := b.set([]string{"a"}, []string{"b"})
	results, neighbour := b.start(set, eval.Frozen{Repeats: eval.MaxRepeats}), b.start(set, eval.Frozen{Repeats: 2})
	succeed(t, neighbour.Save(answered(1, 1, eval.Output{Text: "other"})))
	succeed(t, results.Save(store.Change{Position: 1, Repeat: last, HeldReply: []byte("held")}))
	for _, repeat := range []int{0, 1, last} {
		b.want("a measure before its result", must(results.RepeatMeasures(ctx))[repeat][0][0].Flags, eval.Flags(0))
		output := eval.Output{Text: fmt.Sprint("answer ", repeat)}
		succeed(t, results.Save(answered(0, repeat, output)))
		b.want("the measure", must(results.RepeatMeasures(ctx))[repeat][0][0].Digest, output.Digest())
	}
	b.want("the second repeat", must(results.LineAt(ctx, 0, 1)).Results[0].Output.Text, "answer 1")
	b.want("the first repeat", must(results.LinesAt(ctx, []int{0}))[0].Results[0].Output.Text, "answer 0")
	b.want("held", must(results.HeldReplies(ctx)), []store.HeldReply{{Position: 1, Repeat: last, Reply: []byte("held")}})
	task := must(b.w.Task(ctx, results.Task().ID))
	b.want("progress", task.Progress, eval.Progress{Total: 20, Done: 3})
	b.want("outputs to lose", must(b.w.Losses(ctx, task)).Outputs, 3)

	var left [][2]int
	for line, err := range results.UnfinishedLines(ctx) {
		left = append(left, [2]int{must(line, err).Repeat, line.Row.Position})
	}
	b.want("how much is left", len(left), 17)
	b.want("what is left first", left[:4], [][2]int{{0, 1}, {1, 1}, {2, 0}, {2, 1}})

	user := must(b.db.CreateFirstUser(ctx, "admin", must(store.HashPassword("a long password")))).ID
	must(results.Annotate(ctx, eval.Annotation{UserID: user, Rating: eval.Good}))
	must(results.Annotate(ctx, eval.Annotation{UserID: user, Repeat: 1, Rating: eval.Bad}))
	b.want("annotations", len(must(results.Annotations(ctx))), 2)

	succeed(t, b.w.DeleteTask(ctx, task.ID))
	purge(t, b.db)
	b.want("what the purge leaves",
		[]int{b.count("outputs"), b.count("measures"), b.count("held_replies"), b.count("annotations")}, []int{1, 1, 0, 0})
}

func TestEachOfFortyMetricsIsScoredFailedSkippedOrPending(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	change := answered(0, 0, eval.Output{Text: "yes"})
	change.Result.Verdicts = map[string]eval.Verdict{}
	var metrics []eval.Metric
	for i := range 40 {
		name := fmt.Sprint("m", i)
		metrics = append(metrics, eval.Metric{Name: name, Scorer: name, Max: 40})
		change.Result.Verdicts[name] = []eval.Verdict{
			{Scores: []eval.Score{{Metric: name, Value: float64(i)}}}, {Error: text.Verbatim("No.")}, {Skipped: []string{name}}, {},
		}[i%4]
	}
	results := b.start(b.set([]string{"a"}, []string{"b"}), eval.Frozen{Metrics: metrics})
	succeed(t, results.Save(change, answered(1, 0, eval.Output{Error: text.Verbatim("Down.")})))

	b.want("the result", must(results.LineAt(ctx, 0, 0)).Results[0], change.Result)
	measures := must(results.Measures(ctx))[0]
	for i, metric := range metrics {
		score, scored := measures[0].Score(i)
		b.want(metric.Name, []bool{scored && score == float64(i), measures[0].Failed(i), measures[0].Skipped(i)},
			[]bool{i%4 == 0, i%4 == 1, i%4 == 2})
		b.want(metric.Name+" is settled", change.Result.Verdicts[metric.Name].Settled(), i%4 != 3)
		b.want(metric.Name+" fails with the application", measures[1].Failed(i), true)
	}
}

func TestOutputKeepsItsSourcesAndToolCalls(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	output := eval.Output{
		Passages: []string{"Five days.", "Unknown."}, Sources: []eval.Source{{Document: "退款.pdf", Heading: "Refunds", Page: 3}, {}},
		ToolCalls: []eval.ToolCall{{ID: "1", Name: "track", Arguments: `{"order": 7}`}, {Name: "track", Arguments: `{"order":`}},
	}
	renumbered, shorter := output, output
	renumbered.ToolCalls = slices.Clone(output.ToolCalls)
	renumbered.ToolCalls[0].ID, shorter.ToolCalls = "2", output.ToolCalls[:1]
	results := b.start(b.set([]string{"a"}, []string{"b"}, []string{"c"}), eval.Frozen{})
	succeed(t, results.Save(answered(0, 0, output), answered(1, 0, renumbered), answered(2, 0, shorter)))

	b.want("the output", *must(results.LineAt(ctx, 0, 0)).Results[0].Output, output)
	m := must(results.Measures(ctx))[0]
	b.want("which outputs are the same", []bool{m[0].Digest == m[1].Digest, m[0].Digest == m[2].Digest}, []bool{true, false})
}

func TestRowsAreKnownByInputAndCluster(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	const history = `[{"role":"assistant","tool_calls":[{"id":"1","name":"track"}]},{"role":"tool","content":"Sent.","tool_call_id":"1"}]`
	set := b.set([]string{"a", "x"}, []string{"a", "y"}, []string{"a", "x", history})
	alone := b.start(set, eval.Frozen{})
	b.want("the history", must(must(alone.LineAt(ctx, 2, 0)).Row.History()), []eval.Message{
		{Role: "assistant", ToolCalls: []eval.ToolCall{{ID: "1", Name: "track"}}}, {Role: "tool", Content: "Sent.", ToolCallID: "1"},
	})

	k, c := must(alone.RowKeys(ctx)), must(alone.Clusters(ctx, []string{"q", "r"}))
	b.want("equal inputs", []bool{k[0].Input == k[1].Input, k[0].Input == k[2].Input}, []bool{true, false})
	b.want("clusters", []int{c.Of(0), c.Of(1), c.Of(2)}, []int{0, 1, 0})
	b.want("the input in another set", must(b.start(b.set([]string{"b"}, []string{"a"}), eval.Frozen{}).RowKeys(ctx))[1].Input, k[0].Input)
	for position, key := range k {
		b.want("an annotation's input", must(alone.LineAt(ctx, position, 0)).Subject(0).Input, key.Input)
	}
	b.want("tasks with stored keys", b.count("row_keys"), 2)
	b.want("the stored keys", must(alone.RowKeys(ctx)), k)

	other := must(store.Open(ctx, b.db.Dir()))
	defer other.Close()
	b.want("the stored clusters", must(must(other.In(1).TaskResults(ctx, alone.Task().ID)).Clusters(ctx, []string{"q", "r"})), c)
	b.want("clusters by other columns", must(alone.Clusters(ctx, []string{"q"})).Count(3), 1)
}
