package stats

import (
	"math"
	"sort"
)

// Power is about the chance of finding a real difference with as many values as Needed asks for.
const Power = 0.8

// Needed returns how many differences like those of a non-empty sample, in clusters like its own, it takes for PValue
// to fall below alpha if their true mean is lead. They lie within span of 0, and are multiples of step unless that is 0.
func (s Sample) Needed(lead, span, step, alpha float64) float64 {
	// Scores that move in steps can only differ on average if some of them jump, which the sample may not show yet.
	variance := s.Variance() + lead*max(0, step-lead)
	critical, likely := normal(alpha), normal(2*(1-Power))
	units := sort.Search(math.MaxInt32, func(i int) bool {
		n := float64(i)
		padded := n + 2*padding
		centre := lead * n / padded
		spread := n*(variance+square(lead-centre)) + 2*padding*(square(span)+square(centre))
		return centre-likely*math.Sqrt(n*variance)/padded >= critical*math.Sqrt(spread/(padded-1)/padded)
	})
	return float64(units) * float64(s.N) / s.Units()
}
