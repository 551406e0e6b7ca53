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
	s.when(s.Rating != "", func(_ *eval.Measure, position, variant int) bool {
		return s.reviews.Rating(position, variant) == s.Rating
	})
	s.when(s.Tag != "", func(_ *eval.Measure, position, variant int) bool {
		return slices.Contains(s.reviews.Tags(position, variant), s.Tag)
	})
	s.when(s.Has != "", func(_ *eval.Measure, position, variant int) bool {
		return s.reviews.HasRemark(position, variant, s.Has)
	})
	s.when(s.Review == PeopleScored, func(_ *eval.Measure, position, variant int) bool {
		_, ok := s.reviews.Opinion(position, variant, s.metric)
		return ok
	})
	s.when(s.Disagree, s.disagrees)
	s.when(s.People != nil || s.Judge != nil, func(m *eval.Measure, position, variant int) bool {
		people, judge, ok := s.confusionCell(m, position, variant)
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

func (s *selection) disagrees(m *eval.Measure, position, variant int) bool {
	on := func(agreement Agreement) bool { return s.Agreement == "" || s.Agreement == agreement }
	return on(OnScore) && s.metric >= 0 && s.reviews.Disagrees(*m, position, variant, s.metric) ||
		on(OnPairwise) && s.reviews.OutcomeDisagrees(*m, position, variant) ||
		on(OnRating) && s.reviews.RatingDisagrees(*m, position, variant)
}

// confusionCell returns the line and the column of the filter's table in which an output is counted.
func (s *selection) confusionCell(m *eval.Measure, position, variant int) (people, judge int, ok bool) {
	switch s.Agreement {
	case OnPairwise:
		people = slices.Index(report.Outcomes, s.reviews.Outcome(position, variant))
		judge = slices.Index(report.Outcomes, m.Outcome)
		return people, judge, people >= 0 && judge >= 0
	case OnRating:
		rating := s.reviews.Rating(position, variant)
		if rating == "" {
			return 0, 0, false
		}
		passes, judged := s.reviews.PassesPrimary(*m)
		return oneIf(rating == eval.Good), oneIf(passes), judged
	}
	opinion, reviewed := s.reviews.Opinion(position, variant, s.metric)
	score, scored := m.Score(s.metric)
	return opinion.Category, s.scale.Category(score), reviewed && scored && opinion.Category != report.NoCategory
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
