package eval

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/eval/text"
)

// The fields of an annotation that an Edit can set. A score's is FieldScore followed by the metric's name.
const (
	FieldRating     = "rating"
	FieldScore      = "score."
	FieldTags       = "tags"
	FieldNote       = "note"
	FieldCorrection = "correction"
	FieldBest       = "best"
)

// Edit sets one field of a person's annotation and leaves the rest. An empty Value clears the field.
type Edit struct {
	Field, Value string
	Stamp        Stamp
}

// Stamp says when an edit was made, so that one that arrives late does not undo a later one.
type Stamp struct {
	// Clock names a browser, and Tick is the time there, rising with every edit in any of its tabs.
	Clock string `json:"clock,omitempty"`
	Tick  int64  `json:"tick,omitempty"`
	// At is the server's estimate of the time, in Unix milliseconds. It orders the edits of different browsers.
	At int64 `json:"at"`
}

// Follows reports whether the edit stamped s was made after the one stamped earlier.
func (s Stamp) Follows(earlier Stamp) bool {
	if s.Clock != "" && s.Clock == earlier.Clock {
		return s.Tick > earlier.Tick
	}
	return s.At >= earlier.At
}

// Fields lists every field that the task's annotations have.
func (f *Frozen) Fields() []string {
	fields := []string{FieldRating}
	for _, metric := range f.Metrics {
		fields = append(fields, FieldScore+metric.Name)
	}
	return append(fields, FieldTags, FieldNote, FieldCorrection, FieldBest)
}

// Field returns a field's value as an Edit spells it.
func (a Annotation) Field(field string) string {
	switch field {
	case FieldRating:
		return string(a.Rating)
	case FieldTags:
		return strings.Join(a.Tags, ", ")
	case FieldNote:
		return a.Note
	case FieldCorrection:
		return a.Correction
	case FieldBest:
		if a.Best == nil {
			return ""
		}
		return strconv.Itoa(*a.Best)
	}
	if category, ok := a.Categories[strings.TrimPrefix(field, FieldScore)]; ok {
		return category
	}
	if score, ok := a.Scores[strings.TrimPrefix(field, FieldScore)]; ok {
		return strconv.FormatFloat(score, 'f', -1, 64)
	}
	return ""
}

// With returns the annotation with one field set. Check says whether the value suits the task.
func (a Annotation) With(field, value string) (Annotation, error) {
	var err error
	switch metric, isScore := strings.CutPrefix(field, FieldScore); {
	case isScore:
		scores := map[string]float64{}
		maps.Copy(scores, a.Scores)
		if delete(scores, metric); value != "" {
			scores[metric], err = strconv.ParseFloat(value, 64)
		}
		a.Scores, a.Categories = scores, maps.Clone(a.Categories)
		delete(a.Categories, metric)
	case field == FieldRating:
		a.Rating = Rating(value)
	case field == FieldTags:
		a.Tags = splitTags(value, a.Tags)
	case field == FieldNote:
		a.Note = value
	case field == FieldCorrection:
		a.Correction = value
	case field == FieldBest:
		if a.Best = nil; value != "" {
			a.Best = new(int)
			*a.Best, err = strconv.Atoi(value)
		}
	default:
		return a, Invalid("field", "An annotation has no field “%s”.", Shorten(field, 40))
	}
	if err != nil {
		return a, Invalid(field, "“%s” is not a number.", Shorten(value, 40))
	}
	a.Tidy()
	return a, nil
}

// WithIn is With for a task, in which the score on a metric that has categories is given by name.
func (a Annotation) WithIn(f *Frozen, field, value string) (Annotation, error) {
	name, isScore := strings.CutPrefix(field, FieldScore)
	metric := f.MetricIndex(name)
	if !isScore || value == "" || metric < 0 || len(f.Metrics[metric].Categories) == 0 {
		return a.With(field, value)
	}
	categories := f.Metrics[metric].Categories
	i := categories.Index(value)
	if i < 0 {
		return a, Invalid(field, "%s has no category “%s”. Choose from: %s.", name, Shorten(value, 40), text.Commas(categories.Names()))
	}
	a, err := a.With(field, strconv.FormatFloat(categories[i].Value, 'g', -1, 64))
	if a.Categories == nil {
		a.Categories = map[string]string{}
	}
	a.Categories[name] = categories[i].Name
	return a, err
}

// splitTags cuts typed tags apart. Those already there stay whole, since a tag from the API may hold a 、.
func splitTags(typed string, existing []string) (tags []string) {
	for piece := range strings.SplitSeq(strings.ReplaceAll(typed, "，", ","), ",") {
		if slices.Contains(existing, strings.TrimSpace(piece)) {
			tags = append(tags, piece)
		} else {
			tags = append(tags, strings.FieldsFunc(piece, tagSeparator)...)
		}
	}
	return tags
}

// tagSeparator reports whether a character is a comma between typed tags, in Latin, Chinese, Japanese or Arabic script.
func tagSeparator(r rune) bool { return strings.ContainsRune(",，、､،", r) }
