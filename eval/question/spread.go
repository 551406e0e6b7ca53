package question

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"assay/eval"
)

// mix is the kinds of every ten questions, in an order that gives a few questions some of each.
var mix = []eval.QuestionKind{
	eval.QuestionFact, eval.QuestionHurried, eval.QuestionUnanswerable, eval.QuestionTwoPassages, eval.QuestionFact,
	eval.QuestionFact, eval.QuestionHurried, eval.QuestionFact, eval.QuestionTwoPassages, eval.QuestionFact,
}

// Missing lists the kinds that are still to be tried for count questions. A kind that keeps failing its checks
// gives way to plain facts.
func Missing(count int, written []eval.WrittenQuestion) (kinds []eval.QuestionKind) {
	wanted, have, failed := map[eval.QuestionKind]int{}, map[eval.QuestionKind]int{}, map[eval.QuestionKind]int{}
	for i := range count {
		wanted[mix[i%len(mix)]]++
	}
	left := count
	for _, q := range written {
		if q.State == eval.QuestionRejected {
			failed[q.Kind]++
		} else {
			have[q.Kind]++
			left--
		}
	}
	for i := range count {
		kind := mix[i%len(mix)]
		if failed[kind] > wanted[kind] && have[kind] <= 0 {
			kind = eval.QuestionFact
		}
		if have[kind]--; have[kind] < 0 {
			kinds = append(kinds, kind)
		}
	}
	return kinds[:max(min(len(kinds), left, eval.MostTries(count)-len(written)), 0)]
}

// Extent is a passage's document, and the bytes of its text.
type Extent struct {
	Document string
	Size     int
}

// shortestPassage is the bytes below which a passage is more likely a title or a caption than a fact.
const shortestPassage = 60

// Spread returns the positions of the passages in the order in which to ask about them: one from each document,
// then a second from each, and so on. The same seed gives the same order.
func Spread(passages []Extent, seed int64) []int {
	order := rand.New(rand.NewPCG(uint64(seed), 0)).Perm(len(passages)) //nolint:gosec // it need only be repeatable
	if long := slices.DeleteFunc(slices.Clone(order), func(i int) bool { return passages[i].Size < shortestPassage }); len(long) > 0 {
		order = long
	}
	turn, taken := make([]int, len(passages)), map[string]int{}
	for _, i := range order {
		turn[i] = taken[passages[i].Document]
		taken[passages[i].Document]++
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(turn[a], turn[b]) })
	return order
}
