package plan

import (
	"assay/eval"
	"assay/eval/app"
	"assay/eval/score"
)

// ConversationCalls returns what a task's conversations add to its Calls: a turn with a history is searched for twice,
// and a judge of whole conversations is spared every turn but the last, so judges is never above 0.
func ConversationCalls(frozen *eval.Frozen, conversations eval.Conversations) (embeddings, judges int) {
	skipped, followUps := frozen.Rows-conversations.Count(frozen.Rows), 0
	for position := range conversations.Cells() {
		if conversations.Turn(position).Number > 1 {
			followUps++
		}
	}
	for _, variant := range frozen.Variants {
		if app.EmbedsFollowUpsTwice(variant.App) {
			embeddings += followUps
		}
		for _, spec := range frozen.Scorers {
			if score.JudgesWhole(spec, frozen.Header()) {
				judges -= skipped
			}
		}
	}
	return embeddings * frozen.RepeatCount(), judges * frozen.RepeatCount()
}
