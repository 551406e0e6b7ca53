package eval

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/eval/text"
)

// The limits on what people write, in characters.
const (
	MaxTags             = 20
	MaxTagLength        = 50
	MaxNoteLength       = 10_000
	MaxCorrectionLength = 100_000
	MaxGuidelinesLength = 20_000
)

// Tidy trims the tags, drops blank and repeated ones, and drops a note or correction that is only space.
func (a *Annotation) Tidy() {
	var tags []string
	for _, tag := range a.Tags {
		if tag = strings.TrimSpace(tag); tag != "" && len(tags) <= MaxTags && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	a.Tags = tags
	for _, remark := range []*string{&a.Note, &a.Correction} {
		if strings.TrimSpace(*remark) == "" {
			*remark = ""
		}
	}
}

// Check returns the Problems that the annotation has as one of this task's.
func (a Annotation) Check(f *Frozen) error {
	var p Problems
	if a.Position < 0 || a.Position >= f.Rows {
		p.Add("position", "This task has no such row. Positions run from 0 to %d.", f.Rows-1)
	}
	if a.Repeat < 0 || a.Repeat >= f.RepeatCount() {
		p.Add("repeat", "This task has no such repeat.")
	}
	switch {
	case a.Variant < WholeRow || a.Variant >= len(f.Variants):
		p.Add("variant", "This task has no such variant.")
	case a.Variant == WholeRow:
		a.checkWholeRow(f, &p)
	case a.Best != nil:
		p.Add("best", "The best variant is chosen for a whole row, not for one output.")
	}
	if a.Rating != "" && a.Rating != Good && a.Rating != Bad {
		p.Add("rating", "A rating is good or bad.")
	}
	for _, name := range slices.Sorted(maps.Keys(a.Scores)) {
		if i := f.MetricIndex(name); i < 0 {
			p.Add("scores", "This task has no metric “%s”.", Shorten(name, MaxNameLength))
		} else {
			p.Nest("scores."+name, f.Metrics[i].checkScore(a.Scores[name], a.Categories[name]))
		}
	}
	if len(a.Tags) > MaxTags {
		p.Add("tags", "An output can have at most %d tags from one person.", MaxTags)
	}
	if slices.ContainsFunc(a.Tags, badTag) {
		p.Add("tags", "A tag is one line of at most %d characters, without a comma.", MaxTagLength)
	}
	p.Nest("note", CheckLength(text.New("A note"), a.Note, MaxNoteLength))
	p.Nest("correction", CheckLength(text.New("A corrected answer"), a.Correction, MaxCorrectionLength))
	return p.Err()
}

func (a Annotation) checkWholeRow(f *Frozen, p *Problems) {
	if a.Best != nil && (len(f.Variants) == 1 || *a.Best < BestTie || *a.Best >= len(f.Variants)) {
		p.Add("best", "The best of a row is one of the variants that the task compares, or a tie.")
	}
	if a.Best = nil; !a.Empty() {
		p.Add("variant", "Name the variant whose output this is about. A whole row takes only its best variant.")
	}
}

func badTag(tag string) bool {
	return utf8.RuneCountInString(tag) > MaxTagLength ||
		strings.ContainsFunc(tag, func(r rune) bool { return r == ',' || r == '，' || unicode.IsControl(r) })
}

// CheckLength refuses a text of more than limit characters. what begins the message: text.New("A note").
func CheckLength(what text.Message, value string, limit int) error {
	if length := utf8.RuneCountInString(value); length > limit {
		return Invalid("", "%s can have at most %d characters; this has %d. Shorten it.", what, limit, length)
	}
	return nil
}

func (m Metric) checkScore(score float64, category string) error {
	if len(m.Categories) > 0 && !slices.Contains(m.Categories, Category{category, score}) {
		return Invalid("", "%s is scored by name. Give one of these under categories: %s.", m.Name, text.Commas(m.Categories.Names()))
	}
	if !m.InRange(score) {
		return Invalid("", "A score for %s runs from %g to %g.", MetricLabel(m.Name), m.Min, m.Max)
	}
	if !m.OnScale(score) {
		return Invalid("", "A score for %s runs from %g to %g in steps of %g.", MetricLabel(m.Name), m.Min, m.Max, m.Step)
	}
	return nil
}
