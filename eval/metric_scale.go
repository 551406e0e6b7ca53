package eval

import "math"

// ScoreNoise is the distance within which two scores are equal. It absorbs rounding, as in 0.1 + 0.2.
const ScoreNoise = 1e-9

// InRange reports whether value lies from the metric's lowest score to its highest. NaN does not.
// A pass mark and a label need no more than this: a label may be the mean of several people's scores.
func (m Metric) InRange(value float64) bool { return value >= m.Min && value <= m.Max }

// OnScale reports whether value is a score that the metric can take: in its range, and on one of its steps.
func (m Metric) OnScale(value float64) bool {
	return m.InRange(value) && (m.Step == 0 || math.Abs(math.Remainder(value-m.Min, m.Step)) < ScoreNoise)
}
