package jobs

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"assay/eval"
	"assay/eval/export"
	"assay/store"
)

// EarlierResults stores a JSONL file of results as a hidden task, and returns its ID for Submission.AgainstFile.
// A file holds only the fingerprints of its scorers, so it keeps the scores of those that the later task has unchanged.
// Bad input is eval.Problems.
func (im *Imports) EarlierResults(
	ctx context.Context, w store.Workspace, name string, file io.ReaderAt, later *eval.Frozen,
) (int64, error) {
	fromStart := func() io.Reader { return io.NewSectionReader(file, 0, math.MaxInt64) }
	set, err := w.NewSet(ctx)
	if err != nil {
		return 0, err
	}
	defer im.purge() // which comes back for the file if no task is compared with it
	layout := fileLayout{positions: map[uint64]int{}, variants: []string{eval.BaselineName}, repeats: 1}
	var results *store.Results
	if err = layout.readRows(ctx, fromStart(), set); err == nil {
		results, err = set.FinishAsEarlier(ctx, eval.Shorten(name, eval.MaxNameLength), layout.frozen(later))
	}
	if err != nil {
		return 0, errors.Join(err, set.Abandon(ctx))
	}
	if err := layout.readResults(ctx, fromStart(), results); err != nil {
		return 0, err
	}
	return results.Task().ID, results.EndImport(ctx)
}

// fileLayout is what a first reading shows of a file, whose lines may be in any order.
type fileLayout struct {
	first export.FileLine
	// positions is keyed by rowOf.
	positions      map[uint64]int
	variants       []string
	repeats, lines int
}

func rowOf(line export.FileLine) uint64 {
	return eval.ExtendDigest(eval.ExtendDigest(uint64(line.Row), line.Set), line.Columns.Cells...)
}

var errFileNotWhole = eval.Invalid("", "The file does not have one line for each row, variant and repeat. "+
	"Give the whole JSONL file of a single task.")

func (l *fileLayout) readRows(ctx context.Context, file io.Reader, set *store.SetWriter) error {
	for line, err := range export.ReadJSONL(file) {
		if err != nil {
			return err
		}
		if l.lines++; l.lines == 1 {
			l.first = line
		}
		if !slices.Contains(l.variants, line.Variant) {
			l.variants = append(l.variants, line.Variant)
		}
		l.repeats = max(l.repeats, line.Repeat)
		if _, known := l.positions[rowOf(line)]; known {
			continue
		}
		if l.positions[rowOf(line)] = len(l.positions); len(l.positions) > eval.MaxTaskRows || len(l.variants) > eval.MaxVariants+1 {
			return errFileNotWhole
		}
		if err := set.AddRow(ctx, line.Row, line.Columns.Cells); err != nil {
			return err
		}
	}
	if l.lines == 0 {
		return eval.Invalid("", "The file is empty. Give a JSONL file as assay run --out wrote it.")
	}
	if l.repeats > eval.MaxRepeats || len(l.variants) > eval.MaxVariants+1 || l.lines != len(l.positions)*len(l.variants)*l.repeats {
		return errFileNotWhole
	}
	return nil
}

// frozen describes the file as a task whose outputs are recorded.
func (l *fileLayout) frozen(later *eval.Frozen) *eval.Frozen {
	f := &eval.Frozen{
		Columns: l.first.Columns.Names, Roles: l.first.Roles, Rows: len(l.positions), Repeats: l.repeats,
		ReferenceList: later.ReferenceList, Models: later.Models,
	}
	for _, name := range l.variants {
		f.Variants = append(f.Variants, eval.Variant{Name: name, App: eval.App{Kind: eval.AppRecorded}})
	}
	changed := func(scorer string) bool {
		return l.first.Fingerprints[scorer] != eval.Task{Frozen: later}.ScoresFingerprint(scorer)
	}
	f.Scorers = slices.DeleteFunc(slices.Clone(later.Scorers), func(s eval.Scorer) bool { return changed(s.Name) })
	f.Metrics = slices.DeleteFunc(slices.Clone(later.Metrics), func(m eval.Metric) bool { return changed(m.Scorer) })
	if !changed(eval.NamePairwise) {
		f.Judge = later.Judge
	}
	return f
}

// resultsBatch and resultsBatchBytes bound what is saved at once.
const (
	resultsBatch      = 1000
	resultsBatchBytes = 1 << 20
)

func (l *fileLayout) readResults(ctx context.Context, file io.Reader, results *store.Results) error {
	seen, bytes := make([]bool, l.lines), 0
	var batch []store.Change
	for line, err := range export.ReadJSONL(file) {
		if err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		change := store.Change{Variant: slices.Index(l.variants, line.Variant), Repeat: max(line.Repeat-1, 0), NewOutput: true}
		position, known := l.positions[rowOf(line)]
		slot := (position*len(l.variants)+change.Variant)*l.repeats + change.Repeat
		if !known || change.Variant < 0 || change.Repeat >= l.repeats || seen[slot] {
			return errFileNotWhole
		}
		change.Position, seen[slot] = position, true
		if change.Result, err = line.Result(results.Task().Frozen); err != nil {
			return err
		}
		batch, bytes = append(batch, change), bytes+change.Result.Output.Size()
		if len(batch) >= resultsBatch || bytes >= resultsBatchBytes {
			if err := results.Save(batch...); err != nil {
				return err
			}
			batch, bytes = nil, 0
		}
	}
	return results.Save(batch...)
}
