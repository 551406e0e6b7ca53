package report

import (
	"context"
	"fmt"
	"slices"

	"assay/eval"
	"assay/eval/score"
	"assay/eval/stats"
	"assay/eval/text"
)

// Trust says in one line how far the judge of a metric has been checked, and what that showed.
type Trust struct {
	// Metric is eval.NamePairwise for the pairwise judge.
	Metric string      `json:"metric"`
	Level  TrustLevel  `json:"level"`
	Line   text.Public `json:"line"`

	// failedBefore says that the judge has no check in this task, and failed its last in an earlier one.
	failedBefore bool
}

// withEarlierFailure warns of a judge that is failedBefore, so that running a task again does not lose the warning.
func (t Trust) withEarlierFailure() Trust {
	line := text.New("Do not rely on %s: its judge failed the check on planted faults in an earlier task.", eval.MetricLabel(t.Metric))
	switch t.Level {
	case Checked:
		line = text.Sentences(line, t.Line.Message)
	case Unreliable:
		line = t.Line.Message
	case Unchecked:
	}
	return Trust{Metric: t.Metric, Level: Unreliable, Line: public(line), failedBefore: true}
}

// TrustLevel sorts judges by what is known of them.
type TrustLevel string

// The levels of trust. A judge is never called good, since neither check can show that.
const (
	Unchecked TrustLevel = "unchecked"
	Checked   TrustLevel = "checked"
	// Unreliable is a judge that failed on planted faults, or that agrees with people no better than chance.
	Unreliable TrustLevel = "unreliable"
)

// JudgedMetrics names the metrics that a model judges, and last eval.NamePairwise.
func JudgedMetrics(f *eval.Frozen) (names []string) {
	for _, metric := range f.Metrics {
		if slices.ContainsFunc(f.Scorers, func(s eval.Scorer) bool { return s.Name == metric.Scorer && score.KindOf(s.Kind).Judges() }) {
			names = append(names, metric.Name)
		}
	}
	if f.Judge != nil {
		names = append(names, eval.NamePairwise)
	}
	return names
}

// addTrust needs people's figures, and the verdicts beside which it puts its warnings.
func (s *Summary) addTrust(ctx context.Context, f *eval.Frozen, src Source) error {
	checks, err := src.JudgeChecks(ctx)
	if err != nil {
		return fmt.Errorf("reading the checks of judges: %w", err)
	}
	s.JudgeChecks = map[string]JudgeCheck{}
	for _, check := range checks {
		s.JudgeChecks[check.Metric], _ = NewJudgeCheck(check)
	}
	for _, metric := range JudgedMetrics(f) {
		trust, err := s.trustIn(ctx, f, src, metric)
		if err != nil {
			return err
		}
		if metric == f.Primary {
			s.Trust = slices.Insert(s.Trust, 0, trust)
		} else {
			s.Trust = append(s.Trust, trust)
		}
	}
	for _, trust := range s.Trust {
		if trust.Level == Unreliable {
			s.Verdict.Warnings = append(s.Verdict.Warnings, trust.Line)
		}
	}
	if s.Against != nil {
		s.Against.Verdict.Warnings = s.Verdict.Warnings
	}
	return nil
}

func (s *Summary) trustIn(ctx context.Context, f *eval.Frozen, src Source, metric string) (Trust, error) {
	if check, ok := s.JudgeChecks[metric]; ok {
		return NewTrust(metric, &check, s.confusion(metric)), nil
	}
	trust := NewTrust(metric, nil, s.confusion(metric))
	if metric == eval.NamePairwise {
		return trust, nil
	}
	earlier, err := src.EarlierCheck(ctx, f.Metrics[f.MetricIndex(metric)])
	if err != nil || earlier.Frozen == nil {
		return trust, err
	}
	if check, _ := NewJudgeCheck(earlier); check.Failed {
		return trust.withEarlierFailure(), nil
	}
	return trust, nil
}

// NewTrust sums up a judge's check on planted faults, and how it agrees with people. Either may be nil.
func NewTrust(metric string, check *JudgeCheck, people stats.Confusion) Trust {
	var warnings, found []text.Message
	agreed, compared := people.Counts()
	if people.NearChance() {
		warnings = append(warnings, text.New(
			"Do not rely on %s: its judge agrees with people on %d of %d outputs, which is not clearly better than chance.",
			eval.MetricLabel(metric), text.Count(agreed), text.Count(compared)))
	} else if compared > 0 {
		found = append(found, text.Plural(compared, "The judge agrees with people on %[2]d of %[1]d output.",
			"The judge agrees with people on %[2]d of %[1]d outputs.", text.Count(agreed)))
	}
	if check != nil {
		if found = append(found, check.Words()); check.Failed {
			warnings = append(warnings, text.New("Do not rely on %s: its judge failed the check on planted faults.", eval.MetricLabel(metric)))
		}
	}
	trust := Trust{Metric: metric, Level: Unchecked, Line: public(text.New("%s: %s", eval.MetricLabel(metric), text.Sentences(found...)))}
	switch {
	case warnings != nil:
		trust.Level, trust.Line = Unreliable, public(text.Sentences(append(warnings, found...)...))
	case found == nil:
		trust.Line = public(text.New("The judge of %s has not been checked.", eval.MetricLabel(metric)))
	case compared > 0 || check.Planted > 0 && !check.Running && check.Cause.IsZero():
		trust.Level = Checked
	}
	return trust
}

// CheckLines has the line of each judge that was given planted faults, unless it is among the verdict's warnings,
// and then CheckLimits.
func (s *Summary) CheckLines() (lines []text.Public) {
	for _, trust := range s.Trust {
		if _, planted := s.JudgeChecks[trust.Metric]; planted && trust.Level != Unreliable {
			lines = append(lines, trust.Line)
		}
	}
	if len(s.JudgeChecks) > 0 {
		lines = append(lines, public(CheckLimits))
	}
	return lines
}

// confusion sets a judge against people over all variants: against their scores or, without any, their ratings.
func (s *Summary) confusion(metric string) stats.Confusion {
	var scores, ratings stats.Confusion
	for _, v := range s.Variants {
		if people := v.Metrics[metric].People; people != nil {
			scores = scores.Plus(people.Confusion)
		} else if metric == eval.NamePairwise && v.Pairwise != nil && v.Pairwise.People != nil {
			scores = scores.Plus(v.Pairwise.People.Confusion)
		}
		if metric == s.Primary && v.Ratings != nil && v.Ratings.VersusPrimary != nil {
			ratings = ratings.Plus(v.Ratings.VersusPrimary.Confusion)
		}
	}
	// A few scores must not hide what many ratings show.
	_, scored := scores.Counts()
	if _, rated := ratings.Counts(); rated > scored && scored < stats.FewestForChance {
		return ratings
	}
	return scores
}
