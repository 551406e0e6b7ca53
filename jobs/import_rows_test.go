package jobs_test

import (
	"bytes"
	"errors"
	"iter"
	"reflect"
	"testing"

	"assay/eval"
	"assay/eval/sheet"
)

func rowsOf(last error, rows ...[]string) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		for _, cells := range rows {
			if !yield(cells, nil) {
				return
			}
		}
		if last != nil {
			yield(nil, last)
		}
	}
}

func TestASetFromRowsIsWhatItsDownloadGives(t *testing.T) {
	r := newRig(t, 1)
	header := eval.NewHeader([]string{"q", "gold", "said", "context"}, eval.Roles{Query: "q", Reference: "gold", Output: "said"})
	header.ReferenceList = eval.ReferenceAny
	rows := rowsOf(nil, []string{"A?", "['a']", "", "x"}, []string{"B?", "[]", " ", "y"}, []string{"C?", "", "", "z"})
	set := must(r.s.Imports.FromRows(t.Context(), r.w, "Hard", header, rows))
	if again := must(r.s.Imports.FromRows(t.Context(), r.w, "Hard", header, rows)); set.Existed || !again.Existed || again.ID != set.ID {
		t.Errorf("the same rows gave %+v, and then %+v", set, again)
	}

	var workbook bytes.Buffer
	r.ok(r.w.WriteSetFile(t.Context(), set.Set, &workbook))
	r.ok(r.w.DeleteSet(t.Context(), set.ID))
	staged := must(r.s.Imports.Stage(r.w, set.FileName, &workbook))
	staged.Choose("Hard", sheet.Options{
		Roles: eval.Roles{Query: "q", Reference: "gold", Output: "said", Passages: sheet.None}, ReferenceList: eval.ReferenceAny,
	})
	uploaded := must(r.s.Imports.FromFile(t.Context(), r.w, staged.State().Upload))
	if uploaded.ID, uploaded.CreatedAt = set.ID, set.CreatedAt; !reflect.DeepEqual(uploaded.Set, set.Set) {
		t.Errorf("the rows gave\n%+v\nand their download\n%+v", set.Set, uploaded.Set)
	}
}

func TestRowsThatFailLeaveNoSet(t *testing.T) {
	r, broken := newRig(t, 1), errors.New("broken")
	header := eval.NewHeader([]string{"q"}, eval.Roles{Query: "q"})
	_, err := r.s.Imports.FromRows(t.Context(), r.w, "Hard", header, rowsOf(broken, []string{"A?"}))
	if sets := must(r.w.Sets(t.Context())); !errors.Is(err, broken) || len(sets) > 0 {
		t.Errorf("got %v and the sets %+v", err, sets)
	}
}
