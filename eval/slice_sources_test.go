package eval

import (
	"fmt"
	"testing"
)

func TestADocumentIsOneSliceWhateverItsPages(t *testing.T) {
	const rows = 30
	slicer := NewSlicer(&Frozen{Rows: rows, Columns: []string{"query", "source"}, Roles: Roles{Query: "query", Source: "source"}})
	for i := range rows {
		slicer.Add("set", []string{"Why?", []string{fmt.Sprint("guide.pdf, page ", i+1), "a.md\nguide.pdf", "N/A"}[i%3]})
	}
	got := map[string]int{}
	for _, slice := range slicer.Slices() {
		if slice.Trait == TraitSource {
			got[slice.Value] = len(slice.Positions)
		}
	}
	if fmt.Sprint(got) != "map[a.md:10 guide.pdf:20]" {
		t.Errorf("the slices by source are %v", got)
	}
}
