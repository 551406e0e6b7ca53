package diff

import (
	"slices"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/plan"
)

// Likeness says how far two variants send the same request for the same cells.
type Likeness int

// The likenesses, from the least.
const (
	Unlike Likeness = iota
	// AlikeButForPassages variants send the same request wherever they retrieve the same passages.
	AlikeButForPassages
	Alike
)

// Counterpart is the variant of an earlier task that is most like one of a later task.
type Counterpart struct {
	// Variant is its index, or eval.NoPartner.
	Variant int
	Likeness
}

// Match says which steps of a later task are asked as those of an earlier one were.
type Match struct {
	Then, Now *Requests
	// Variants is by variant of the later task.
	Variants []Counterpart
	// Scorers names those that the two share, and Pairwise says that they share that judge.
	Scorers  []string
	Pairwise bool
	// Columns pairs the indexes, earlier then later, of the columns that those steps read.
	Columns [][2]int
}

// NewMatch matches two tasks. What is Mixed in the earlier one is like nothing.
func NewMatch(then, now *eval.Frozen) Match {
	labelsThen, labelsNow := labelsOf(then, now), labelsOf(now, now)
	m := Match{Then: newRequests(then, labelsThen), Now: newRequests(now, labelsNow)}
	for i := range now.Variants {
		m.Variants = append(m.Variants, m.counterpart(then, now, i))
	}
	shared := func(name string) bool {
		before, had := m.Then.verdicts[name]
		return had && before.settings == m.Now.verdicts[name].settings &&
			!slices.Contains(then.Mixed, eval.Part{Kind: eval.PartScorer, Name: name})
	}
	for _, scorer := range now.Scorers {
		if shared(scorer.Name) {
			m.Scorers = append(m.Scorers, scorer.Name)
		}
	}
	m.Pairwise = now.Judge != nil && shared(eval.NamePairwise)
	for _, column := range plan.TaskReads(now).All() {
		alike := func(before string) bool { return labelsThen[before] == labelsNow[column] }
		if i := slices.IndexFunc(then.Columns, alike); i >= 0 {
			m.Columns = append(m.Columns, [2]int{i, slices.Index(now.Columns, column)})
		}
	}
	return m
}

// counterpart prefers, among variants that are as alike, the one with the same name.
func (m Match) counterpart(then, now *eval.Frozen, variant int) Counterpart {
	best := Counterpart{Variant: then.VariantIndex(now.Variants[variant].Name)}
	if best.Variant != eval.NoPartner {
		best.Likeness = m.likeness(then, best.Variant, now, variant)
	}
	for i := range then.Variants {
		if likeness := m.likeness(then, i, now, variant); likeness > best.Likeness {
			best = Counterpart{i, likeness}
		}
	}
	return best
}

func (m Match) likeness(then *eval.Frozen, before int, now *eval.Frozen, after int) Likeness {
	handsOn := func(f *eval.Frozen, variant int) bool {
		return app.UnsentColumn(f.Variants[variant].App, f.Header()) != ""
	}
	switch {
	case m.Then.outputs[before].settings != m.Now.outputs[after].settings,
		slices.Contains(then.Mixed, eval.Part{Kind: eval.PartApp, Name: then.Variants[before].Name}):
		return Unlike
	case VariantFingerprint(then, before) != VariantFingerprint(now, after), handsOn(then, before) != handsOn(now, after):
		return AlikeButForPassages
	}
	return Alike
}
