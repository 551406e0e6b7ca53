package jobs_test

import (
	"strings"
	"testing"

	"assay/eval"
	"assay/jobs/setedit"
)

func TestRenamingColumnsCostsNoCallAndHidesNoEdit(t *testing.T) {
	r := newRig(t, 4)
	set := strings.Replace(table(6, nil), "context", "topic", 1)
	first := r.finish(r.over("a.csv", set, `
app: {model: bot}
breakdown: topic
scorers:
  - {name: fits, kind: judge, model: judge, prompt: "{{topic}} {{reference}} {{output}}"}`), 0)
	must(setedit.Apply(r.Context(), r.w, first.Frozen.Sets[0].ID, setedit.Edit{
		RenameColumns: map[string]string{"query": "Asked", "reference": "Gold", "topic": "Subject"},
		Change:        []setedit.RowChange{{Row: 3, Cells: setedit.Cells{"Subject": "Another."}}},
	}))
	offer := must(must(r.s.PlanAgain(r.Context(), r.w, first, 0, true)).Offer(r.Context(), r.w))
	if offer.Rows != (eval.RowCounts{Paired: 5, Edited: 1}) || offer.OnlyChanged.Calls != 1 {
		t.Errorf("the offer is %+v", offer)
	}
	if second := r.again(first, 0, true); second.Frozen.Breakdown != "Subject" {
		t.Errorf("the breakdown is by %q", second.Frozen.Breakdown)
	}
}

func TestASampleKeepsTheRowsOfTheTaskThatItIsComparedWith(t *testing.T) {
	r := newRig(t, 1)
	const sampled = "app: {kind: recorded}\nsample: 20\nscorers:\n" + same
	first := r.finish(r.over("a.csv", table(200, nil), sampled), 0)
	// One row less at the top moves every other, so the seed alone would draw new ones.
	sub := r.over("b.csv", strings.Replace(table(200, nil), "Question 0.,Answer 0.,Passage 0.,Output 0.\n", "", 1), sampled)
	sub.Against = first.Name
	r.wantRowsKept(first, r.finish(sub, 0))
}
