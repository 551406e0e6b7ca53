package report

import (
	"maps"
	"reflect"
	"slices"
	"sync"
	"weak"

	"assay/eval"
)

// Memo keeps the part of a task's summary that only new results change, so that an annotation does not cause another
// pass over every score. Its zero value is ready for use.
type Memo struct {
	mu sync.Mutex
	// The variants were worked out from spec and measures. A Source gives the same slice until the results change.
	// The pointer to it is weak, so that a Memo holds on to no scores.
	spec     *eval.Frozen
	measures weak.Pointer[[]eval.Measure]
	variants []Variant
}

// summarizeVariants returns each variant's figures. Their maps, Failures and Pairwise are copies, which the caller may
// change. Whatever else they point to is shared.
func (m *Memo) summarizeVariants(f *eval.Frozen, measures eval.Measures, clusters eval.Clusters) []Variant {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.measures.Value() != &measures[0] || !reflect.DeepEqual(m.spec, f) {
		m.spec, m.measures, m.variants = f, weak.Make(&measures[0]), summarizeVariants(f, measures, clusters)
	}
	variants := slices.Clone(m.variants)
	for i := range variants {
		v := &variants[i]
		v.Metrics, v.VersusBaseline = maps.Clone(v.Metrics), maps.Clone(v.VersusBaseline)
		v.Failures, v.Pairwise = copyOf(v.Failures), copyOf(v.Pairwise)
	}
	return variants
}

func copyOf[T any](value *T) *T {
	if value == nil {
		return nil
	}
	return new(*value)
}
