package report

import (
	"cmp"
	"net/url"
	"slices"

	"assay/eval"
	"assay/eval/stats"
)

// search looks for what a variant's failures have in common or, with lost, its losses to the baseline.
type search struct {
	*outputs
	marks *marks
	lost  bool
	// filter is the grid's query for all the bad rows.
	filter string
}

// searches returns those that have bad rows to explain, the one for losses first.
func (o *outputs) searches(failures *Failures) (list []*search) {
	own, baseline := o.rows[o.variant], o.rows[0]
	add := func(lost bool, filter string, markOf func(position int) mark) {
		of := make([]mark, len(own))
		for position := range of {
			of[position] = markOf(position)
		}
		if slices.Contains(of, bad) {
			list = append(list, &search{o, newMarks(of, o.clusters), lost, filter})
		}
	}
	switch name := o.task.Variants[o.variant].Name; {
	case o.variant == 0:
	case o.metric >= 0:
		add(true, url.Values{"variant": {name}, "versus": {string(Worse)}}.Encode(), func(position int) mark {
			return standingMark(Versus(baseline[position], own[position], o.metric))
		})
	default:
		add(true, url.Values{"variant": {name}, "outcome": {eval.Loss.String()}}.Encode(), func(position int) mark {
			return outcomeMarks[own[position].Outcome]
		})
	}
	if failures != nil {
		add(false, failures.Filter, func(position int) mark {
			if value, ok := own[position].Score(o.metric); !ok {
				return unmarked
			} else if value < failures.Below-noise {
				return bad
			}
			return fine
		})
	}
	return list
}

var outcomeMarks = [eval.Undecided + 1]mark{eval.Win: gained, eval.Tie: fine, eval.Loss: bad}

func standingMark(standing Standing) mark {
	switch standing {
	case Better:
		return gained
	case Same:
		return fine
	case Worse:
		return bad
	}
	return unmarked
}

func (s *search) badRows() (positions []int32) {
	for position, mark := range s.marks.of {
		if mark == bad {
			positions = append(positions, int32(position))
		}
	}
	return positions
}

// candidate is a slice that deserves a finding.
type candidate struct {
	eval.Slice
	contrast
	search *search
	kind   FindingKind
	// failed has the positions of its bad rows.
	failed   []int32
	overlaps []*candidate
	// description and read are a theme's, as in a Finding.
	description string
	read        int
}

const (
	// leastShare is the share of the bad rows under which nothing is worth fixing first.
	leastShare = 0.02
	// An output is a finding without a test if nearlyAll of its rows fail, and they are notableShare of the failures.
	// Two findings merge if nearlyAll of the rows of each are in the other.
	nearlyAll    = 0.8
	notableShare = 0.05
	// maxStandouts is how many of the clearest slices are checked against each other.
	maxStandouts = 20
)

var kindsByTrait = map[eval.Trait]FindingKind{
	eval.TraitOutput: RepeatedOutput, eval.TraitDiagnosis: DiagnosedFault, eval.TraitUnmet: UnmetCheck,
}

// run returns the candidates. alpha is the chance allowed of any false slice, which the slices share.
func (s *search) run(all []eval.Slice, alpha float64) (found []*candidate) {
	alpha /= float64(len(all))
	least := max(eval.SmallestSlice, leastShare*s.marks.rows.bad)
	var standouts []*candidate
	for _, slice := range all {
		kind := cmp.Or(kindsByTrait[slice.Trait], FailingSlice)
		if float64(len(slice.Positions)) < least || s.lost && kind != FailingSlice {
			continue
		} else if s.lost {
			kind = LostSlice
		}
		c := &candidate{Slice: slice, contrast: s.marks.contrast(slice.Positions), search: s, kind: kind}
		switch {
		case c.rows.bad < least || !c.deserves(alpha):
		case kind == FailingSlice || kind == LostSlice:
			standouts = append(standouts, c)
		default:
			c.failed, found = s.marks.badAmong(c.Positions), append(found, c)
		}
	}
	return append(found, s.independent(standouts)...)
}

func (c *candidate) share() float64 {
	return c.rows.bad / cmp.Or(float64(c.read), c.search.marks.rows.bad)
}

func largestFirst(a, b *candidate) int { return cmp.Compare(b.share(), a.share()) }

func (c *candidate) deserves(alpha float64) bool {
	switch c.kind {
	case RepeatedOutput:
		// Where outputs are labels, each is repeated. Only one that goes with failing is news.
		common := c.rows.rate() >= nearlyAll && c.share() >= notableShare
		return c.units.all >= eval.SmallestSlice && (common || c.standsOut(alpha))
	case DiagnosedFault:
		return c.share() >= notableShare
	case UnmetCheck:
		return c.share() > 0.5
	case LostSlice:
		return c.standsOut(alpha) && c.netLoss()
	}
	return c.standsOut(alpha)
}

// independent takes slices from the clearest down, and keeps one only if it still stands out without the rows of those
// before it. Otherwise one cause would be listed under every column that goes with it.
func (s *search) independent(standouts []*candidate) (kept []*candidate) {
	slices.SortStableFunc(standouts, func(a, b *candidate) int { return cmp.Compare(a.logP(), b.logP()) })
	rest := s.marks
	for _, c := range standouts[:min(len(standouts), maxStandouts)] {
		c.failed = s.marks.badAmong(c.Positions)
		if rest.contrast(c.Positions).standsOut(stats.Alpha/maxStandouts) || kept == nil {
			kept, rest = append(kept, c), rest.without(c.Positions)
			continue
		}
		// It is worth a mention only as another way to describe the same rows.
		for _, other := range kept {
			if muchTheSame(other.Positions, c.Positions) && (other.Trait != c.Trait || other.Column != c.Column) {
				other.overlaps = append(other.overlaps, c)
				break
			}
		}
	}
	return kept
}

// merged puts each candidate under the first one that covers it.
func merged(candidates []*candidate) (kept []*candidate) {
	for _, c := range candidates {
		if i := slices.IndexFunc(kept, c.coveredBy); i < 0 {
			kept = append(kept, c)
		} else {
			kept[i].overlaps = append(kept[i].overlaps, c)
		}
	}
	return kept
}

// coveredBy reports whether fixing what other is about would leave little of c. A repeated output is the whole cause
// of its failures, so it covers any part of them. A broad finding, such as a rule, must not hide the narrow ones in it.
func (c *candidate) coveredBy(other *candidate) bool {
	sameSlice := other.Trait == c.Trait && other.Column == c.Column && slices.Equal(other.Positions, c.Positions)
	within := other.kind == RepeatedOutput && float64(inBoth(c.failed, other.failed)) >= nearlyAll*float64(len(c.failed))
	return sameSlice || within || muchTheSame(c.failed, other.failed)
}

// muchTheSame reports whether nearly all of each list of positions is in the other.
func muchTheSame(a, b []int32) bool {
	return float64(inBoth(a, b)) >= nearlyAll*float64(max(len(a), len(b)))
}

// inBoth counts the positions that two rising lists have in common.
func inBoth(a, b []int32) (n int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			n, a, b = n+1, a[1:], b[1:]
		}
	}
	return n
}
