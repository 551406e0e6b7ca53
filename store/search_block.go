package store

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"slices"

	"assay/eval"
)

// separator ends each cell of a part. No UTF-8 holds it, so no match spans two cells.
const separator = 0xFF

// partBytes is the size at which a part takes no more cells, so that a search holds little of long rows at once.
const partBytes = 1 << 20

// block is the folded queries and outputs of pageRows rows.
type block struct {
	// digest is digestOfOutputs when the block was written. A conversation that starts again replaces its outputs.
	digest uint64
	parts  []part
}

// part is some of a block's cells.
type part struct {
	// ends has where each cell ends in the text, and rows the row, within the block, that the cell is of.
	ends []int
	rows []uint8
	// offset is where the text lies in the file.
	offset int64
}

// search marks in found, by their place in the block, the rows whose cells hold the needle.
func (p part) search(text, needle []byte, found []bool) {
	for from := 0; len(needle) > 0; {
		at := bytes.Index(text[from:], needle)
		if at < 0 {
			return
		}
		cell, _ := slices.BinarySearch(p.ends, from+at+1)
		found[p.rows[cell]], from = true, p.ends[cell]
	}
}

// blockWriter gathers cells into a block, and writes each part to the file as it fills.
type blockWriter struct {
	file  *searchFile
	block block
	part  part
	text  []byte
}

func (w *blockWriter) add(row int, cell []byte) error {
	w.text = append(eval.AppendFolded(w.text, cell), separator)
	w.part.ends, w.part.rows = append(w.part.ends, len(w.text)), append(w.part.rows, uint8(row))
	if len(w.text) < partBytes {
		return nil
	}
	return w.flush()
}

func (w *blockWriter) flush() (err error) {
	if len(w.text) == 0 {
		return nil
	}
	if w.part.offset, err = w.file.append(w.text); err != nil {
		return fmt.Errorf("write a temporary file for searching: %w", err)
	}
	w.block.parts = append(w.block.parts, w.part)
	w.part, w.text = part{}, w.text[:0]
	return nil
}

// writeBlock copies the rows from first up to end into the file, and returns their block.
func (r *Results) writeBlock(ctx context.Context, w *blockWriter, first, end int) (block, error) {
	w.block = block{}
	err := r.eachCell(ctx, r.header.Index(r.frozen.Roles.Query), first, end, func(position int, query string) error {
		return w.add(position-first, []byte(query))
	})
	for repeat := 0; err == nil && repeat < r.frozen.RepeatCount(); repeat++ {
		err = r.ofRepeat(repeat).addOutputs(ctx, w, first, end)
	}
	if err == nil {
		err = w.flush()
	}
	if err != nil {
		return block{}, err
	}
	return w.block, nil
}

func (r *Results) addOutputs(ctx context.Context, w *blockWriter, first, end int) error {
	var offset int
	var cell sql.RawBytes
	return each(ctx, r.db.read, func(rows *sql.Rows) error {
		if err := rows.Scan(&offset, &cell); err != nil {
			return err
		}
		return w.add(offset/idsPerRow, cell)
	}, `SELECT id - ?1, CAST(CASE WHEN tool_calls IS NULL THEN text ELSE concat_ws(char(10), text, (
			SELECT group_concat(concat_ws(char(10), value ->> 'name', value ->> 'arguments'), char(10)) FROM json_each(tool_calls)
		)) END AS BLOB)
		FROM outputs WHERE id >= ?1 AND id < ?2 AND error = ''`,
		r.resultID(first, 0), r.resultID(end, 0))
}
