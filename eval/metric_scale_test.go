package eval

import (
	"math"
	"testing"
)

func TestAScoreMustBeInRangeAndOnAStep(t *testing.T) {
	tenths, thirds, smooth := Metric{Max: 1, Step: 0.1}, Metric{Min: 1, Max: 2, Step: 1.0 / 3}, Metric{Max: 1}
	for _, c := range []struct {
		metric           Metric
		value            float64
		inRange, onScale bool
	}{
		{tenths, 0.30000000000000004, true, true}, {tenths, 1, true, true}, {tenths, 0.35, true, false},
		{tenths, 1.1, false, false}, {thirds, 1.666666667, true, true}, {thirds, 1.67, true, false},
		{smooth, 0.123, true, true}, {smooth, -0.1, false, false}, {smooth, math.NaN(), false, false},
	} {
		if c.metric.InRange(c.value) != c.inRange || c.metric.OnScale(c.value) != c.onScale {
			t.Errorf("%+v", c)
		}
	}
}
