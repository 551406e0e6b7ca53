package report

import (
	"strings"
	"testing"

	"assay/eval"
)

func TestALabelBetweenTwoLevelsIsRefused(t *testing.T) {
	for _, c := range []struct {
		metric        eval.Metric
		cell, refusal string
	}{
		{eval.Metric{Max: 1, Step: 1}, "0.5", "only scores are 0, 1"},
		{eval.Metric{Min: 1, Max: 5, Step: 1}, "3.5", "only scores are 1, 2, 3, 4, 5"},
		{eval.Metric{Max: 1, Step: 1}, "NaN", "from 0 to 1"},
		{eval.Metric{Max: 1, Step: 1}, "1.0", ""},
		{eval.Metric{Max: 1, Step: 0.5}, "0.5", ""},
		{eval.Metric{Max: 1, Step: 1.0 / 3}, "0.33", ""},
		{eval.Metric{Max: 1}, "0.5", ""},
		{eval.Metric{Max: 100, Step: 1}, "72.5", ""},
	} {
		_, ok, err := ParseLabel(c.metric, c.cell)
		if ok != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s on %+v: got %v, %v", c.cell, c.metric, ok, err)
		}
	}
}
