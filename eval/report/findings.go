package report

import (
	"context"
	"fmt"
	"slices"

	"assay/eval"
	"assay/eval/stats"
	"assay/eval/text"
)

// FindingKind says what the rows of a finding have in common. A newer server may report one that is not here.
type FindingKind string

// The kinds of finding.
const (
	// LostSlice is rows that are worse than the baseline's far more often than the rest. Its Failed counts those.
	LostSlice      FindingKind = "lost_slice"
	RepeatedOutput FindingKind = "repeated_output"
	DiagnosedFault FindingKind = "diagnosis"
	// UnmetCheck is one rule or checklist item behind most failures.
	UnmetCheck FindingKind = "unmet_check"
	// FailingSlice is rows that fail far more often than the rest.
	FailingSlice FindingKind = "slice"
	// FailureTheme is failures that a model, or a person after it, put under one theme.
	FailureTheme FindingKind = "theme"
)

// Finding is a group of failing rows with something in common. It holds all that a page or a file says of it, so
// whatever shows findings need not know their kinds. Its JSON is a public contract.
type Finding struct {
	Kind FindingKind `json:"kind"`
	// Trait, Column and Value say what the rows share. Value is the text of a repeated output, cut short.
	Trait  eval.Trait `json:"trait,omitempty"`
	Column string     `json:"column,omitempty"`
	Value  string     `json:"value"`
	// Description is a model's, of a FailureTheme.
	Description string `json:"description,omitempty"`
	// Rows counts the scored rows that share it, and Failed those of them that failed.
	Rows   int `json:"rows"`
	Failed int `json:"failed"`
	// Read is set for a FailureTheme if only so many of the variant's failures were read.
	Read int `json:"read,omitempty"`
	// Share is Failed over Read, or else over all of the variant's failures or, for a LostSlice, its losses.
	Share    float64     `json:"share"`
	Sentence text.Public `json:"sentence"`
	// Filter is the query that makes the task's grid list exactly the Failed rows.
	Filter   string    `json:"filter"`
	Examples []Example `json:"examples,omitempty"`
	// Overlaps are the findings that were merged into this one, since it covers their rows. They have no examples.
	Overlaps []Finding `json:"overlaps,omitempty"`
}

// ShareWords reads like "62% of failures".
func (f Finding) ShareWords() text.Message {
	if f.Kind == LostSlice {
		return text.New("%s of losses", FormatPercent(f.Share))
	} else if f.Read > 0 {
		return text.New("%s of those read", FormatPercent(f.Share))
	}
	return text.New("%s of failures", FormatPercent(f.Share))
}

// MaxFindings is how many findings a variant has at most.
const MaxFindings = 5

// addFindings leaves a running task without any: every look at its growing results would be one more chance of a false one.
func (s *Summary) addFindings(ctx context.Context, task eval.Task, all outputs, conversations eval.Conversations) error {
	if s.Partial && task.Status.Active() {
		return nil
	}
	var searches []*search
	for v := range s.Variants {
		own := all
		own.variant = v
		searches = append(searches, own.searches(s.Variants[v].Failures)...)
	}
	if len(searches) == 0 {
		return nil
	}
	shared, err := rowSlices(ctx, all.src, conversations)
	if err != nil {
		return err
	}
	themes, err := all.src.ThemeSearches(ctx)
	if err != nil {
		return fmt.Errorf("reading themes: %w", err)
	}
	for v := range s.Variants {
		own := slices.DeleteFunc(slices.Clone(searches), func(search *search) bool { return search.variant != v })
		// The searches of a report share its one chance in twenty of a false finding.
		if err := s.Variants[v].find(ctx, own, shared, themes.Of(v), stats.Alpha/float64(len(searches))); err != nil {
			return err
		}
	}
	return nil
}

// find runs a variant's searches.
func (v *Variant) find(ctx context.Context, searches []*search, shared []eval.Slice, themes eval.ThemeSearch, alpha float64) error {
	if len(searches) == 0 {
		return nil
	}
	own, err := searches[0].ownSlices(ctx)
	if err != nil {
		return err
	}
	var found []*candidate
	for _, search := range searches {
		more := append(search.run(slices.Concat(shared, own), alpha), search.notableThemes(themes)...)
		slices.SortStableFunc(more, largestFirst)
		found = append(found, more...)
	}
	found = merged(found)
	for _, c := range found[:min(len(found), MaxFindings)] {
		finding, err := c.finding(ctx)
		if err != nil {
			return err
		}
		v.Findings = append(v.Findings, finding)
	}
	if last := searches[len(searches)-1]; len(found) == 0 && !last.lost {
		v.Failures.Examples, err = last.examples(ctx, last.badRows(), false)
	}
	return err
}

// WithoutFindings returns a copy that has no finding and no example, and so no text or score of any row.
func (s *Summary) WithoutFindings() *Summary {
	bare := *s
	bare.Variants, bare.FindingsWithheld = slices.Clone(s.Variants), s.HasFindings() || s.FindingsWithheld
	for i := range bare.Variants {
		v := &bare.Variants[i]
		if v.Findings = nil; v.Failures != nil {
			v.Failures = new(*v.Failures)
			v.Failures.Examples = nil
		}
	}
	return &bare
}

// HasFindings reports whether any variant has a finding or an example.
func (s *Summary) HasFindings() bool {
	return slices.ContainsFunc(s.Variants, func(v Variant) bool {
		return len(v.Findings) > 0 || v.Failures != nil && len(v.Failures.Examples) > 0
	})
}
