package report

import (
	"context"
	"errors"
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// compareJudges deals with the metrics whose scorer differs between two sides. A more lenient scorer has a higher mean
// and is no better for it, so their differences get no standing. People's labels decide, where there are any.
func (c *TaskComparison) compareJudges(ctx context.Context, before, after Side) error {
	for _, metric := range c.Metrics {
		if !redefined(before.Task, after.Task, metric.Scorer) {
			continue
		}
		judges, err := c.byAgreement(ctx, before, after, metric)
		if err != nil {
			return err
		}
		if c.Judges == nil {
			c.Judges = map[string]JudgeComparison{}
		}
		c.Judges[metric.Name] = judges
		difference := c.Variants[1].VersusBaseline[metric.Name]
		difference.Conclusion = Conclusion{}
		c.Variants[1].VersusBaseline[metric.Name] = difference
		if metric.Name == c.Primary {
			c.Verdict = judgesVerdict(metric, judges)
			// The verdict is forwarded alone, so the note that bears on it moves there.
			c.Notes = slices.DeleteFunc(c.Notes, func(note text.Public) bool { return note.Message == redefinedNote(metric.Scorer) })
		}
	}
	return nil
}

func judgesVerdict(metric eval.Metric, judges JudgeComparison) Verdict {
	line := judges.Verdict.Message
	advice := text.New("Its means do not show which is right, so the two are compared by their agreement with people.")
	if judges.After.Labels == 0 {
		line = text.New("The means of %s cannot be compared.", eval.MetricLabel(metric.Name))
		advice = text.New("To compare the scorers, have people score outputs that both tasks have. " +
			"To compare the outputs, re-score one task with the other's scorer.")
	}
	return Verdict{
		Headline: public(line), Lines: []text.Public{public(line)}, Standing: judges.Standing,
		Detail: public(text.Sentences(redefinedNote(metric.Scorer), advice)),
	}
}

// labelledSide is what one side knows of a metric.
type labelledSide struct {
	Side
	metric  int
	scale   Scale
	repeats []eval.Measures
	labels  map[eval.OutputKey]Opinion
}

func (s Side) labelled(ctx context.Context, metric string) (labelledSide, error) {
	f := s.Task.Frozen
	l := labelledSide{Side: s, metric: f.MetricIndex(metric), labels: map[eval.OutputKey]Opinion{}}
	l.scale = NewScale(f.Metrics[l.metric])
	reviews, err := LoadReviews(ctx, f, s.Source)
	if err != nil {
		return l, err
	}
	if l.repeats, err = s.Source.RepeatMeasures(ctx); err != nil {
		return l, err
	}
	for _, label := range reviews.Labels(l.repeats, l.metric) {
		l.labels[label.OutputKey] = label.Opinion
	}
	return l, nil
}

// byValue drops the names of a side's categories, so that its scores and labels go by their values alone.
func (l *labelledSide) byValue() {
	metric := l.Task.Frozen.Metrics[l.metric]
	if metric.Categories == nil {
		return
	}
	metric.Categories = nil
	l.scale = NewScale(metric)
	for key, opinion := range l.labels {
		l.labels[key] = Opinion{opinion.Score, l.scale.Category(opinion.Score)}
	}
}

func (l labelledSide) at(position, repeat int) (eval.OutputKey, eval.Measure) {
	return eval.OutputKey{Position: position, Variant: l.Variant, Repeat: repeat}, l.repeats[repeat][l.Variant][position]
}

// byAgreement compares two sides' scorers on the outputs that both have, and that people have labelled in either.
func (c *TaskComparison) byAgreement(ctx context.Context, before, after Side, metric eval.Metric) (JudgeComparison, error) {
	earlier, errEarlier := before.labelled(ctx, metric.Name)
	later, errLater := after.labelled(ctx, metric.Name)
	clusters, err := LoadClusters(ctx, after.Task.Frozen, after.Source)
	if err := errors.Join(errEarlier, errLater, err); err != nil {
		return JudgeComparison{}, err
	}
	if !sameCategories(before.Task.Frozen.Metrics[earlier.metric], after.Task.Frozen.Metrics[later.metric]) {
		earlier.byValue()
		later.byValue()
	}
	labels, oldMeasures := c.sharedLabels(earlier, later)
	kept, err := WithoutExamples(ctx, after.Task.Frozen, after.Source, labels,
		promptOf(before.Task.Frozen, metric.Scorer), promptOf(after.Task.Frozen, metric.Scorer))
	outputs := make([]JudgedOutput, len(kept))
	for i, label := range kept {
		_, measure := later.at(label.Position, label.Repeat)
		outputs[i] = JudgedOutput{
			Cluster: clusters.Of(label.Position), People: label.Category,
			Before: later.scale.CategoryOf(oldMeasures[label.OutputKey], earlier.metric),
			After:  later.scale.CategoryOf(measure, later.metric),
		}
	}
	judges := CompareJudges(outputs, len(later.scale.Categories()))
	judges.Examples = len(labels) - len(kept)
	return judges, err
}

// sharedLabels returns the labels as the later side's, each with the earlier side's measure of the same output.
func (c *TaskComparison) sharedLabels(earlier, later labelledSide) (labels []Label, old map[eval.OutputKey]eval.Measure) {
	old = map[eval.OutputKey]eval.Measure{}
	sameScale := slices.Equal(earlier.scale.Categories(), later.scale.Categories())
	for i, position := range c.positions[1] {
		for repeat := range min(len(earlier.repeats), len(later.repeats)) {
			oldKey, oldMeasure := earlier.at(c.positions[0][i], repeat)
			key, measure := later.at(position, repeat)
			opinion, labelled := later.labels[key]
			if !labelled {
				if opinion, labelled = earlier.labels[oldKey]; !sameScale {
					opinion.Category = later.scale.Category(opinion.Score)
				}
			}
			if labelled && measure.Digest == oldMeasure.Digest && !measure.Skipped(later.metric) && !oldMeasure.Skipped(earlier.metric) {
				labels, old[key] = append(labels, Label{key, opinion}), oldMeasure
			}
		}
	}
	return labels, old
}
