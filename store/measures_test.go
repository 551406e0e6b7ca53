package store_test

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/store/storetest"
)

// The second handle stands for another process, whose commits the first is not told of.
func TestMeasuresFollowEverySave(t *testing.T) {
	const rows, variants = 1000, 2
	ctx, db := t.Context(), storetest.Open(t)
	other := must(store.Open(ctx, db.Dir()))
	defer other.Close()
	frozen := &eval.Frozen{
		Rows: rows, Variants: make([]eval.Variant, variants), Metrics: []eval.Metric{{Name: "m", Scorer: "m", Max: 1}},
	}
	id := must(db.In(1).StartTask(ctx, store.Submission{Spec: eval.Spec{Name: "task"}}, frozen))
	writers := []*store.Results{must(db.In(1).TaskResults(ctx, id)), must(other.In(1).TaskResults(ctx, id))}

	random := rand.New(rand.NewPCG(1, 2))
	want := eval.Measures{make([]eval.Measure, rows), make([]eval.Measure, rows)}
	for step := range 200 {
		// Few positions, on every page, so that results are replaced and removed as well as added.
		change := store.Change{Position: random.IntN(10) * 111, Variant: random.IntN(variants)}
		if random.IntN(4) > 0 {
			verdict := eval.Verdict{Scores: []eval.Score{{Metric: "m", Value: random.Float64()}}}
			change.Result = eval.Result{Output: &eval.Output{Text: "yes"}, Verdicts: map[string]eval.Verdict{"m": verdict}}
		}
		if err := writers[random.IntN(10)/9].Save(change); err != nil {
			t.Fatal(err)
		}
		want[change.Variant][change.Position] = change.Result.Measure(frozen, change.Variant)
		if random.IntN(2) == 0 && !reflect.DeepEqual(must(writers[0].Measures(ctx)), want) {
			t.Fatalf("step %d: the measures are not those saved", step)
		}
	}
}
