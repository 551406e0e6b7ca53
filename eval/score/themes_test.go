package score

import (
	"fmt"
	"strings"
	"testing"

	"assay/eval"
)

func TestThemesAreCheckedByCode(t *testing.T) {
	list := func(names ...string) []byte {
		return []byte(`{"themes": [{"name": "` + strings.Join(names, `"}, {"name": "`) + `"}]}`)
	}
	themes, err := readThemes(list(" Wrong   unit ", "wrong unit", "Other", "Refusal"))
	if got := fmt.Sprint(themes.Names()); err != nil || got != "[Wrong unit Refusal other]" {
		t.Fatalf("got %s, %v", got, err)
	}
	for _, reply := range [][]byte{list("other"), list(""), list(strings.Repeat("x", 61)), list(strings.Split("abcdefghi", "")...), []byte(`{"themes": 3}`)} {
		if _, err := readThemes(reply); err == nil {
			t.Errorf("%s was taken", reply)
		}
	}

	given, err := readAssignments([]byte(`{"cases": [{"n": "2", "theme": "OTHER"}, {"n": 1, "theme": "refusal"}]}`), themes, 2)
	if err != nil || given[0] != 2 || given[1] != eval.OtherTheme {
		t.Errorf("got %v, %v", given, err)
	}
	for _, second := range []string{``, `, {"n": 1, "theme": "other"}`, `, {"n": 3, "theme": "other"}`, `, {"n": 2, "theme": "Rude"}`, `, {"n": 2}`} {
		if _, err := readAssignments([]byte(`{"cases": [{"n": 1, "theme": "other"}`+second+`]}`), themes, 2); err == nil {
			t.Errorf("a reply whose second entry is %q was taken", second)
		}
	}
}
