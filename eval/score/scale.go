package score

import (
	"math"
	"slices"
	"strconv"

	"assay/eval"
	"assay/eval/text"
)

// checkScale checks the scale, step and pass mark of a judge or a Python scorer. The scale defaults to [0, 1].
func checkScale(spec *eval.Scorer) ([]eval.Metric, error) {
	if len(spec.Scale) == 0 {
		spec.Scale = []float64{0, 1}
	}
	if len(spec.Scale) != 2 || !finite(spec.Scale[1]-spec.Scale[0]) || spec.Scale[0] >= spec.Scale[1] {
		return nil, eval.Invalid("scale", "A scale is two numbers, the lowest score and then the highest, such as [1, 5].")
	}
	var problems eval.Problems
	metric := scaledMetric(*spec)
	switch {
	case !finite(spec.Step) || spec.Step < 0:
		problems.Add("step", "The step must be a number above 0, such as 0.5.")
	case spec.Step > metric.Max-metric.Min+eval.ScoreNoise || !metric.OnScale(metric.Max):
		problems.Add("step", "Steps of %s do not lead from %s to %s. Change the step or the scale.",
			decimal(metric.Step), decimal(metric.Min), decimal(metric.Max))
	}
	problems.Nest("", checkPass(metric))
	return []eval.Metric{metric}, problems.Err()
}

func checkPass(metric eval.Metric) error {
	if metric.Pass != nil && !metric.InRange(*metric.Pass) {
		return eval.Invalid("pass", "The pass mark must be on the scale, from %s to %s.", decimal(metric.Min), decimal(metric.Max))
	}
	return nil
}

func scaledMetric(spec eval.Scorer) eval.Metric {
	return eval.Metric{
		Name: spec.Name, Scorer: spec.Name,
		Min: slices.Min(spec.Scale), Max: slices.Max(spec.Scale), Step: spec.Step, Pass: spec.Pass,
	}
}

// scaleText describes the metric's scores, to models and people alike.
func scaleText(m eval.Metric) text.Message {
	low, high := decimal(m.Min), decimal(m.Max)
	switch {
	case m.Step == m.Max-m.Min:
		return text.New("either %s or %s", low, high)
	case m.Step == 0:
		return text.New("a number from %s to %s", low, high)
	case m.Step == 1 && m.Min == math.Trunc(m.Min):
		return text.New("a whole number from %s to %s", low, high)
	}
	return text.New("a number from %s to %s in steps of %s", low, high, decimal(m.Step))
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// decimal writes a number for people, without the noise in its last digits.
func decimal(x float64) string { return strconv.FormatFloat(x, 'g', 12, 64) }
