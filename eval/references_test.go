package eval

import (
	"slices"
	"testing"
)

func TestReferencesAreAListsItemsOnlyUnderAny(t *testing.T) {
	for cell, want := range map[string][]string{
		`["New York","NYC"]`:          {"New York", "NYC"},
		` ['New York', "it's", None]`: {"New York", "it's"},
		`[1.50, 2]`:                   {"1.50", "2"},
		`[['a', 'b'], 'c']`:           {`["a","b"]`, "c"},
		`[0, 1)`:                      {"[0, 1)"},
		`[citation needed]`:           {"[citation needed]"},
		`Paris`:                       {"Paris"},
		``:                            {""},
	} {
		for _, choice := range []ReferenceList{ReferenceAny, ReferenceWhole, ""} {
			frozen := Frozen{Columns: []string{"a"}, Roles: Roles{Reference: "a"}, ReferenceList: choice}
			if choice != ReferenceAny {
				want = []string{cell}
			}
			if got := (Row{Header: frozen.Header(), Cells: []string{cell}}).References(); !slices.Equal(got, want) {
				t.Errorf("%s under %q: got %q, want %q", cell, choice, got, want)
			}
		}
	}
}

func TestAnEmptyListOfAcceptableAnswersIsNoReference(t *testing.T) {
	for choice, want := range map[ReferenceList]string{ReferenceAny: "", ReferenceWhole: "[]"} {
		frozen := Frozen{Columns: []string{"a"}, Roles: Roles{Reference: "a"}, ReferenceList: choice}
		if got := (Row{Header: frozen.Header(), Cells: []string{"[]"}}).Reference(); got != want {
			t.Errorf("under %q: got %q, want %q", choice, got, want)
		}
	}
}
