package report

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// alike is n independent outputs with the same three verdicts.
type alike struct{ n, people, before, after int }

func judgedOutputs(groups ...alike) (outputs []JudgedOutput) {
	for _, g := range groups {
		for range g.n {
			outputs = append(outputs, JudgedOutput{Cluster: len(outputs), People: g.people, Before: g.before, After: g.after})
		}
	}
	return outputs
}

func TestJudgesAreComparedByTheirAgreementWithPeople(t *testing.T) {
	t.Parallel()
	const failed = NoCategory
	for name, c := range map[string]struct {
		groups []alike
		want   Standing
		agreed int
		says   string
	}{
		"more lenient":      {[]alike{{20, 1, 1, 1}, {20, 0, 0, 1}}, Worse, 20, "from 100% to 50%"},
		"stricter, rightly": {[]alike{{20, 1, 1, 1}, {20, 0, 1, 0}}, Better, 40, "clearly more"},
		"a small gain":      {[]alike{{20, 1, 1, 1}, {18, 0, 0, 0}, {2, 0, 1, 0}}, Unclear, 40, "Neither"},
		"passes everything": {[]alike{{140, 1, 1, 1}, {50, 1, 0, 1}, {10, 0, 0, 1}}, Unclear, 190, "commonest score"},
		"new errors":        {[]alike{{20, 1, 1, 1}, {20, 0, 0, failed}}, Unclear, 20, "Errors count as misses"},
		"old errors":        {[]alike{{20, 1, 1, 1}, {20, 0, failed, 0}}, Unclear, 40, "Errors count as misses"},
		"only errors":       {[]alike{{20, 0, 1, failed}}, Unclear, 0, "from 0% to 0%"},
		"no labels":         {nil, NotCompared, 0, ""},
	} {
		got := CompareJudges(judgedOutputs(c.groups...), 2)
		if got.Standing != c.want || got.After.Agreed != c.agreed || !strings.Contains(got.Verdict.String(), c.says) {
			t.Errorf("%s: %q with %d agreed: %s", name, got.Standing, got.After.Agreed, got.Verdict.String())
		}
	}
}

func TestTheIntervalBetweenJudgesCoversTheTruth(t *testing.T) {
	t.Parallel()
	const trials = 1000
	random, worst := rand.New(rand.NewPCG(18, 3)), 1.0
	// Each pair is the chance that only the second judge agrees with people, and that only the first does.
	for _, chance := range [][2]float64{{0.02, 0.02}, {0.2, 0.2}, {0.1, 0}, {0.3, 0.05}, {0.05, 0.6}} {
		for _, size := range [][2]int{{10, 1}, {25, 1}, {100, 1}, {25, 4}} {
			questions, mostCopies, covered := size[0], size[1], 0
			for range trials {
				var outputs []JudgedOutput
				for question := range questions {
					o := JudgedOutput{Cluster: question}
					if draw := random.Float64(); draw < chance[0] {
						o.Before = 1
					} else if draw < chance[0]+chance[1] {
						o.After = 1
					}
					for range 1 + random.IntN(mostCopies) {
						outputs = append(outputs, o)
					}
				}
				d, truth := agreementLead(outputs, false, false), chance[0]-chance[1]
				if *d.Low <= truth && truth <= *d.High {
					covered++
				}
			}
			coverage := float64(covered) / trials
			if worst = min(worst, coverage); coverage < 0.93 {
				t.Errorf("chances %v on %v questions and copies: the interval covered %.3f", chance, size, coverage)
			}
		}
	}
	t.Logf("the worst coverage is %.3f", worst)
}
