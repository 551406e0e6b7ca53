package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// MaxGroups is how many of a column's values get a group of their own. The rarer ones share a last group.
const MaxGroups = 50

// Groups is each metric by the values of one column.
type Groups struct {
	Column string `json:"column"`
	// Groups has the largest first.
	Groups []Group `json:"groups"`
}

// Group is the rows that have one cell. Value is its eval.CellKey, which is the cell itself unless that is long.
type Group struct {
	Value string `json:"value"`
	// Others, if not 0, marks the last group and counts the values that it pools.
	Others int `json:"others,omitempty"`
	Rows   int `json:"rows"`
	// Variants has, for each variant in order, its scores by metric name.
	Variants []map[string]Scores `json:"variants"`
}

// Label names the group in one short line.
func (g Group) Label() text.Message {
	switch value := strings.Join(strings.Fields(g.Value), " "); {
	case g.Others > 0:
		return text.Plural(g.Others, "(%d other value)", "(%d other values)")
	case value == "":
		return text.New("(blank)")
	default:
		return text.Verbatim(eval.Shorten(value, 80))
	}
}

// WeakestFirst returns a copy whose groups rise by their lowest mean on a metric. Those without one come after them,
// and the pooled group stays last.
func (by Groups) WeakestFirst(metric string) *Groups {
	lowest := func(g Group) float64 {
		mean := math.MaxFloat64
		for _, scores := range g.Variants {
			if own := scores[metric].Mean; own != nil {
				mean = min(mean, *own)
			}
		}
		return mean
	}
	by.Groups = slices.SortedStableFunc(slices.Values(by.Groups), func(a, b Group) int {
		return cmp.Or(a.Others-b.Others, cmp.Compare(lowest(a), lowest(b)))
	})
	return &by
}

// Breakdown works out each metric by the values of a column.
func Breakdown(ctx context.Context, task eval.Task, src Source, column string) (*Groups, error) {
	if task.Frozen == nil {
		return nil, ErrDraft
	}
	f := task.Frozen
	measures, clusters, err := loadRows(ctx, f, src)
	if err != nil {
		return nil, err
	}
	index := f.Header().Index(column)
	if index < 0 {
		return nil, eval.Invalid("breakdown", "There is no column %q. The columns are: %s.", column, text.Commas(f.Columns))
	}
	cells, err := src.Column(ctx, f.Columns[index])
	if err != nil {
		return nil, fmt.Errorf("reading the column %q: %w", column, err)
	}
	groups, groupOf := group(cells)
	for g, variants := range scoresByGroup(f, measures, clusters, groupOf, len(groups)) {
		groups[g].Variants = variants
	}
	return &Groups{Column: f.Columns[index], Groups: groups}, nil
}

// scoresByGroup returns, by group and then by variant, the scores by metric name. groupOf is by position.
func scoresByGroup(f *eval.Frozen, measures eval.Measures, clusters eval.Clusters, groupOf []int, count int) [][]map[string]Scores {
	groups, metrics := make([][]map[string]Scores, count), len(f.Metrics)
	for _, own := range measures {
		tallies := make([]tally, len(groups)*metrics)
		for position, cluster := range clusters.Rows(len(groupOf)) {
			for i := range metrics {
				tallies[groupOf[position]*metrics+i].add(&own[position], cluster, i)
			}
		}
		for g := range groups {
			scores := make(map[string]Scores, metrics)
			for i, metric := range f.Metrics {
				scores[metric.Name] = tallies[g*metrics+i].result(metric)
			}
			groups[g] = append(groups[g], scores)
		}
	}
	return groups
}

// Pooled returns a test of whether the row at a position is in the last group, that of a column's rarer values.
func Pooled(cells []string) func(position int) bool {
	_, groupOf := group(cells)
	return func(position int) bool { return groupOf[position] == MaxGroups }
}

// group returns the groups of a column's cells, and each cell's group.
func group(cells []string) (groups []Group, groupOf []int) {
	type value struct{ first, rows int }
	var values []value
	seen := map[string]int{}
	for position, cell := range cells {
		i, ok := seen[cell]
		if !ok {
			i, values = len(values), append(values, value{first: position})
			seen[cell] = i
		}
		values[i].rows++
	}
	slices.SortFunc(values, func(a, b value) int { return cmp.Or(b.rows-a.rows, a.first-b.first) })
	kept, pooled := map[string]int{}, len(cells)
	for i, v := range values[:min(len(values), MaxGroups)] {
		groups = append(groups, Group{Value: cells[v.first], Rows: v.rows})
		kept[cells[v.first]], pooled = i, pooled-v.rows
	}
	if pooled > 0 {
		groups = append(groups, Group{Others: len(values) - MaxGroups, Rows: pooled})
	}
	groupOf = make([]int, len(cells))
	for position, cell := range cells {
		i, ok := kept[cell]
		if !ok {
			i = MaxGroups
		}
		groupOf[position] = i
	}
	return groups, groupOf
}
