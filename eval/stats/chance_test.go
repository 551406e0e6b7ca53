package stats

import (
	"math/rand/v2"
	"testing"
)

func TestNearChance(t *testing.T) {
	for name, test := range map[string]struct {
		table Confusion
		want  bool
	}{
		"no labels":                         {nil, false},
		"too few labels":                    {Confusion{{4, 4}, {4, 4}}, false},
		"people nearly all say the same":    {Confusion{{0, 2}, {0, 98}}, false},
		"passes nearly everything":          {Confusion{{2, 15}, {1, 22}}, true},
		"passes everything, as most should": {Confusion{{0, 10}, {0, 90}}, true},
		"says the opposite":                 {Confusion{{0, 20}, {20, 0}}, true},
		"mostly right":                      {Confusion{{16, 4}, {4, 16}}, false},
		"always one step too high":          {Confusion{{0, 10, 0, 0}, {0, 0, 10, 0}, {0, 0, 0, 10}, {0, 0, 0, 0}}, false},
		"names, with the ends mixed up":     {Confusion{{5, 0, 5}, {0, 20, 0}, {5, 0, 5}}, false},
	} {
		if got := test.table.NearChance(); got != test.want {
			t.Errorf("%s: %t", name, got)
		}
	}
}

func TestNearChanceTellsAGuesserFromAGoodRater(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, categories := range []int{2, 5} {
		flagged := func(skill float64) (times int) {
			for range 200 {
				table := NewConfusion(categories)
				for range 60 {
					truth, given := random.IntN(categories), random.IntN(categories)
					if random.Float64() < skill {
						given = truth
					}
					table[truth][given]++
				}
				if table.NearChance() {
					times++
				}
			}
			return times
		}
		if guesser, good := flagged(0), flagged(0.7); guesser < 175 || good > 2 {
			t.Errorf("with %d categories, of 200 raters %d guessers and %d good ones were near chance", categories, guesser, good)
		}
	}
}
