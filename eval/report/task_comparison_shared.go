package report

import (
	"math"
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// sharedRows returns the positions, in each task, of the rows that both have.
func sharedRows(before, after []int64) (positions [2][]int) {
	if slices.Equal(before, after) {
		all := make([]int, len(before))
		for position := range all {
			all[position] = position
		}
		return [2][]int{all, all}
	}
	earlier := make(map[int64]int, len(before))
	for position, id := range before {
		earlier[id] = position
	}
	for position, id := range after {
		if match, ok := earlier[id]; ok {
			positions[0], positions[1] = append(positions[0], match), append(positions[1], position)
		}
	}
	return positions
}

// sharedSpec describes two sides as one task with two variants.
func sharedSpec(before, after Side, rows int) *eval.Frozen {
	earlier, later := before.Task.Frozen, after.Task.Frozen
	f := &eval.Frozen{Rows: rows, Variants: []eval.Variant{{Name: before.name()}, {Name: after.name()}}}
	if rows < max(earlier.Rows, later.Rows) {
		f.Notes = append(f.Notes, text.Plural(rows, "The figures cover the %d row that both tasks have, of %d and %d.",
			"The figures cover the %d rows that both tasks have, of %d and %d.", text.Count(earlier.Rows), text.Count(later.Rows)))
	}
	for _, metric := range later.Metrics {
		i := earlier.MetricIndex(metric.Name)
		if i < 0 {
			continue
		}
		if old := earlier.Metrics[i]; old.Min != metric.Min || old.Max != metric.Max {
			f.Notes = append(f.Notes, text.New("%s is left out: its scale differs between the two tasks.", metric.Name))
			continue
		}
		f.Metrics = append(f.Metrics, metric)
		note := redefinedNote(metric.Scorer)
		if redefined(earlier, later, metric.Scorer) && !slices.Contains(f.Notes, note) {
			f.Notes = append(f.Notes, note)
		}
	}
	switch {
	case f.MetricIndex(later.Primary) >= 0:
		f.Primary = later.Primary
	case f.MetricIndex(earlier.Primary) >= 0:
		f.Primary = earlier.Primary
	case len(f.Metrics) > 0:
		f.Primary = f.Metrics[0].Name
	}
	return f
}

func redefinedNote(scorer string) text.Message {
	return text.New("The scorer %s is defined differently in the two tasks, which alone can change its scores.", scorer)
}

func redefined(earlier, later *eval.Frozen, scorer string) bool {
	return definition(earlier, scorer) != definition(later, scorer)
}

// definition writes out all that decides a scorer's scores: its settings, and the model behind its model's name.
func definition(f *eval.Frozen, name string) string {
	i := slices.IndexFunc(f.Scorers, func(s eval.Scorer) bool { return s.Name == name })
	if i < 0 {
		return ""
	}
	scorer := f.Scorers[i]
	model := f.Models[scorer.Model]
	scorer.Model, scorer.Pass = model.Model, nil
	return eval.JSONText([]any{scorer, model.BaseURL, model.Parameters(), f.Roles.Query, f.Roles.Reference, f.ReferenceList})
}

// align copies a side's measures at the given positions, with their scores in the order of the shared metrics.
func align(measures []eval.Measure, positions []int, f *eval.Frozen, shared []eval.Metric) []eval.Measure {
	indexes := make([]int, len(shared))
	for i, metric := range shared {
		indexes[i] = f.MetricIndex(metric.Name)
	}
	aligned, scores := make([]eval.Measure, len(positions)), make([]float64, len(positions)*len(shared))
	for row, position := range positions {
		m := measures[position]
		m.Scores = scores[row*len(shared):][:len(shared)]
		for i, index := range indexes {
			m.Scores[i] = math.NaN()
			if own := measures[position].Scores; index < len(own) {
				m.Scores[i] = own[index]
			}
		}
		aligned[row] = m
	}
	return aligned
}
