package report

import (
	"testing"

	"assay/eval"
)

func TestOnlyAFreeFineScaleHasRoomForNoise(t *testing.T) {
	for name, test := range map[string]struct {
		judge  eval.Scorer
		metric eval.Metric
		after  float64
		fell   bool
	}{
		"a small move of 100": {eval.Scorer{Scale: []float64{0, 100}}, eval.Metric{Max: 100, Step: 1, Pass: new(70.0)}, 95, false},
		"a large move of 100": {eval.Scorer{Scale: []float64{0, 100}}, eval.Metric{Max: 100, Step: 1, Pass: new(70.0)}, 80, true},
		"one step of 10":      {eval.Scorer{Scale: []float64{0, 10}}, eval.Metric{Max: 10, Step: 1, Pass: new(7.0)}, 9, true},
		"one item of 20":      {eval.Scorer{Checklist: "{{rubric}}"}, eval.Metric{Max: 1, Pass: new(0.8)}, 0.95, true},
	} {
		check := eval.JudgeCheck{Verdicts: map[eval.OutputKey]eval.Verdict{}}
		check.Scorer, check.Frozen = test.judge, &eval.Frozen{Metrics: []eval.Metric{test.metric}}
		for i, fault := range []eval.Fault{eval.FaultCut, ""} {
			key := eval.OutputKey{Position: i}
			check.Copies = append(check.Copies, eval.PlantedCopy{Key: key, Fault: fault, Before: test.metric.Max})
			check.Verdicts[key] = eval.Verdict{Scores: []eval.Score{{Value: test.after}}}
		}
		got, misses := NewJudgeCheck(check)
		if want := (JudgeCheck{Planted: 1, Caught: count(test.fell), Controls: 1, Kept: count(!test.fell)}); got != want || len(misses) != 1 {
			t.Errorf("%s: %+v, with %d misses", name, got, len(misses))
		}
	}
}
