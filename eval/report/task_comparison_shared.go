package report

import (
	"math"
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// sharedSpec describes the paired rows of two sides as one task with two variants, without some scorers.
func sharedSpec(before, after Side, rows eval.RowCounts, without []string) *eval.Frozen {
	earlier, later := before.Task.Frozen, after.Task.Frozen
	f := &eval.Frozen{Rows: rows.Paired, Variants: []eval.Variant{{Name: before.name()}, {Name: after.name()}}}
	f.Looks = later.Looks
	if eval.ModelWritten(later.Columns) || eval.ModelWritten(earlier.Columns) {
		f.AddNote(eval.ModelWrittenNote)
	}
	if leftOut := rows.Words(); !leftOut.IsZero() {
		f.Notes = append(f.Notes, text.Plural(rows.Paired, "The figures cover the %d row that both tasks have. Left out: %s.",
			"The figures cover the %d rows that both tasks have. Left out: %s.", leftOut))
	}
	for _, metric := range later.Metrics {
		i := earlier.MetricIndex(metric.Name)
		if i < 0 || slices.Contains(without, metric.Scorer) {
			continue
		}
		if old := earlier.Metrics[i]; old.Min != metric.Min || old.Max != metric.Max {
			f.Notes = append(f.Notes, text.New("%s is left out: its scale differs between the two tasks.", eval.MetricLabel(metric.Name)))
			continue
		}
		if earlier.Metrics[i].Step == 0 {
			metric.Step = 0
		}
		if !sameCategories(earlier.Metrics[i], metric) {
			metric.Categories = nil
		}
		f.Metrics = append(f.Metrics, metric)
		note := redefinedNote(metric.Scorer)
		if redefined(before.Task, after.Task, metric.Scorer) && !slices.Contains(f.Notes, note) {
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

// sameCategories reports whether a category's index means the same in two metrics. If not, only values can be compared.
func sameCategories(a, b eval.Metric) bool {
	return slices.Equal(a.Categories.Names(), b.Categories.Names())
}

func redefinedNote(scorer string) text.Message {
	return text.New("The scorer %s is defined differently in the two tasks, which alone can change its scores.", eval.StepLabel(scorer))
}

func redefined(earlier, later eval.Task, scorer string) bool {
	return earlier.ScoresFingerprint(scorer) != later.ScoresFingerprint(scorer)
}

// align copies a side's measures at the given positions, with their scores in the order of the shared metrics.
func align(measures []eval.Measure, positions []int, f *eval.Frozen, shared []eval.Metric) []eval.Measure {
	indexes := make([]int, len(shared))
	for i, metric := range shared {
		indexes[i] = f.MetricIndex(metric.Name)
	}
	width := (&eval.Frozen{Metrics: shared}).MeasureWidth()
	aligned, scores := make([]eval.Measure, len(positions)), make([]float64, len(positions)*width)
	for row, position := range positions {
		m := measures[position]
		m.Scores = scores[row*width:][:width]
		for i, index := range indexes {
			m.Scores[i] = math.NaN()
			if own := measures[position].Scores; index < len(own) {
				m.Scores[i] = own[index]
			}
			if category, ok := measures[position].Category(index); ok && shared[i].Categories != nil {
				m.SetCategory(i, category)
			}
		}
		aligned[row] = m
	}
	return aligned
}
