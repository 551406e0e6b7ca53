package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"fmt"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"assay/eval"
)

// A packed measure is, little-endian: digest (8 bytes), the diagnoses after the first (4), latency (4), first token (4),
// the first diagnosis (1), outcome (1), then 8 bytes for each entry of Scores.
// One value a row reads several times faster than a column for each.
const packedHead = 22

var littleEndian = binary.LittleEndian

func pack(m eval.Measure) []byte {
	b := make([]byte, 0, packedHead+8*len(m.Scores))
	b = littleEndian.AppendUint64(b, m.Digest)
	for _, diagnosis := range m.Diagnoses[1:] {
		b = append(b, byte(diagnosis))
	}
	b = littleEndian.AppendUint32(b, math.Float32bits(m.LatencyMS))
	b = littleEndian.AppendUint32(b, math.Float32bits(m.FirstTokenMS))
	b = append(b, byte(m.Diagnoses[0]), byte(m.Outcome))
	for _, score := range m.Scores {
		b = littleEndian.AppendUint64(b, math.Float64bits(score))
	}
	return b
}

// unpack fills m, whose Scores must already have the task's MeasureWidth.
func unpack(b []byte, m *eval.Measure) error {
	if len(b) != packedHead+8*len(m.Scores) {
		return fmt.Errorf("a stored measure of %d bytes does not fit %d metrics", len(b), len(m.Scores))
	}
	m.Digest = littleEndian.Uint64(b)
	m.LatencyMS, m.FirstTokenMS = math.Float32frombits(littleEndian.Uint32(b[12:])), math.Float32frombits(littleEndian.Uint32(b[16:]))
	for i, at := range [...]int{20, 8, 9, 10, 11} {
		m.Diagnoses[i] = eval.Diagnosis(b[at])
	}
	m.Outcome = eval.Outcome(b[21])
	for i := range m.Scores {
		m.Scores[i] = math.Float64frombits(littleEndian.Uint64(b[packedHead+8*i:]))
	}
	return nil
}

// MeasuresOf is Measures for any of the task's repeats.
func (r *Results) MeasuresOf(ctx context.Context, repeat int) (eval.Measures, error) {
	return r.ofRepeat(repeat).Measures(ctx)
}

// Measures returns the numbers of the first repeat's results. They are shared between callers: do not change them.
func (r *Results) Measures(ctx context.Context) (eval.Measures, error) {
	revision, err := r.resultsRevision(ctx)
	if err != nil {
		return nil, err
	}
	return r.db.caches.measures.Get(ctx, r.resultID(0, 0), revision, func(ctx context.Context) (eval.Measures, error) {
		return r.readMeasures(ctx, revision)
	})
}

func (r *Results) resultsRevision(ctx context.Context) (int64, error) {
	return one(ctx, r.db.read, value[int64], `SELECT results_revision FROM tasks WHERE id = ? AND (NOT deleted OR imported)`, r.task.ID)
}

func (r *Results) readMeasures(ctx context.Context, revision int64) (eval.Measures, error) {
	known, _ := r.db.caches.measures.last(r.resultID(0, 0))
	return r.updateMeasures(ctx, known, revision)
}

// updateMeasures reads what has changed since an earlier copy, where that is known, and else everything.
func (r *Results) updateMeasures(ctx context.Context, known revised[eval.Measures], revision int64) (eval.Measures, error) {
	pages, partly := r.db.saver.changes.between(r.task.ID, known.revision, revision)
	partly = partly && known.value != nil
	measures := make(eval.Measures, len(r.frozen.Variants))
	for variant := range measures {
		if partly {
			measures[variant] = slices.Clone(known.value[variant])
		} else {
			measures[variant] = make([]eval.Measure, r.frozen.Rows)
		}
	}
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxReaders/2))
	for from := 0; from < r.frozen.Rows; from += pageRows {
		if !partly || pages[from/pageRows] {
			group.Go(func() error { return r.fillMeasures(ctx, measures, from, min(from+pageRows, r.frozen.Rows)) })
		}
	}
	return measures, group.Wait()
}

// fillMeasures replaces the measures of the rows from one position up to another.
func (r *Results) fillMeasures(ctx context.Context, measures eval.Measures, from, to int) error {
	for _, own := range measures {
		clear(own[from:to])
	}
	metrics := r.frozen.MeasureWidth()
	scores := make([]float64, len(measures)*(to-from)*metrics)
	var offset, flags int64
	var packed sql.RawBytes
	return each(ctx, r.db.read, func(rows *sql.Rows) error {
		if err := rows.Scan(&offset, &flags, &packed); err != nil {
			return err
		}
		m := &measures[offset%idsPerRow][offset/idsPerRow]
		m.Flags, m.Scores, scores = eval.Flags(flags), scores[:metrics:metrics], scores[metrics:]
		return unpack(packed, m)
	}, `SELECT id - ?, flags, numbers FROM measures WHERE id >= ? AND id < ?`,
		r.resultID(0, 0), r.resultID(from, 0), r.resultID(to, 0))
}
