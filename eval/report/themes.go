package report

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// FailedRows is the rows on which one variant failed the primary metric.
type FailedRows struct {
	// search is nil if there are none.
	search *search
}

// LoadFailedRows finds a variant's failures, by the rule that the summary counts them by.
func LoadFailedRows(ctx context.Context, f *eval.Frozen, src Source, variant int) (FailedRows, error) {
	o, err := loadOutputs(ctx, f, src)
	if err != nil {
		return FailedRows{}, err
	}
	o.variant = variant
	for _, search := range o.searches(countFailures(f, variant, o.rows[variant])) {
		if !search.lost {
			return FailedRows{search}, nil
		}
	}
	return FailedRows{}, nil
}

// InReadingOrder returns the worst output of each row, in eval.ReadingOrder.
func (r FailedRows) InReadingOrder() (keys []eval.OutputKey) {
	if r.search == nil {
		return nil
	}
	for _, position := range eval.ReadingOrder(r.search.task.Rows) {
		if r.search.marks.of[position] == bad {
			keys = append(keys, eval.OutputKey{Position: position, Variant: r.search.variant, Repeat: r.search.worstRepeat(position)})
		}
	}
	return keys
}

// ThemeGroup is the failures under one theme. Its Value is the theme's name.
type ThemeGroup struct {
	Finding
	Positions []int32 `json:"positions"`
}

// ByTheme counts the rows under each of a search's themes, the largest first, and last those that fit none.
func (r FailedRows) ByTheme(ctx context.Context, themes eval.ThemeSearch) ([]ThemeGroup, error) {
	groups := []ThemeGroup{}
	if r.search == nil {
		return groups, nil
	}
	for _, c := range r.search.themed(themes) {
		finding, err := c.finding(ctx)
		if err != nil {
			return nil, err
		}
		groups = append(groups, ThemeGroup{finding, append([]int32{}, c.failed...)})
	}
	return groups, nil
}

// themed returns a candidate for each theme, the largest first, and last one for the rows that fit none.
// A row that has stopped failing since it was read, as after a retry, is in none. Until a row is read, there is nothing to count.
func (s *search) themed(themes eval.ThemeSearch) (list []*candidate) {
	read := 0
	for _, slice := range themes.Slices() {
		slice.Positions = s.marks.badAmong(slice.Positions)
		list = append(list, &candidate{
			Slice: slice, contrast: s.marks.contrast(slice.Positions), search: s, kind: FailureTheme, failed: slice.Positions,
			description: themes.Themes.Of(themes.Themes.Find(slice.Value)).Description,
		})
		read += len(slice.Positions)
	}
	if read == 0 {
		return nil
	}
	for _, c := range list {
		if read < int(s.marks.rows.bad) {
			c.read = read
		}
	}
	slices.SortStableFunc(list[:len(list)-1], largestFirst)
	return list
}

// notableThemes returns the themes that deserve a place among the findings. Those of a running search still move.
func (s *search) notableThemes(themes eval.ThemeSearch) []*candidate {
	if s.lost || themes.Status == eval.Running {
		return nil
	}
	return slices.DeleteFunc(s.themed(themes), func(c *candidate) bool {
		return c.Value == eval.OtherName || len(c.failed) < eval.SmallestSlice || c.share() < leastShare
	})
}

func themeSentence(f Finding, failures text.Count) text.Message {
	label := SliceLabel(nil, -1, eval.TraitTheme, f.Value)
	if f.Read > 0 {
		return text.New("%s: %d of the %d failures that were read.", label, text.Count(f.Failed), text.Count(f.Read))
	}
	return text.New("%s: %d of the %d failures.", label, text.Count(f.Failed), failures)
}
