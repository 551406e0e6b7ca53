package setedit

import (
	"context"
	"slices"

	"assay/eval"
)

const (
	// examples is how many rows of each kind a FileChange shows.
	examples = 20
	// maxRuns bounds the pieces that a replacing file may leave a set in. Every page and task reads the list of them,
	// so past this it is better to store the rows again.
	maxRuns = 2000
	// maxStepsBack bounds how often those pieces may be out of their stored order. Reading a task's column can scan
	// the set once for each.
	maxStepsBack = 10
)

// sharedRow is the index of a row of the set, or -1, and how far the file has moved its number.
type sharedRow struct{ index, shift int }

func withExample(list []eval.Row, row eval.Row) []eval.Row {
	if len(list) == examples {
		return list
	}
	return append(list, row)
}

func inputOf(row eval.Row) (digest uint64) {
	for _, column := range row.Header.InputColumns() {
		digest = eval.ExtendInput(digest, row.Cell(column))
	}
	return digest
}

// printOf has Pairing mark a row as edited whichever of its cells differs.
func printOf(row eval.Row) eval.RowPrint {
	return eval.RowPrint{Position: row.Position, Input: inputOf(row), Read: eval.ExtendDigest(0, row.Cells...)}
}

// underNewColumns returns a row of the set with a cell for each column that the set will have.
func underNewColumns(row eval.Row, header *eval.Header) eval.Row {
	cells := make([]string, len(header.Columns))
	for i, column := range header.Columns {
		cells[i] = row.Cell(column)
	}
	row.Header, row.Cells = header, cells
	return row
}

// compare pairs the rows of a replacing file with the set's, as the rows of two tasks are paired.
func (m *merge) compare(ctx context.Context) error {
	set := &m.result.Set
	header := set.ChosenHeader()
	var before, after []eval.RowPrint
	var numbers, fileNumbers []int
	for row, err := range m.base.All(ctx) {
		if err != nil {
			return err
		}
		before, numbers = append(before, printOf(underNewColumns(row, header))), append(numbers, row.Number)
	}
	err := m.eachRow(ctx, func(row eval.Row) error {
		after, fileNumbers = append(after, printOf(row)), append(fileNumbers, row.Number)
		return nil
	})
	if err != nil {
		return err
	}
	pairing := eval.NewPairing(len(before), len(after))
	pairing.Match(before, after)
	counts := pairing.Counts()
	set.Rows, set.Change.Changed, set.Change.Added, set.Change.Removed = len(after), counts.Edited, counts.Added, counts.Removed
	m.share(pairing, numbers, fileNumbers)
	return m.pickExamples(ctx, pairing)
}

// share decides which of the set's stored rows the next version uses again.
func (m *merge) share(pairing eval.Pairing, numbers, fileNumbers []int) {
	change := m.result.Set.Change
	runs, stepsBack, last := 0, 0, -1
	moved, previous := false, sharedRow{index: -1}
	for position, index := range pairing.Earlier {
		row := sharedRow{index: -1}
		if index != eval.NoPartner && !pairing.Edited[position] {
			row = sharedRow{index, fileNumbers[position] - numbers[index]}
			if previous.index < 0 || row != (sharedRow{previous.index + 1, previous.shift}) {
				runs++
			}
			if index < last {
				stepsBack++
			}
			last = index
		}
		m.shared, moved, previous = append(m.shared, row), moved || row.shift != 0, row
	}
	change.Reordered = moved && change.Added+change.Removed == 0
	// A stored row has its cells by position, so it does not fit once a column has gone.
	if runs > maxRuns || stepsBack > maxStepsBack || change.RemovedColumns != nil {
		m.shared = nil
	}
}

func (m *merge) pickExamples(ctx context.Context, pairing eval.Pairing) error {
	header := m.result.Set.ChosenHeader()
	rowAt := func(index int) (eval.Row, error) {
		row, err := m.base.At(ctx, index)
		if err != nil {
			return row, err
		}
		return underNewColumns(row, header), nil
	}
	paired := make([]bool, pairing.EarlierRows)
	err := m.eachRow(ctx, func(row eval.Row) error {
		index := pairing.Earlier[row.Position]
		if index == eval.NoPartner {
			m.result.Added = withExample(m.result.Added, row)
			return nil
		}
		if paired[index] = true; !pairing.Edited[row.Position] || len(m.result.Changed) == examples {
			return nil
		}
		before, err := rowAt(index)
		m.result.Changed = append(m.result.Changed, ChangedRow{before, row})
		return err
	})
	for err == nil && len(m.result.Removed) < examples && slices.Contains(paired, false) {
		index := slices.Index(paired, false)
		var row eval.Row
		row, err = rowAt(index)
		paired[index], m.result.Removed = true, append(m.result.Removed, row)
	}
	return err
}
