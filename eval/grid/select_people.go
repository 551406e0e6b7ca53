package grid

import (
	"bytes"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/report"
)

// testPeople adds the conditions on what people said.
func (s *selection) testPeople() {
	s.whenOne(s.Rating != "", func(o repeatOutput) bool {
		return o.reviews.Rating(o.position, o.variant) == s.Rating
	})
	s.whenOne(s.Tag != "", func(o repeatOutput) bool {
		return slices.Contains(o.reviews.Tags(o.position, o.variant), s.Tag)
	})
	s.whenOne(s.Has != "", func(o repeatOutput) bool {
		return o.reviews.HasRemark(o.position, o.variant, s.Has)
	})
	s.whenOne(s.Review == PeopleScored, func(o repeatOutput) bool {
		_, ok := o.reviews.Opinion(o.position, o.variant, s.metric)
		return ok
	})
	s.whenOne(s.Disagree, s.disagrees)
	s.whenOne(s.People != nil || s.Judge != nil, func(o repeatOutput) bool {
		people, judge, ok := s.confusionCell(o)
		return ok && (s.People == nil || people == *s.People) && (s.Judge == nil || judge == *s.Judge)
	})
	if s.Best != nil {
		s.rows = append(s.rows, func(position int) bool {
			best, ok := s.reviews.Best(position)
			return ok && best == *s.Best
		})
	}
	if s.Review != "" && s.Review != PeopleScored {
		s.rows = append(s.rows, func(position int) bool { return s.annotated(position) == (s.Review == Reviewed) })
	}
}

// RemarkFinder returns a function that gives the note or corrected answer for which the filter would pick an
// annotation's output, or "". The function is not safe for concurrent use.
func (f Filter) RemarkFinder() func(eval.Annotation) string {
	if f.Has != "" {
		return func(a eval.Annotation) string { return a.Field(string(f.Has)) }
	}
	return f.remarkSearch()
}

// remarkSearch returns a function that gives an annotation's note or corrected answer if it holds the text searched for.
func (f Filter) remarkSearch() func(eval.Annotation) string {
	wanted := eval.AppendFolded(nil, []byte(strings.TrimSpace(f.Search)))
	var folded []byte
	return func(a eval.Annotation) string {
		if len(wanted) == 0 {
			return ""
		}
		for _, remark := range [...]string{a.Note, a.Correction} {
			if folded = eval.AppendFolded(folded[:0], []byte(remark)); bytes.Contains(folded, wanted) {
				return remark
			}
		}
		return ""
	}
}

func (s *selection) annotated(position int) bool {
	return slices.ContainsFunc(s.reviews.Annotations(position), func(a eval.Annotation) bool {
		return (s.Variant == "" || a.Variant == s.variants[0]) && (s.Review != NotByMe || a.UserID == s.person.ID)
	})
}

func (s *selection) disagrees(o repeatOutput) bool {
	on := func(agreement Agreement) bool { return s.Agreement == "" || s.Agreement == agreement }
	return on(OnScore) && s.metric >= 0 && o.reviews.Disagrees(*o.Measure, o.position, o.variant, s.metric) ||
		on(OnPairwise) && o.reviews.OutcomeDisagrees(*o.Measure, o.position, o.variant) ||
		on(OnRating) && o.reviews.RatingDisagrees(*o.Measure, o.position, o.variant)
}

// confusionCell returns the line and the column of the filter's table in which an output is counted.
func (s *selection) confusionCell(o repeatOutput) (people, judge int, ok bool) {
	switch s.Agreement {
	case OnPairwise:
		people = slices.Index(report.Outcomes, o.reviews.Outcome(o.position, o.variant))
		judge = slices.Index(report.Outcomes, o.Outcome)
		return people, judge, people >= 0 && judge >= 0 && !o.reviews.IsExample(o.position, report.OnPairs)
	case OnRating:
		rating := o.reviews.Rating(o.position, o.variant)
		if rating == "" {
			return 0, 0, false
		}
		passes, judged := o.reviews.PassesPrimary(*o.Measure)
		return oneIf(rating == eval.Good), oneIf(passes), judged
	}
	opinion, reviewed := o.reviews.Opinion(o.position, o.variant, s.metric)
	_, scored := o.Score(s.metric)
	counted := reviewed && scored && opinion.Category != report.NoCategory && !o.reviews.IsExample(o.position, s.metric)
	return opinion.Category, s.scale.CategoryOf(*o.Measure, s.metric), counted
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
