package store

import (
	"context"
	"math/rand/v2"
	"slices"

	"assay/eval"
)

// KeepSample draws the sample of a task that is about to start so that it has as many of an earlier task's rows as a
// fair draw allows, and all of them if it is larger. The columns are diff.Columns of the two.
func (w Workspace) KeepSample(ctx context.Context, frozen *eval.Frozen, earlier *Results, columns eval.PairedColumns) error {
	if frozen.Roles.Conversation != "" {
		return nil // SampleConversations keeps them by itself
	}
	plain, now, then := w.RowsOf(frozen), w.RowsOf(unsampled(frozen)), w.RowsOf(unsampled(earlier.frozen))
	pairing, err := now.PairWith(ctx, then, columns)
	if err == nil {
		err = plain.open(ctx)
	}
	if err != nil {
		return err
	}
	inPlain, inEarlier := idSet(plain.sample), idSet(earlier.sample)
	// The plain draw settles how many rows come from those that the sets have gained. Of the others, any is as good as
	// another, so the earlier task's take the places of those that it did not have.
	var wanted, known, gained []int
	chosen := make([]bool, len(pairing.Earlier))
	for index, partner := range pairing.Earlier {
		chosen[index] = inPlain[now.id(index)]
		switch had := partner != eval.NoPartner && inEarlier[then.id(partner)]; {
		case had && !chosen[index]:
			wanted = append(wanted, index)
		case had || !chosen[index]:
		case partner != eval.NoPartner:
			known = append(known, index)
		default:
			gained = append(gained, index)
		}
	}
	random := rand.New(rand.NewPCG(uint64(frozen.Seed), uint64(frozen.Rows)))
	for _, list := range [][]int{wanted, known, gained} {
		random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	}
	if frozen.Rows > earlier.frozen.Rows {
		known = append(known, gained...)
	}
	for i := range min(len(wanted), len(known)) {
		chosen[wanted[i]], chosen[known[i]] = true, false
	}
	var ids []int64
	for index := range chosen {
		if chosen[index] {
			ids = append(ids, now.id(index))
		}
	}
	if !slices.Equal(ids, plain.sample) {
		frozen.DrawnRows, frozen.Draw = ids, eval.Fingerprint(ids)
	}
	return nil
}

func unsampled(frozen *eval.Frozen) *eval.Frozen {
	whole := *frozen
	whole.Rows = whole.SetRows()
	return &whole
}

func idSet(ids []int64) map[int64]bool {
	set := make(map[int64]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}
