package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/binary"
	"time"
)

// When SQLite moves rows between pages, it can leave copies of them in the unused middle of a page, and secure_delete
// does not reach those. VACUUM would, but it holds up every write. So they are overwritten here, page by page.
// The layout of a page is in https://www.sqlite.org/fileformat2.html#b_tree_pages.

// maxScrubbedPages is 256 GB. In a much larger file, unusedMiddle could not tell the kinds of page apart.
const maxScrubbedPages = 1 << 24

// scrubStep is how many pages are looked at in one read: 2 MB. While a read lasts, the write-ahead log can only grow.
const scrubStep = 128

// scrub overwrites the unused middle of every page, if anything has been deleted since it last did.
func (db *DB) scrub(ctx context.Context) error {
	deletions, err := one(ctx, db.read, value[int64], `SELECT count FROM unscrubbed`)
	if err != nil || deletions == 0 {
		return err
	}
	for first := 1; ; first += scrubStep {
		// Counted at each step, because creating a table moves a page from the file's start to its end.
		pages, err := one(ctx, db.read, value[int], `PRAGMA page_count`)
		if err != nil || pages >= maxScrubbedPages {
			return err
		}
		if first > pages {
			return change(ctx, db.write, `UPDATE unscrubbed SET count = count - ?`, deletions)
		}
		began := time.Now()
		numbers, err := db.pagesToScrub(ctx, first, min(first+scrubStep-1, pages))
		if err == nil && len(numbers) > 0 {
			err = db.transact(ctx, func(tx *sql.Tx) error { return scrubPages(ctx, tx, numbers) })
		}
		if err != nil {
			return err
		}
		pauseForOtherWrites(began)
	}
}

// pagesToScrub returns the numbers of the pages from first to last whose unused middle holds anything.
func (db *DB) pagesToScrub(ctx context.Context, first, last int) (numbers []int, err error) {
	// sqlite_dbpage can look a page up by its number, but would go through the whole file for a range.
	const query = `WITH RECURSIVE wanted (number) AS (SELECT ? UNION ALL SELECT number + 1 FROM wanted WHERE number < ?)
		SELECT pgno, data FROM wanted CROSS JOIN sqlite_dbpage ON pgno = number`
	err = each(ctx, db.read, func(rows *sql.Rows) error {
		var number int
		var page sql.RawBytes
		err := rows.Scan(&number, &page)
		if unused := unusedMiddle(number, page); bytes.Count(unused, []byte{0}) < len(unused) {
			numbers = append(numbers, number)
		}
		return err
	}, query, first, last)
	return numbers, err
}

// scrubPages reads each page again, since it may have changed after it was found.
func scrubPages(ctx context.Context, tx *sql.Tx, numbers []int) error {
	for _, number := range numbers {
		page, err := one(ctx, tx, value[[]byte], `SELECT data FROM sqlite_dbpage WHERE pgno = ?`, number)
		if err != nil {
			return err
		}
		clear(unusedMiddle(number, page))
		if _, err := tx.ExecContext(ctx, `UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?`, page, number); err != nil {
			return err
		}
	}
	return nil
}

// headerSizes has, by their first byte, the kinds of b-tree page that can hold text: an index's inner pages and leaves,
// and a table's leaves.
var headerSizes = map[byte]int{2: 12, 10: 8, 13: 8}

// unusedMiddle returns the part of a page between its list of cells and their content. It returns nil unless the page
// is certainly of a kind in headerSizes.
func unusedMiddle(number int, page []byte) []byte {
	// Two other kinds of page could begin with the same byte. One is a pointer map, which comes at fixed places. The other
	// begins with a page's number, whose first byte is 0 under maxScrubbedPages.
	const firstPointerMap, pointerBytes = 2, 5
	if len(page) == 0 || (number-firstPointerMap)%(len(page)/pointerBytes+1) == 0 {
		return nil
	}
	header, ok := headerSizes[page[0]]
	from, to := header+2*int(binary.BigEndian.Uint16(page[3:])), int(binary.BigEndian.Uint16(page[5:]))
	if !ok || from > to || to > len(page) {
		return nil
	}
	return page[from:to]
}
