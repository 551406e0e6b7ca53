package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"strconv"

	"assay/eval"
)

// Copy is an earlier output, without an error, that a task takes over as it is stored.
type Copy struct {
	Position, Variant         int
	FromPosition, FromVariant int
	// Measure is the earlier result's.
	Measure eval.Measure
	// Scorers names the verdicts that come with the output, and Done says that the task needs no others.
	Scorers []string
	Done    bool
	// Whole says that those are all the verdicts, and that both tasks list the same metrics. Nothing need then be read.
	Whole bool
}

// CopyResults stores copies from one repeat of an earlier task under the same repeat. The outputs' text never leaves
// the database. Each page of them is one short commit, which the saves of other tasks share.
func (r *Results) CopyResults(ctx context.Context, from Reusable, copies []Copy) error {
	positions := make([]int, len(copies))
	for i, c := range copies {
		positions[i] = c.FromPosition
	}
	for page, err := range from.pagesOf(ctx, positions) {
		if err != nil {
			return err
		}
		if err := r.ofRepeat(from.repeat).copyPage(ctx, from.Results, copies[:len(page)]); err != nil {
			return err
		}
		copies = copies[len(page):]
	}
	return nil
}

func (r *Results) copyPage(ctx context.Context, from *Results, copies []Copy) error {
	verdicts, err := from.verdictsToSplit(ctx, copies)
	if err != nil {
		return err
	}
	request := &saveRequest{taskID: r.task.ID, saved: make(chan error, 1)}
	reused := eval.Reused{Outputs: len(copies)}
	var outputs, whole idPairs
	for _, c := range copies {
		id, fromID := r.resultID(c.Position, c.Variant), from.resultID(c.FromPosition, c.FromVariant)
		outputs.add(id, fromID)
		reused.Verdicts += len(c.Scorers)
		measure := c.Measure
		if c.Whole {
			whole.add(id, fromID)
		} else {
			kept := maps.Clone(verdicts[fromID])
			maps.DeleteFunc(kept, func(name string, _ eval.Verdict) bool { return !slices.Contains(c.Scorers, name) })
			if len(kept) > 0 {
				request.add(putVerdicts, id, asJSON{kept})
			}
			measure = r.measureWith(c, kept)
			request.add(putMeasure, id, int64(measure.Flags), pack(measure))
		}
		request.count(Change{Position: c.Position, Variant: c.Variant}, measure)
	}
	request.add(copyOutputs, outputs.json())
	request.add(copyVerdicts, whole.json())
	request.add(copyMeasures, whole.json())
	request.countReused(eval.FromReused, reused)
	return r.db.saver.save(request)
}

// verdictsToSplit reads, by result id, the verdicts of which copies take only some.
func (r *Results) verdictsToSplit(ctx context.Context, copies []Copy) (map[int64]map[string]eval.Verdict, error) {
	var ids []int64
	for _, c := range copies {
		if !c.Whole && len(c.Scorers) > 0 {
			ids = append(ids, r.resultID(c.FromPosition, c.FromVariant))
		}
	}
	found := make(map[int64]map[string]eval.Verdict, len(ids))
	return found, each(ctx, r.db.read, func(rows *sql.Rows) error {
		var id int64
		var verdicts map[string]eval.Verdict
		err := rows.Scan(&id, asJSON{&verdicts})
		found[id] = verdicts
		return err
	}, `SELECT value, by_scorer FROM json_each(?) CROSS JOIN verdicts ON verdicts.id = value`, asJSON{ids})
}

// measureWith returns the measure of a copied output under other verdicts.
func (r *Results) measureWith(c Copy, verdicts map[string]eval.Verdict) eval.Measure {
	m := eval.Result{Output: &eval.Output{}, Verdicts: verdicts, Done: c.Done}.Measure(r.frozen, c.Variant)
	m.Digest, m.LatencyMS, m.FirstTokenMS = c.Measure.Digest, c.Measure.LatencyMS, c.Measure.FirstTokenMS
	m.Flags |= c.Measure.Flags & (eval.Reasoned | eval.Sourced)
	return m
}

// idPairs builds the JSON object that the copying statements take.
type idPairs []byte

func (p *idPairs) add(id, fromID int64) {
	*p = strconv.AppendInt(append(*p, `,"`...), id, 10)
	*p = strconv.AppendInt(append(*p, `":`...), fromID, 10)
}

func (p idPairs) json() string { return "{" + string(p[min(1, len(p)):]) + "}" }
