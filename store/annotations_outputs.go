package store

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"
	"sort"

	"assay/eval"
)

// inputIndex finds a task's rows by their input.
type inputIndex struct {
	// keys is by position, and sorted holds the positions in the order of their inputs.
	keys   []eval.RowKey
	sorted []int
}

func (r *Results) indexInputs(ctx context.Context) (inputIndex, error) {
	keys, err := r.RowKeys(ctx)
	sorted := make([]int, len(keys))
	for position := range sorted {
		sorted[position] = position
	}
	slices.SortFunc(sorted, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a].Input, keys[b].Input), a-b) })
	return inputIndex{keys, sorted}, err
}

// positions returns the rows that have an input, in order. Do not change them.
func (x inputIndex) positions(input uint64) []int {
	first := sort.Search(len(x.sorted), func(i int) bool { return x.keys[x.sorted[i]].Input >= input })
	end := sort.Search(len(x.sorted), func(i int) bool { return x.keys[x.sorted[i]].Input > input })
	return x.sorted[first:end]
}

// place is where an output stands in its task. With the variant eval.WholeRow, it stands for all of a row's outputs.
type place struct{ position, variant, repeat int }

func placeOf(a *eval.Annotation) place { return place{a.Position, a.Variant, a.Repeat} }

// taskOutput is something that can be annotated, with the digests of its eval.Subject.
type taskOutput struct {
	place
	// evidence is 0 until it is needed, since reading it takes the row's text.
	output, evidence uint64
}

// eachOutput visits the outputs of the rows at some positions, in the order of their repeats, rows and variants.
func (r *Results) eachOutput(ctx context.Context, positions []int, visit func(taskOutput)) error {
	positions = slices.Sorted(slices.Values(positions))
	variants := len(r.frozen.Variants)
	for repeat := range r.frozen.RepeatCount() {
		for page := range slices.Chunk(positions, 4*pageRows) {
			measures, err := r.ofRepeat(repeat).digestsAt(ctx, page)
			if err != nil {
				return err
			}
			for i, position := range page {
				row, answered := measures[i*variants:][:variants], 0
				for variant, m := range row {
					if m.Is(eval.Answered) {
						answered++
						visit(taskOutput{place: place{position, variant, repeat}, output: eval.SubjectOutput(m)})
					}
				}
				if answered > 1 {
					visit(taskOutput{place: place{position, eval.WholeRow, repeat}, output: eval.SubjectOutput(row...)})
				}
			}
		}
	}
	return nil
}

// digestsAt returns, row after row, a measure for each variant that has only its flags and its digest.
func (r *Results) digestsAt(ctx context.Context, positions []int) ([]eval.Measure, error) {
	variants := len(r.frozen.Variants)
	measures, firstIDs := make([]eval.Measure, len(positions)*variants), make([]int64, len(positions))
	for i, position := range positions {
		firstIDs[i] = r.resultID(position, 0)
	}
	var index, flags int64
	var packed sql.RawBytes
	return measures, each(ctx, r.db.read, func(rows *sql.Rows) error {
		if err := rows.Scan(&index, &flags, &packed); err != nil {
			return err
		}
		measures[index] = eval.Measure{Flags: eval.Flags(flags), Digest: littleEndian.Uint64(packed)}
		return nil
	}, `SELECT wanted.key * ?2 + m.id - wanted.value, flags, numbers FROM json_each(?1) AS wanted
		CROSS JOIN measures AS m ON m.id >= wanted.value AND m.id < wanted.value + ?2`, asJSON{firstIDs}, variants)
}

// readOutputs gives each input that another task has annotated the task's outputs to it.
func (r *Results) readOutputs(ctx context.Context, rows inputIndex, inputs map[uint64]*annotatedInput) error {
	var positions []int
	for digest, input := range inputs {
		if !input.read && slices.ContainsFunc(input.records, subjectRecord.Followed) {
			positions = append(positions, rows.positions(digest)...)
			input.outputs, input.read = nil, true
		}
	}
	err := r.eachOutput(ctx, positions, func(o taskOutput) {
		input := inputs[rows.keys[o.position].Input]
		input.outputs = append(input.outputs, o)
	})
	if err != nil {
		return err
	}
	return r.readEvidence(ctx, inputs)
}

// readEvidence fills in the evidence of the outputs that were given a score in another task.
func (r *Results) readEvidence(ctx context.Context, inputs map[uint64]*annotatedInput) error {
	wanted := make([]map[int][]*taskOutput, r.frozen.RepeatCount())
	for repeat := range wanted {
		wanted[repeat] = map[int][]*taskOutput{}
	}
	scored := map[uint64]bool{}
	for _, input := range inputs {
		clear(scored)
		for i := range input.records {
			if record := &input.records[i]; record.Followed() && len(record.Scores) > 0 {
				scored[record.Output] = true
			}
		}
		for i, o := range input.outputs {
			if o.evidence == 0 && scored[o.output] {
				wanted[o.repeat][o.position] = append(wanted[o.repeat][o.position], &input.outputs[i])
			}
		}
	}
	for repeat, outputs := range wanted {
		for line, err := range r.ofRepeat(repeat).StreamAt(ctx, slices.Sorted(maps.Keys(outputs))) {
			if err != nil {
				return err
			}
			for _, o := range outputs[line.Row.Position] {
				o.evidence = line.Subject(o.variant).Evidence
			}
		}
	}
	return nil
}
