package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/binary"
	"slices"
	"time"
)

// When SQLite moves rows between pages, it can leave copies of them in the unused middle of a page, and secure_delete
// does not reach those. VACUUM would, but it holds up every write. So they are overwritten here, page by page.
// The layout of a page is in https://www.sqlite.org/fileformat2.html#b_tree_pages.

// maxScrubbedPages is 256 GB. In a much larger file, unusedMiddle could not tell the kinds of page apart.
const maxScrubbedPages = 1 << 24

// scrub overwrites the unused middle of every page, if anything has been deleted since it last did.
func (db *DB) scrub(ctx context.Context) error {
	deletions, err := one(ctx, db.read, value[int64], `SELECT count FROM unscrubbed`)
	if err != nil || deletions == 0 {
		return err
	}
	if pages, err := one(ctx, db.read, value[int], `PRAGMA page_count`); err != nil || pages >= maxScrubbedPages {
		return err
	}
	soiled, err := db.soiledPages(ctx)
	if err != nil {
		return err
	}
	for step := range slices.Chunk(soiled, 64) {
		began := time.Now()
		if err := db.transact(ctx, func(tx *sql.Tx) error { return scrubPages(ctx, tx, step) }); err != nil {
			return err
		}
		yieldWriter(began)
	}
	return change(ctx, db.write, `UPDATE unscrubbed SET count = count - ?`, deletions)
}

// soiledPages returns the numbers of the pages whose unused middle holds anything.
func (db *DB) soiledPages(ctx context.Context) (numbers []int, err error) {
	err = each(ctx, db.read, func(rows *sql.Rows) error {
		var number int
		var page sql.RawBytes
		err := rows.Scan(&number, &page)
		if unused := unusedMiddle(number, page); bytes.Count(unused, []byte{0}) < len(unused) {
			numbers = append(numbers, number)
		}
		return err
	}, `SELECT pgno, data FROM sqlite_dbpage`)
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
