package grid

import (
	"context"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/report"
)

// Source is one task's stored results.
type Source interface {
	report.Source
	Task() eval.Task
	// Search says, by position, which rows hold the text in their query or in an output, in any case.
	Search(ctx context.Context, text string) ([]bool, error)
	CommonErrors(ctx context.Context) ([]eval.CommonError, error)
}

// Person is who is looking at the rows.
type Person struct {
	ID int64
	// Withheld holds the positions that no filter picks for them.
	Withheld map[int]bool
}

// SeesAll reports whether no row is withheld. Otherwise figures over the whole task would tell of those rows.
func (p Person) SeesAll() bool { return len(p.Withheld) == 0 }

// selection is a filter at work on one task. It reads only what its conditions need.
type selection struct {
	Filter
	task   *eval.Frozen
	person Person
	// metric is an index into the task's metrics, or -1; variants are those whose outputs are tested.
	metric   int
	variants []int
	// scale is that of one output's score, and rowScale that of a row's mean over its repeats.
	scale, rowScale report.Scale

	// measures has each row's repeats folded into one. repeats has them apart.
	measures eval.Measures
	repeats  []eval.Measures
	reviews  *report.Reviews

	// The tests: of whole rows, of a variant's folded measure, and of each repeat.
	rows    []func(position int) bool
	outputs []outputTest
	singles []func(repeatOutput) bool
}

type outputTest func(m *eval.Measure, position, variant int) bool

// Select returns the positions of the rows that the filter picks for a person, in its order.
func (f Filter) Select(ctx context.Context, src Source, person Person) ([]int, error) {
	s, err := f.prepare(ctx, src, person)
	if err != nil {
		return nil, err
	}
	return s.positions(-1), nil
}

// Place is where a row stands among those that a filter picks.
type Place struct {
	// Before and Total count picked rows. The row itself need not be one, as when it has just been reviewed.
	Before, Total int
	Picked        bool
	// Previous and Next are positions, or -1 at the ends.
	Previous, Next int
}

// Place finds a row's neighbours. The position must be one of the task's.
func (f Filter) Place(ctx context.Context, src Source, person Person, position int) (Place, error) {
	s, err := f.prepare(ctx, src, person)
	if err != nil {
		return Place{}, err
	}
	list := s.positions(position)
	place := Place{Before: slices.Index(list, position), Total: len(list), Picked: s.picks(position), Previous: -1, Next: -1}
	if !place.Picked {
		place.Total--
	}
	if place.Before > 0 {
		place.Previous = list[place.Before-1]
	}
	if place.Before+1 < len(list) {
		place.Next = list[place.Before+1]
	}
	return place, nil
}

func (f Filter) prepare(ctx context.Context, src Source, person Person) (s *selection, err error) {
	task := src.Task().Frozen
	if err := f.Check(task); err != nil {
		return nil, err
	}
	s = &selection{Filter: f, task: task, person: person, metric: f.MetricIn(task)}
	if s.metric >= 0 {
		s.scale, s.rowScale = report.NewScale(task.Metrics[s.metric]), report.NewScale(task.RowMetrics()[s.metric])
	}
	for i, variant := range task.Variants {
		if f.Variant == "" || f.Variant == variant.Name {
			s.variants = append(s.variants, i)
		}
	}
	if s.testPeople(); len(s.rows)+len(s.singles) > 0 {
		if s.reviews, err = report.LoadReviews(ctx, task, src); err != nil {
			return nil, err
		}
	}
	if err := s.testMessage(ctx, src); err != nil {
		return nil, err
	}
	if err := s.testSlice(ctx, src); err != nil {
		return nil, err
	}
	s.testMachine()
	if s.testRepeats(); len(s.outputs)+len(s.singles) > 0 || f.Differ || f.Sort != "" {
		if s.measures, err = src.RowMeasures(ctx); err != nil {
			return nil, err
		}
		if s.repeats, err = src.RepeatMeasures(ctx); err != nil {
			return nil, err
		}
	}
	if !person.SeesAll() {
		s.rows = append(s.rows, func(position int) bool { return !person.Withheld[position] })
	}
	if f.Turn != 0 {
		conversations, err := src.Conversations(ctx)
		if err != nil {
			return nil, err
		}
		s.rows = append(s.rows, func(position int) bool { return conversations.Turn(position).Number == f.Turn })
	}
	return s, s.testText(ctx, src)
}

func (s *selection) testText(ctx context.Context, src Source) error {
	if text := strings.TrimSpace(s.Search); text != "" {
		found, err := src.Search(ctx, text)
		if err != nil {
			return err
		}
		annotations, err := src.Annotations(ctx)
		if err != nil {
			return err
		}
		remarked, searchedRemark := map[int]bool{}, s.remarkSearch()
		for _, a := range annotations {
			if searchedRemark(a) != "" {
				remarked[a.Position] = true
			}
		}
		s.rows = append(s.rows, func(position int) bool { return found[position] || remarked[position] })
	}
	if s.Column == "" {
		return nil
	}
	cells, err := src.Column(ctx, s.Column)
	if err != nil {
		return err
	}
	key := eval.CellKey(s.Value)
	test := func(position int) bool { return cells[position] == key }
	if s.Others {
		test = report.Pooled(cells)
	}
	s.rows = append(s.rows, test)
	return nil
}

// positions returns the picked rows in order, with the one at keep among them whether it is picked or not.
func (s *selection) positions(keep int) []int {
	list := make([]int, 0, s.task.Rows)
	for position := range s.task.Rows {
		if position == keep || s.picks(position) {
			list = append(list, position)
		}
	}
	if s.Sort != "" {
		s.order(list)
	}
	return list
}

func (s *selection) picks(position int) bool {
	for _, test := range s.rows {
		if !test(position) {
			return false
		}
	}
	return len(s.outputs)+len(s.singles) == 0 || slices.ContainsFunc(s.variants, func(v int) bool { return s.meets(position, v) })
}

func (s *selection) meets(position, variant int) bool {
	for _, test := range s.outputs {
		if !test(&s.measures[variant][position], position, variant) {
			return false
		}
	}
	return len(s.singles) == 0 || s.meetingRepeats(position, variant) > 0
}

// when adds a test of outputs if the filter asks for it.
func (s *selection) when(asked bool, test outputTest) {
	if asked {
		s.outputs = append(s.outputs, test)
	}
}
