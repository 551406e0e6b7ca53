package store

import (
	"context"
	"database/sql"
	"iter"
	"slices"
	"time"

	"assay/eval"
	"assay/eval/text"
)

// The widths of a row's, a task's and a repeat's ranges of ids in outputs, verdicts, measures and held_replies.
const (
	idsPerRow    = 10
	idsPerTask   = eval.MaxTaskRows * idsPerRow
	idsPerRepeat = 100_000_000_000_000_000
)

// resultID is a result's key. Each repeat of a task is one range of ids, in row order.
func resultID(taskID int64, repeat, position, variant int) int64 {
	return int64(repeat)*idsPerRepeat + taskID*idsPerTask + int64(position*idsPerRow+variant)
}

// resultRanges returns the ids of a task's results, in a range for each repeat.
func resultRanges(taskID int64, repeats int) (ranges idRanges) {
	for repeat := range repeats {
		ranges.add(resultID(taskID, repeat, 0, 0), resultID(taskID+1, repeat, 0, 0))
	}
	return ranges
}

// pageRows is the most rows that a stream reads with one query. No connection is held between pages.
const pageRows = 256

// Results reads and writes the results of one started task. Its streams cover every repeat.
// What reads by position reads the first, unless it takes a repeat.
type Results struct {
	*TaskRows
	task eval.Task
	// repeat is 0, except in what ofRepeat returns.
	repeat int
}

// Results opens the results of a task that was read from this workspace. A draft has none.
func (w Workspace) Results(ctx context.Context, task eval.Task) (*Results, error) {
	if task.WorkspaceID != w.ID {
		return nil, eval.ErrNotFound
	}
	if task.Frozen == nil {
		return nil, eval.Conflict(text.New("This task is a draft. Start it to get results."))
	}
	rows := w.RowsOf(task.Frozen)
	if task.Frozen.Rows < task.Frozen.SetRows() {
		var err error
		rows.sample, err = one(ctx, w.db.read, func(rows *sql.Rows, ids *[]int64) error { return rows.Scan(asJSON{ids}) },
			`SELECT sample FROM task_specs WHERE task_id = ?`, task.ID)
		if err != nil {
			return nil, err
		}
	}
	return &Results{TaskRows: rows, task: task}, rows.open(ctx)
}

// TaskResults reads a task and opens its results.
func (w Workspace) TaskResults(ctx context.Context, id int64) (*Results, error) {
	task, err := w.Task(ctx, id)
	if err != nil {
		return nil, err
	}
	return w.Results(ctx, task)
}

// Task returns the task as it was when the results were opened.
func (r *Results) Task() eval.Task { return r.task }

func (r *Results) resultID(position, variant int) int64 {
	return resultID(r.task.ID, r.repeat, position, variant)
}

func (r *Results) ofRepeat(repeat int) *Results {
	return &Results{TaskRows: r.TaskRows, task: r.task, repeat: repeat}
}

// LineAt returns one row with its results in one repeat.
func (r *Results) LineAt(ctx context.Context, position, repeat int) (eval.Line, error) {
	if repeat < 0 || repeat >= r.frozen.RepeatCount() {
		return eval.Line{}, eval.ErrNotFound
	}
	lines, err := r.ofRepeat(repeat).LinesAt(ctx, []int{position})
	if err != nil {
		return eval.Line{}, err
	}
	return lines[0], nil
}

// LinesAt returns the rows at the positions with their results, in that order. It is for a few rows: a row can be
// megabytes long, so more are read by StreamAt or ExcerptsAt.
func (r *Results) LinesAt(ctx context.Context, positions []int) ([]eval.Line, error) {
	conversations, err := r.turns(ctx)
	if err != nil {
		return nil, err
	}
	lines, err := r.readLines(ctx, r.withEarlierTurns(conversations, positions))
	if err != nil {
		return nil, err
	}
	addHistories(conversations, lines)
	return slices.Clip(lines[:len(positions)]), nil
}

// readLines is LinesAt without the histories of played turns.
func (r *Results) readLines(ctx context.Context, positions []int) ([]eval.Line, error) {
	rows, err := r.Rows(ctx, positions)
	if err != nil {
		return nil, err
	}
	lines, firstIDs := make([]eval.Line, len(rows)), make([]int64, len(rows))
	for i, row := range rows {
		lines[i] = eval.Line{Row: row, Repeat: r.repeat, Results: make([]eval.Result, len(r.frozen.Variants))}
		firstIDs[i] = r.resultID(row.Position, 0)
	}
	return lines, each(ctx, r.db.read, func(rows *sql.Rows) error {
		var line, variant int
		var flags eval.Flags
		result := eval.Result{Output: &eval.Output{}}
		out := result.Output
		err := rows.Scan(&line, &variant, &flags, &out.Text, asJSON{&out.Passages}, &out.Reasoning, &out.Error,
			&out.Latency, &out.FirstToken, asJSON{&out.Usage}, asJSON{&out.Sources}, asJSON{&out.ToolCalls},
			asJSON{&result.Verdicts})
		out.Latency, out.FirstToken = out.Latency*time.Microsecond, out.FirstToken*time.Microsecond
		if out.ToolCalls != nil && len(out.ToolCalls) == 0 {
			out.ToolCalls, out.HasCallsPath = nil, true
		}
		result.Done = flags&eval.Done != 0
		lines[line].Results[variant] = result
		return err
	}, `SELECT wanted.key, o.id - wanted.value, flags, text, passages, reasoning, error,
			latency_us, first_token_us, usage, sources, tool_calls, by_scorer
		FROM json_each(?1) AS wanted
		CROSS JOIN outputs AS o ON o.id >= wanted.value AND o.id < wanted.value + ?2
		JOIN measures AS m ON m.id = o.id
		LEFT JOIN verdicts AS v ON v.id = o.id`, asJSON{firstIDs}, idsPerRow)
}

// UnfinishedLines streams the rows on which work is left. All of one repeat comes before the next, so a task that
// stops early has asked as many different rows as it could.
func (r *Results) UnfinishedLines(ctx context.Context) iter.Seq2[eval.Line, error] {
	return r.linesWhere(ctx, unfinished, eval.Conversations{})
}

func unfinished(flags eval.Flags) bool { return flags&eval.Done == 0 }

// LinesWithErrors streams the rows on which some variant has an error.
func (r *Results) LinesWithErrors(ctx context.Context) iter.Seq2[eval.Line, error] {
	return r.linesWhere(ctx, func(flags eval.Flags) bool { return flags&eval.HasError != 0 }, eval.Conversations{})
}

// linesWhere streams the lines on which the flags of some variant match; all if match is nil.
// A turn that is played in one of the conversations brings all the others of its own.
func (r *Results) linesWhere(ctx context.Context, match func(eval.Flags) bool, conversations eval.Conversations) iter.Seq2[eval.Line, error] {
	return func(yield func(eval.Line, error) bool) {
		for repeat := range r.frozen.RepeatCount() {
			taken := map[int]bool{}
			for from := 0; from < r.frozen.Rows; from += pageRows {
				positions, err := r.ofRepeat(repeat).matching(ctx, from, min(from+pageRows, r.frozen.Rows), match)
				if err != nil {
					yield(eval.Line{}, err)
					return
				}
				positions = withWholeConversations(conversations, positions, taken)
				if len(positions) > 0 && !r.ofRepeat(repeat).yieldLines(ctx, positions, yield) {
					return
				}
			}
		}
	}
}

func (r *Results) matching(ctx context.Context, from, to int, match func(eval.Flags) bool) ([]int, error) {
	flags := make([]eval.Flags, (to-from)*idsPerRow)
	if match != nil {
		err := each(ctx, r.db.read, func(rows *sql.Rows) error {
			var i int
			var found eval.Flags
			err := rows.Scan(&i, &found)
			flags[i] = found
			return err
		}, `SELECT id - ?1, flags FROM measures WHERE id >= ?1 AND id < ?2`, r.resultID(from, 0), r.resultID(to, 0))
		if err != nil {
			return nil, err
		}
	}
	var positions []int
	for position := from; position < to; position++ {
		variants := flags[(position-from)*idsPerRow:][:len(r.frozen.Variants)]
		if match == nil || slices.ContainsFunc(variants, match) {
			positions = append(positions, position)
		}
	}
	return positions, nil
}

// Spending returns what each variant has cost.
func (r *Results) Spending(ctx context.Context) ([]eval.Spending, error) {
	spending := make([]eval.Spending, len(r.frozen.Variants))
	return spending, each(ctx, r.db.read, func(rows *sql.Rows) error {
		var variant int
		var judge bool
		var u eval.Usage
		err := rows.Scan(&variant, &judge, &u.Calls, &u.InputTokens, &u.OutputTokens, &u.Cost, &u.Uncounted, &u.Unpriced,
			&u.EstimatedTokens, &u.EstimatedCost)
		if judge {
			spending[variant].Judge = u
		} else {
			spending[variant].App = u
		}
		return err
	}, `SELECT variant, judge, calls, input_tokens, output_tokens, cost, uncounted, unpriced, estimated_tokens, estimated_cost
		FROM spending WHERE task_id = ?`, r.task.ID)
}
