package store

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"assay/eval"
)

// Reading a large task's text from the tables takes over a second, most of it spent row by row in the driver.
// So the first search copies the text, folded, into a temporary file, and later ones scan that.

type searchKey struct {
	taskID int64
	text   string
}

// Search says, by position, which rows hold the text in their query or in an output of any repeat, in any case.
// The answer is shared between callers: do not change it.
func (r *Results) Search(ctx context.Context, text string) ([]bool, error) {
	revision, err := r.resultsRevision(ctx)
	if err != nil {
		return nil, err
	}
	needle := eval.AppendFolded(nil, []byte(text))
	key := searchKey{r.task.ID, string(needle)}
	return r.db.caches.searches.Get(ctx, key, revision, func(ctx context.Context) ([]bool, error) {
		found := make([]bool, r.frozen.Rows)
		return found, r.eachPart(ctx, func(first int, p part, text []byte) { p.search(text, needle, found[first:]) })
	})
}

// PrepareSearch does the slow part of a task's first search.
func (r *Results) PrepareSearch(ctx context.Context) error {
	return r.eachPart(context.WithoutCancel(ctx), nil)
}

// eachPart brings the task's blocks up to date and calls visit, if not nil, on their parts: those of several blocks
// at once. first is the position of the block's first row.
func (r *Results) eachPart(ctx context.Context, visit func(first int, p part, text []byte)) error {
	repeats, err := r.RepeatMeasures(ctx)
	if err != nil {
		return err
	}
	measures := slices.Concat(repeats...)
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
			writer := &blockWriter{file: file}
			for i := int(next.Add(1) - 1); i < len(file.blocks); i = int(next.Add(1) - 1) {
				b, first := &file.blocks[i], i*pageRows
				end := min(first+pageRows, r.frozen.Rows)
				if digest := digestOfOutputs(measures, first, end); b.parts == nil || b.digest != digest {
					if *b, err = r.writeBlock(ctx, writer, first, end); err != nil {
						return err
					}
					b.digest = digest
				}
				for j := 0; visit != nil && j < len(b.parts); j++ {
					if text, err = file.read(b.parts[j], text); err != nil {
						return err
					}
					visit(first, b.parts[j], text)
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// digestOfOutputs changes when some rows gain an output, or one of theirs is replaced.
func digestOfOutputs(measures eval.Measures, first, end int) (digest uint64) {
	for _, own := range measures {
		for position := first; position < end; position++ {
			if own[position].Is(eval.Answered) {
				digest = 31*digest + own[position].Digest + 1
			}
		}
	}
	return digest
}
