package store

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"assay/eval"
	"assay/eval/grid"
)

// Reading a large task's text from the tables takes over a second, most of it spent row by row in the driver.
// So the first search copies the text, folded, into a temporary file, and later ones scan that.

// separator ends each cell of a block. No UTF-8 holds it, so no match spans two cells.
const separator = 0xFF

// block is the folded queries and outputs of pageRows rows.
type block struct {
	// answered counts its outputs. An output never changes, so the block holds good for as long as the count does.
	answered int
	// ends has where each cell ends in the text, and rows the row, within the block, that the cell is of.
	ends []int
	rows []uint8
	// offset is where the text lies in the file.
	offset int64
}

type searchKey struct {
	taskID int64
	text   string
}

// Search says, by position, which rows hold the text in their query or in an output, in any case.
// The answer is shared between callers: do not change it.
func (r *Results) Search(ctx context.Context, text string) ([]bool, error) {
	revision, err := r.resultsRevision(ctx)
	if err != nil {
		return nil, err
	}
	needle := grid.AppendFolded(nil, []byte(text))
	key := searchKey{r.task.ID, string(needle)}
	return r.db.caches.searches.get(ctx, key, revision, func(ctx context.Context) ([]bool, error) {
		found := make([]bool, r.frozen.Rows)
		return found, r.eachBlock(ctx, func(first int, b *block, text []byte) { b.search(text, needle, found[first:]) })
	})
}

// PrepareSearch does the slow part of a task's first search.
func (r *Results) PrepareSearch(ctx context.Context) error {
	return r.eachBlock(context.WithoutCancel(ctx), nil)
}

func (b *block) search(text, needle []byte, found []bool) {
	for from := 0; len(needle) > 0; {
		at := bytes.Index(text[from:], needle)
		if at < 0 {
			return
		}
		cell, _ := slices.BinarySearch(b.ends, from+at+1)
		found[b.rows[cell]], from = true, b.ends[cell]
	}
}

// eachBlock brings the task's blocks up to date and calls visit, if not nil, on several of them at once.
func (r *Results) eachBlock(ctx context.Context, visit func(first int, b *block, text []byte)) error {
	measures, err := r.Measures(ctx)
	if err != nil {
		return err
	}
	file, err := r.db.searchFiles.take(r.task.ID, (r.frozen.Rows+pageRows-1)/pageRows)
	if err != nil {
		return fmt.Errorf("create a temporary file for searching: %w", err)
	}
	defer file.release()
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), maxReaders/2) {
		group.Go(func() (err error) {
			var text []byte
			for i := int(next.Add(1) - 1); i < len(file.blocks); i = int(next.Add(1) - 1) {
				b, first := &file.blocks[i], i*pageRows
				end := min(first+pageRows, r.frozen.Rows)
				if answered := countAnswered(measures, first, end); b.ends == nil || b.answered < answered {
					text, err = r.renewBlock(ctx, file, b, first, end, text[:0])
				} else if visit != nil {
					text, err = file.read(b, text)
				}
				if err != nil {
					return err
				}
				if visit != nil {
					visit(first, b, text)
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func countAnswered(measures eval.Measures, first, end int) (count int) {
	for _, own := range measures {
		for position := first; position < end; position++ {
			if own[position].Is(eval.Answered) {
				count++
			}
		}
	}
	return count
}

// renewBlock reads the rows from first up to end into b and the file, and returns their text.
func (r *Results) renewBlock(ctx context.Context, file *searchFile, b *block, first, end int, text []byte) ([]byte, error) {
	var fresh block
	add := func(row int, cell []byte) {
		text = append(grid.AppendFolded(text, cell), separator)
		fresh.ends, fresh.rows = append(fresh.ends, len(text)), append(fresh.rows, uint8(row))
	}
	queries, err := r.Column(ctx, r.frozen.Roles.Query)
	if err != nil {
		return nil, err
	}
	for row, query := range queries[first:end] {
		add(row, []byte(query))
	}
	var offset int
	var cell sql.RawBytes
	err = each(ctx, r.db.read, func(rows *sql.Rows) error {
		err := rows.Scan(&offset, &cell)
		add(offset/idsPerRow, cell)
		fresh.answered++
		return err
	}, `SELECT id - ?1, CAST(text AS BLOB) FROM outputs WHERE id >= ?1 AND id < ?2 AND error = ''`,
		r.resultID(first, 0), r.resultID(end, 0))
	if err != nil {
		return nil, err
	}
	if fresh.offset, err = file.append(text); err != nil {
		return nil, fmt.Errorf("write a temporary file for searching: %w", err)
	}
	*b = fresh
	return text, nil
}
