package app

import (
	"context"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/knowledge"
)

// history returns the messages that go between the system prompt and the user's. The application's own system prompt
// takes the place of a log's, and a prompt that holds {{history}} has them all as text already.
func (p *prompt) history(row eval.Row) []eval.Message {
	history, _ := row.History()
	switch {
	case p.system.Uses(eval.VarHistory) || p.user.Uses(eval.VarHistory):
		return nil
	case !eval.Blank(p.spec.System):
		return slices.DeleteFunc(slices.Clone(history), func(m eval.Message) bool { return m.Role == eval.RoleSystem })
	}
	return history
}

// retrieve finds a row's passages. Nothing tells a follow-up ("And how much is that?") from a new subject, so a turn
// with a history is searched for both with and without it, and the two rankings take turns.
func (p *prompt) retrieve(ctx context.Context, row eval.Row) ([]knowledge.Passage, error) {
	k := p.spec.Knowledge.TopK
	history, _ := row.History()
	recent := recentWords(history)
	inContext, err := p.retriever.Retrieve(ctx, recent+row.Query(), k)
	if err != nil || recent == "" || k == 1 {
		return inContext, err
	}
	alone, err := p.retriever.Retrieve(ctx, row.Query(), k)
	var passages []knowledge.Passage
	next := [2][]knowledge.Passage{inContext, alone}
	for turn := 0; len(passages) < k && len(next[0])+len(next[1]) > 0; turn = 1 - turn {
		next[turn] = slices.DeleteFunc(slices.Clone(next[turn]), func(found knowledge.Passage) bool {
			return slices.Contains(knowledge.Texts(passages), found.Text)
		})
		if len(next[turn]) > 0 {
			passages = append(passages, next[turn][0])
		}
	}
	return passages, err
}

// recentWords returns what a follow-up may refer to: the starts of the user's last two messages and of the last answer.
func recentWords(history []eval.Message) string {
	const length = 300
	left := map[string]int{eval.RoleUser: 2, eval.RoleAssistant: 1}
	var lines []string
	for _, m := range slices.Backward(history) {
		if left[m.Role] > 0 && !eval.Blank(m.Content) {
			left[m.Role]--
			lines = append(lines, eval.Shorten(m.Content, length)+"\n")
		}
	}
	slices.Reverse(lines)
	return strings.Join(lines, "")
}

// EmbedsFollowUpsTwice reports whether a checked application makes a second call for embeddings on a turn with a history.
func EmbedsFollowUpsTwice(spec eval.App) bool {
	return spec.Knowledge != nil && spec.Knowledge.EmbeddingModel != "" && spec.Knowledge.TopK > 1
}
