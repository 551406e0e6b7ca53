package run

import (
	"context"
	"fmt"

	"assay/eval"
	"assay/eval/app"
	"assay/store"
)

// checkConversations refuses, before any call, conversations that are too long or that a variant cannot be given.
func checkConversations(ctx context.Context, rows *store.TaskRows, frozen *eval.Frozen) error {
	conversations, err := rows.Conversations(ctx)
	if err != nil {
		return err
	}
	recorded, bytes := false, map[int]int{}
	for position, cells := range conversations.Cells() {
		recorded = recorded || cells.Messages > 0
		turn, first := conversations.Turn(position), conversations.Of(position)
		if !turn.Played {
			continue
		}
		// A file is held to the same limits when it is read, but its set may have been edited since.
		if bytes[first] += cells.Bytes; turn.Number > eval.MaxTurns || bytes[first] > eval.MaxRowBytes {
			at, err := rows.Rows(ctx, []int{position})
			if err != nil {
				return err
			}
			return eval.Invalid("sets", "A conversation can have at most %d turns and %d MB. Row %d of “%s” takes one past that.",
				eval.MaxTurns, eval.MaxRowBytes>>20, at[0].Number, at[0].Set)
		}
	}
	for i, variant := range frozen.Variants {
		if problem := app.CheckConversations(variant.App, frozen.Header(), conversations.AnyPlayed(), recorded); !problem.IsZero() {
			return eval.Problems{{Field: appField(i), Message: problem}}
		}
	}
	return nil
}

func appField(variant int) string {
	if variant == 0 {
		return "app"
	}
	return fmt.Sprintf("compare.variants[%d].app", variant-1)
}
