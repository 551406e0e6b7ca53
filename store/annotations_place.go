package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"assay/eval"
)

// source is an annotated output of another task.
type source struct {
	task int64
	place
}

func sourceOf(record *subjectRecord) source {
	return source{record.From.TaskID, placeOf(&record.Annotation)}
}

// place returns the other tasks' annotations as the task counts them. Each lands on one output, however many are
// identical, and keeps only the fields that its author has not filled in here, or more lately in a third task.
func (in *annotatedInput) place(fields []string, scales map[string]scale) (followed []eval.Annotation) {
	targets := in.targets()
	if len(targets) == 0 {
		return nil
	}
	seen := seenFields{tasks: map[annotatedField]int64{}, placed: map[placedField]bool{}}
	for i := range in.records {
		if record := &in.records[i]; !record.Followed() {
			seen.keepNew(record.Annotation, record, fields)
		}
	}
	for i := range slices.Backward(in.records) {
		record := &in.records[i]
		if target, ok := targets[sourceOf(record)]; ok && target.output == record.Output {
			if a := seen.keepNew(record.on(target, scales), record, fields); !a.Empty() {
				followed = append(followed, a)
			}
		}
	}
	return followed
}

// on returns the annotation as it shows on an identical output: with the scores that mean the same there.
func (record *subjectRecord) on(target taskOutput, scales map[string]scale) eval.Annotation {
	a := record.Annotation
	a.Position, a.Variant, a.Repeat, a.Scores = target.position, target.variant, target.repeat, maps.Clone(a.Scores)
	maps.DeleteFunc(a.Scores, func(metric string, _ float64) bool {
		here, ok := scales[metric]
		return !ok || here != record.scales[metric] || target.evidence != record.Evidence
	})
	a.Categories = maps.Clone(a.Categories)
	for metric, category := range a.Categories {
		_, kept := a.Scores[metric]
		if here, ok := scales[categoryKey(metric, category)]; ok && kept {
			a.Scores[metric] = here[0]
		} else {
			delete(a.Scores, metric)
			delete(a.Categories, metric)
		}
	}
	return a
}

// targets chooses one of the task's outputs for each annotated output of another task. Where several are identical,
// it keeps the place if it can, so that a re-score counts what its source counts.
func (in *annotatedInput) targets() map[source]taskOutput {
	targets, taken := map[source]taskOutput{}, map[source]bool{}
	for _, samePlaceOnly := range []bool{true, false} {
		for i := range slices.Backward(in.records) {
			record := &in.records[i]
			from := sourceOf(record)
			if _, done := targets[from]; done || !record.Followed() {
				continue
			}
			if best, ok := in.bestFor(record, taken); ok && (!samePlaceOnly || best.place == from.place) {
				targets[from], taken[source{from.task, best.place}] = best, true
			}
		}
	}
	return targets
}

// bestFor returns the identical output that suits a record best. In order, it prefers the same evidence, a place that
// no other output of the record's task has taken, and the same variant, row and repeat.
func (in *annotatedInput) bestFor(record *subjectRecord, taken map[source]bool) (best taskOutput, ok bool) {
	// A set can have one input thousands of times, so the place that nearly always wins is looked up first.
	first, _ := slices.BinarySearchFunc(in.outputs, record, func(o taskOutput, record *subjectRecord) int {
		return cmp.Or(o.repeat-record.Repeat, o.position-record.Position)
	})
	for _, o := range in.outputs[first:min(first+idsPerRow+1, len(in.outputs))] {
		sameEvidence := o.evidence == record.Evidence || o.evidence == 0
		if o.place == placeOf(&record.Annotation) && o.output == record.Output && sameEvidence && !taken[sourceOf(record)] {
			return o, true
		}
	}
	highest := -1
	for _, o := range in.outputs {
		if o.output != record.Output {
			continue
		}
		rank := 16*oneIf(o.evidence == record.Evidence) + 8 +
			4*oneIf(o.variant == record.Variant) + 2*oneIf(o.position == record.Position) + oneIf(o.repeat == record.Repeat)
		if rank > highest && taken[source{record.From.TaskID, o.place}] {
			rank -= 8
		}
		if rank > highest {
			best, highest = o, rank
		}
	}
	return best, highest >= 0
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// annotatedField is one thing that a person can say of an output, wherever that stands. Only a score has evidence.
type annotatedField struct {
	user             int64
	output, evidence uint64
	field            string
}

type placedField struct {
	annotatedField
	place
	queue int64
}

// seenFields remembers what people have said of one input's outputs.
type seenFields struct {
	// tasks has the task from which each field is taken, or 0 for the task's own.
	tasks  map[annotatedField]int64
	placed map[placedField]bool
}

// keepNew returns a, which is a record in its place in the task, without the fields that have been seen already.
func (seen seenFields) keepNew(a eval.Annotation, record *subjectRecord, fields []string) eval.Annotation {
	// The corrected estimate needs a blind score whatever its author said later. The report counts one of the two.
	sampled := a.QueueID != 0 && placeOf(&a) == placeOf(&record.Annotation)
	for _, field := range fields {
		if a.Field(field) == "" {
			continue
		}
		v, isScore := annotatedField{user: a.UserID, output: record.Output, field: field}, strings.HasPrefix(field, eval.FieldScore)
		if isScore {
			v.evidence = record.Evidence
		}
		task, said := seen.tasks[v]
		if !said {
			task, seen.tasks[v] = a.From.TaskID, a.From.TaskID
		}
		here := placedField{v, placeOf(&a), a.QueueID}
		if seen.placed[here] || task != a.From.TaskID && (!sampled || !isScore) {
			a, _ = a.With(field, "") // fails only for a value or an unknown field
		}
		seen.placed[here] = true
	}
	return a
}

// AnnotationsShownAt is AnnotationsAt for a page. An output also shows what was said of it in other tasks where
// the task counts that on an identical output, marked as a duplicate.
func (r *Results) AnnotationsShownAt(ctx context.Context, positions []int) ([]eval.Annotation, error) {
	shown, err := r.AnnotationsAt(ctx, positions)
	if err != nil {
		return nil, err
	}
	err = r.withFollower(ctx, func(f *follower) {
		for _, position := range positions {
			if input := f.inputs[f.rows.keys[position].Input]; input != nil {
				shown = input.appendDuplicates(shown, position, f.scales)
			}
		}
	})
	return shown, err
}

// appendDuplicates adds to each of a row's outputs the newest annotation of each person who has none there.
func (in *annotatedInput) appendDuplicates(shown []eval.Annotation, position int, scales map[string]scale) []eval.Annotation {
	for _, o := range in.outputs {
		if o.position != position {
			continue
		}
		for i := range slices.Backward(in.records) {
			record := &in.records[i]
			if !record.Followed() || record.Output != o.output || slices.ContainsFunc(shown, func(a eval.Annotation) bool {
				return a.UserID == record.UserID && placeOf(&a) == o.place
			}) {
				continue
			}
			if a := record.on(o, scales); !a.Empty() {
				a.From.Duplicate = true
				shown = append(shown, a)
			}
		}
	}
	return shown
}
