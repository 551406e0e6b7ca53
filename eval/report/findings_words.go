package report

import (
	"context"
	"net/url"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/score"
	"assay/eval/text"
)

const (
	maxOverlaps = 3
	// quoteLength is the most characters of a row's text that a sentence holds.
	quoteLength = 120
)

func (c *candidate) finding(ctx context.Context) (Finding, error) {
	f, err := c.describe(ctx)
	if err != nil {
		return f, err
	}
	for _, other := range c.overlaps[:min(len(c.overlaps), maxOverlaps)] {
		overlap, err := other.describe(ctx)
		if err != nil {
			return f, err
		}
		f.Overlaps = append(f.Overlaps, overlap)
	}
	f.Examples, err = c.search.examples(ctx, c.failed, c.search.lost)
	return f, err
}

// describe returns the finding without its examples and overlaps.
func (c *candidate) describe(ctx context.Context) (Finding, error) {
	s := c.search
	f := Finding{
		Kind: c.kind, Trait: c.Trait, Column: c.Column, Value: c.Value, Rows: int(c.rows.all), Failed: len(c.failed), Share: c.share(),
		Description: c.description, Read: c.read,
	}
	// Cells and outputs are grouped by their digests, so their text comes from one of the rows.
	if c.Trait == eval.TraitColumn || c.Trait == eval.TraitOutput {
		position := int(c.failed[0])
		line, err := s.src.LineAt(ctx, position, s.worstRepeat(position))
		if err != nil {
			return f, err
		}
		if f.Value = eval.CellKey(line.Row.Cell(c.Column)); c.Trait == eval.TraitOutput {
			f.Value = excerpt(line.Results[s.variant].Output)
		}
	}
	filter := url.Values{"trait": {string(c.Trait)}, "is": {c.Value}}
	switch c.Trait {
	case eval.TraitColumn:
		filter = url.Values{"column": {c.Column}, "value": {f.Value}}
	case eval.TraitTurn, eval.TraitDiagnosis:
		filter = url.Values{string(c.Trait): {c.Value}}
	}
	f.Filter, f.Sentence = s.filter+"&"+filter.Encode(), public(c.sentence(f))
	return f, nil
}

func (c *candidate) sentence(f Finding) text.Message {
	task, failed, rows := c.search.task, text.Count(f.Failed), text.Count(f.Rows)
	total := text.Count(c.search.marks.rows.bad)
	switch c.kind {
	case RepeatedOutput:
		return repeatedSentence(f, task.RepeatCount() > 1)
	case DiagnosedFault:
		var diagnosis eval.Diagnosis
		_ = diagnosis.UnmarshalText([]byte(f.Value)) // it reads what String wrote
		return text.New("%s: %d of the %d failures.", diagnosis.Label(), failed, total)
	case FailureTheme:
		return themeSentence(f, total)
	case UnmetCheck:
		return text.New("%d of the %d failures miss %s.", failed, total, unmetName(task, c.search.metric, f.Value))
	}
	label := SliceLabel(task, c.search.metric, f.Trait, f.Value)
	if f.Trait == eval.TraitColumn && strings.TrimSpace(f.Value) == "" {
		label = text.New("Rows where %s is blank", f.Column)
	} else if f.Trait == eval.TraitColumn {
		label = text.New("Rows where %s is “%s”", f.Column, Quote(f.Value))
	}
	own, other := FormatPercent(c.rows.rate()), FormatPercent(c.otherRows.rate())
	if c.kind == LostSlice {
		return text.New("%s: %d of %d lost to %s (%s), against %s of the rest.", label, failed, rows, eval.VariantLabel(task.Variants[0].Name), own, other)
	}
	return text.New("%s: %d of %d failed (%s), against %s of the rest.", label, failed, rows, own, other)
}

// repeatedSentence speaks of rows in a task with repeats, where each row is counted once, by its worst output.
func repeatedSentence(f Finding, repeats bool) text.Message {
	failed, rows, empty := text.Count(f.Failed), text.Count(f.Rows), strings.TrimSpace(f.Value) == ""
	switch {
	case repeats && empty:
		return text.New("In %d rows the worst output is empty, and %d of them failed.", rows, failed)
	case repeats:
		return text.New("In %d rows the worst output is the same, and %d of them failed: “%s”", rows, failed, Quote(f.Value))
	case empty:
		return text.New("%d outputs are empty, and %d of them failed.", rows, failed)
	case failed == rows:
		return text.New("%d outputs are the same, and all failed: “%s”", rows, Quote(f.Value))
	}
	return text.New("%d outputs are the same, and %d of them failed: “%s”", rows, failed, Quote(f.Value))
}

// SliceLabel names the rows of a slice. It is zero for a column, a diagnosis, and a trait that does not exist.
func SliceLabel(f *eval.Frozen, metric int, trait eval.Trait, value string) text.Message {
	number, _ := strconv.Atoi(value)
	switch trait {
	case eval.TraitSet:
		return text.New("Rows from the set “%s”", Quote(value))
	case eval.TraitScript:
		return text.New("Queries in %s script", eval.ScriptLabel(value))
	case eval.TraitLonger:
		return text.New("Queries of over %d characters", text.Count(number))
	case eval.TraitShorter:
		return text.New("Queries of up to %d characters", text.Count(number))
	case eval.TraitTurn:
		return text.New("Turn %d", number)
	case eval.TraitSource:
		return text.New("Rows whose answer is in “%s”", Quote(value))
	case eval.TraitRetrieved:
		return text.New("Rows whose first passage is from “%s”", Quote(value))
	case eval.TraitOutput:
		return text.New("One repeated output")
	case eval.TraitTheme:
		if value == eval.OtherName {
			return text.New("Other (no theme fits)")
		}
		return text.New("Theme “%s”", Quote(value))
	case eval.TraitUnmet:
		return text.New("Rows that miss %s", unmetName(f, metric, value))
	}
	return text.Message{}
}

// unmetName names an entry of a verdict's Unmet inside a sentence.
func unmetName(f *eval.Frozen, metric int, value string) text.Message {
	for _, scorer := range f.Scorers {
		number, _ := strconv.Atoi(value)
		if metric >= 0 && scorer.Name == f.Metrics[metric].Scorer && number >= 1 && number <= len(scorer.Rules) {
			return text.New("rule %d (%s)", number, Quote(score.RuleText(scorer.Rules[number-1])))
		}
	}
	return text.New("the item “%s”", Quote(value))
}

// Quote fits a row's text into one line of a sentence.
func Quote(words string) string {
	return eval.Shorten(strings.Join(strings.Fields(words), " "), quoteLength)
}
