package llm

import "github.com/sashabaranov/go-openai"

// guess is what one call has left out to satisfy a server that rejects it without saying why. The fault may be
// the row's, so the other calls follow only once the plainer request has been answered.
type guess struct {
	noStreamUsage, cannotStream, noSchema, noJSON bool
}

func (g guess) apply(q *quirks) {
	q.noStreamUsage, q.cannotStream = q.noStreamUsage || g.noStreamUsage, q.cannotStream || g.cannotStream
	q.noSchema, q.noJSON = q.noSchema || g.noSchema, q.noJSON || g.noJSON
}

// next leaves out one more thing that Assay added to a rejected request, and that the server had never taken when
// q shaped it. The failure then calls for another attempt.
func (g *guess) next(f *failure, q *quirks, sent Request) {
	format, asked := sent.Params[keyFormat].(openai.ChatCompletionResponseFormat)
	doubtStream := sent.Stream && !q.streamTaken && !q.mustStream
	switch {
	case !f.rejected():
		return
	case asked && !q.formatTaken:
		g.noSchema, g.noJSON = true, format.JSONSchema == nil
	case doubtStream && !q.noStreamUsage:
		g.noStreamUsage = true
	case doubtStream:
		g.cannotStream = true
	default:
		return
	}
	f.kind = adjusted
}

// confirm takes note of a request that was answered.
func (l *learnt) confirm(g guess, sent Request) {
	formatted := sent.Params[keyFormat] != nil
	if q := l.current(); g == (guess{}) && (q.formatTaken || !formatted) && (q.streamTaken || !sent.Stream) {
		return
	}
	l.change(func(q *quirks) bool {
		g.apply(q)
		q.formatTaken, q.streamTaken = q.formatTaken || formatted, q.streamTaken || sent.Stream
		return true
	})
}
