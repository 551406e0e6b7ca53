package store

import (
	"context"
	"slices"

	"assay/eval"
)

// sampleSource names a blind review, and the revision of its task's results.
type sampleSource struct{ queueID, taskID, revision int64 }

// sampleKey names the rows of one task that show the sample of a blind review, which may be another task's.
type sampleKey struct{ taskID, queueID int64 }

// answer is an output to an input, as their digests.
type answer struct{ input, output uint64 }

// blindSample recognises a blind review's sample in other tasks. It goes by content, because re-scores,
// copies, sets saved from rows and repeated runs can all hold the same outputs.
type blindSample struct {
	answers map[answer]bool
	// outputs holds the answers' output digests.
	outputs map[uint64]bool
	// labelled holds the ids of the rows, if a column of theirs has people's scores. Any task on their set shows it.
	labelled map[int64]bool
}

// rowsShowing returns the positions of this task's rows that show a part of a review's sample. Do not change them.
func (r *Results) rowsShowing(ctx context.Context, source sampleSource) ([]int, error) {
	revision, err := r.resultsRevision(ctx)
	if err != nil {
		return nil, err
	}
	// Both revisions only rise, so their sum changes whenever either task gains a result.
	key, both := sampleKey{r.task.ID, source.queueID}, revision+source.revision
	return r.db.caches.sampledRows.Get(ctx, key, both, func(ctx context.Context) ([]int, error) {
		sample, err := r.db.caches.samples.Get(ctx, source.queueID, source.revision, func(ctx context.Context) (blindSample, error) {
			return r.db.In(r.task.WorkspaceID).readSample(ctx, source)
		})
		if err != nil {
			return nil, err
		}
		return r.findSample(ctx, sample)
	})
}

func (w Workspace) readSample(ctx context.Context, source sampleSource) (blindSample, error) {
	sample := blindSample{map[answer]bool{}, map[uint64]bool{}, map[int64]bool{}}
	results, err := w.TaskResults(ctx, source.taskID)
	if err != nil {
		return sample, err
	}
	queue, err := results.Queue(ctx, source.queueID)
	if err != nil {
		return sample, err
	}
	// A blind review shows the first repeat.
	measures, err := results.Measures(ctx)
	if err != nil {
		return sample, err
	}
	return sample, results.eachAnswer(ctx, measures, queue.Positions, func(position int, a answer) {
		sample.answers[a], sample.outputs[a.output] = true, true
		if len(results.frozen.Labels) > 0 {
			sample.labelled[results.id(position)] = true
		}
	})
}

func (r *Results) findSample(ctx context.Context, sample blindSample) ([]int, error) {
	repeats, err := r.RepeatMeasures(ctx)
	if err != nil {
		return nil, err
	}
	measures := slices.Concat(repeats...)
	// Only the rows that have a sampled output need their input known.
	var found, candidates []int
	for position := range r.frozen.Rows {
		if sample.labelled[r.id(position)] {
			found = append(found, position)
		} else if slices.ContainsFunc(measures, func(own []eval.Measure) bool { return sample.outputs[own[position].Digest] }) {
			candidates = append(candidates, position)
		}
	}
	err = r.eachAnswer(ctx, measures, candidates, func(position int, a answer) {
		if sample.answers[a] {
			found = append(found, position)
		}
	})
	return slices.Compact(found), err
}

// eachAnswer visits the outputs of the rows at some positions, in that order.
func (r *Results) eachAnswer(ctx context.Context, measures eval.Measures, positions []int, visit func(int, answer)) error {
	if len(positions) == 0 {
		return nil
	}
	keys, err := r.RowKeys(ctx)
	if err != nil {
		return err
	}
	for _, position := range positions {
		for _, own := range measures {
			if m := own[position]; m.Is(eval.Answered) {
				visit(position, answer{keys[position].Input, m.Digest})
			}
		}
	}
	return nil
}
