package run

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/plan"
)

// followTurns narrows a takeover to what holds in conversations. A played turn keeps its partner only if the turn
// before it is asked as the one before its partner was, so that both see the same history.
func (t *takeover) followTurns(ctx context.Context) (err error) {
	if t.frozen.Roles.Conversation == "" && t.earlier.Task().Frozen.Roles.Conversation == "" {
		return nil
	}
	if t.conversations, err = t.rows.Conversations(ctx); err != nil {
		return err
	}
	then, err := t.earlier.Conversations(ctx)
	if err != nil {
		return err
	}
	t.askedAlike, err = t.rows.SameCells(ctx, t.earlier.TaskRows, t.pairing, t.applicationColumns())
	if err != nil {
		return err
	}
	partners := t.pairing.Earlier
	for position, partner := range partners {
		if partner == eval.NoPartner {
			continue
		}
		before := t.conversations.Previous(position)
		if before != eval.NoPartner && (partners[before] != then.Previous(partner) || !t.askedAlike[before]) {
			partners[position] = eval.NoPartner
		}
		// A judge of whole conversations skips a turn, or not, by whether another follows.
		t.sameCells[position] = t.sameCells[position] && t.conversations.Turn(position).HasNext == then.Turn(partner).HasNext
	}
	return nil
}

// applicationColumns returns those of t.Columns that some variant reads.
func (t *takeover) applicationColumns() [][2]int {
	var read []string
	for variant := range t.frozen.Variants {
		read = append(read, plan.VariantReads(t.frozen, variant).All()...)
	}
	return slices.DeleteFunc(slices.Clone(t.Columns), func(pair [2]int) bool { return !slices.Contains(read, t.frozen.Columns[pair[1]]) })
}

// findReplays marks the conversations that must be played from their start although some turns could be taken:
// a service that keeps the history cannot go on from another task's. earlier holds the measures of one repeat.
func (t *takeover) findReplays(earlier eval.Measures) {
	t.replays = map[[2]int]bool{}
	for variant, v := range t.frozen.Variants {
		if t.rescore || !t.conversations.AnyPlayed() || !app.SpecKeepsHistory(v.App, t.frozen.Header()) {
			continue
		}
		for position := range t.frozen.Rows {
			if t.conversations.Turn(position).Played && (!t.measureOf(earlier, position, variant).Is(eval.Answered) || !t.askedAlike[position]) {
				t.replays[[2]int{t.conversations.Of(position), variant}] = true
			}
		}
	}
}

// isReplayed reports whether findReplays marked a row's conversation for a variant.
func (t *takeover) isReplayed(position, variant int) bool {
	return len(t.replays) > 0 && t.replays[[2]int{t.conversations.Of(position), variant}]
}
