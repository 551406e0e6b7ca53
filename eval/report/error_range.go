package report

import "assay/eval/stats"

// ErrorRange is the lowest and the highest that a mean could be, had the rows with errors been scored.
// An interval allows for chance alone, and errors often fall on the hardest rows.
type ErrorRange struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// unscored adds up the lowest and the highest values that the rows with errors could have had.
type unscored struct {
	rows            int
	lowest, highest float64
}

func (u *unscored) add(rows int, lowest, highest float64) {
	u.rows += rows
	u.lowest += float64(rows) * lowest
	u.highest += float64(rows) * highest
}

// rangeBeyond returns the range of the mean over the scored and the unscored rows together.
// It is nil if the estimate's interval already holds that range, or if nothing was scored.
func (u unscored) rangeBeyond(e Estimate, scored stats.Sample) *ErrorRange {
	if e.Mean == nil {
		return nil
	}
	rows := float64(scored.N + u.rows)
	r := ErrorRange{Low: (scored.Sum + u.lowest) / rows, High: (scored.Sum + u.highest) / rows}
	if r.Low >= *e.Low-noise && r.High <= *e.High+noise {
		return nil
	}
	return &r
}
