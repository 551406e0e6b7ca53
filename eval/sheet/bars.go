package sheet

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// This file settles whether a file's passages are joined with "|", as DeepEval saves them. A single cell cannot tell.

// The choices for Options.PassageSeparator.
const (
	SeparatorBar       = "bar"
	SeparatorBlankLine = "blank_line"
)

// bars says which columns hold passages that are joined with bars.
type bars struct {
	columns []int
	// spaced says that the file writes "a | b". Where it writes "a|b", a bar between spaces is part of a passage.
	spaced bool
}

// settleBars looks through the passages for the first cell that shows how they are written.
func (t *Table) settleBars(ctx context.Context) error {
	chosen := t.opts.PassageSeparator
	if chosen != "" && chosen != SeparatorBar && chosen != SeparatorBlankLine {
		return eval.Invalid("passage_separator", "The passage separator is %s or %s.", SeparatorBar, SeparatorBlankLine)
	}
	if t.Roles.Passages == "" {
		return nil
	}
	// Only where the answer changes the set is it worth a pass through the whole file.
	deepEval := t.headedLikeDeepEval()
	limit := cmp.Or(t.scanLimit, eval.MaxUnpackedBytes)
	if chosen == SeparatorBlankLine || chosen == "" && !deepEval {
		limit = previewWork
	}
	tight, spaced := t.findBars(ctx, limit)
	switch {
	case !tight && !spaced:
	case chosen == SeparatorBar || chosen == "" && deepEval && tight:
		t.PassageSeparator, t.bars = SeparatorBar, bars{columns: t.passageColumns(), spaced: !tight}
		t.notes = append(t.notes, text.New(`The passages were split at each "|" outside a table.`))
	case chosen == "":
		t.notes = append(t.notes, text.New(`Each "|" in the passages was read as text. If it separates them, set the passage separator to bar.`))
		fallthrough
	default:
		t.PassageSeparator = SeparatorBlankLine
	}
	return ctx.Err()
}

// headedLikeDeepEval reports whether the passages have DeepEval's own header, or stand beside its other columns.
func (t *Table) headedLikeDeepEval() bool {
	has := func(name string) bool { return eval.NewHeader(t.Columns, t.Roles).Index(name) >= 0 }
	return has("retrieval_context") || has("input") && (has("actual_output") || has("expected_output")) ||
		has("scenario") && has("expected_outcome")
}

// passageColumns lists the passages' column and those named like it, such as another variant's. All are read alike.
func (t *Table) passageColumns() (columns []int) {
	others := []string{t.Roles.Query, t.Roles.Reference, t.Roles.Output}
	for i, name := range t.Columns {
		alike := strings.Contains(eval.Fold(name), eval.Fold(t.Roles.Passages)) || namesRole(name, passages, Options{})
		if alike && !slices.Contains(others, name) {
			columns = append(columns, i)
		}
	}
	return columns
}

// findBars reports whether the passages have a bar that touches text, or else one between spaces.
// It reports neither if they turn out to be written as lists. It stops after about limit bytes.
func (t *Table) findBars(ctx context.Context, limit int) (tight, spaced bool) {
	// A column that is blank throughout passes its role on, as retrieval_context does to context in DeepEval's goldens.
	var columns []int
	for _, name := range append([]string{t.Roles.Passages}, t.Columns...) {
		if name == t.Roles.Passages || namesRole(name, passages, t.opts) {
			columns = append(columns, t.columns.position(name))
		}
	}
	work := 0
	// A fault in the file comes up again when its rows are read.
	_ = t.source.scan(ctx, func(row record) error {
		if work += row.size() + cellWork*len(row.cells); row.number <= t.HeaderRow {
			return nil
		}
		filled := slices.IndexFunc(columns, func(i int) bool { return !eval.Blank(row.cell(i)) })
		cell := row.cell(columns[max(filled, 0)])
		if items, _ := eval.ListItems(cell); items != nil {
			spaced = false
			return errStopScan
		}
		tight = len(splitAtBars(cell, false)) > 1
		spaced = spaced || len(splitAtBars(cell, true)) > 1
		if tight || work > limit {
			return errStopScan
		}
		return nil
	})
	return tight, spaced
}

// split writes a row's joined passages as JSON lists, so that nothing after the import needs to know of the bars.
func (b bars) split(cells []string) {
	for _, i := range b.columns {
		if eval.Blank(cells[i]) || eval.IsList(cells[i]) {
			continue
		}
		pieces := splitAtBars(cells[i], b.spaced)
		// A cell that needs no list stays as it is, since a column such as context_precision holds no passages.
		if len(pieces) == 1 && slices.Equal(pieces, eval.ParsePassages(cells[i])) {
			continue
		}
		cells[i] = eval.JSONText(pieces)
	}
}
