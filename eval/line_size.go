package eval

import (
	"context"
	"slices"

	"assay/eval/text"
)

// Size returns about how many bytes of text the output holds.
func (o *Output) Size() int {
	if o == nil {
		return 0
	}
	size := len(o.Text) + len(o.Reasoning) + len(o.Error.String()) + totalLength(o.Passages)
	for _, source := range o.Sources {
		size += len(source.Document) + len(source.Heading)
	}
	for _, call := range o.ToolCalls {
		size += len(call.Arguments)
	}
	return size
}

// Size returns about how many bytes of text the line's row and outputs hold.
func (l Line) Size() int {
	size := totalLength(l.Row.Cells)
	for _, result := range l.Results {
		size += result.Output.Size()
	}
	return size
}

func totalLength(texts []string) (length int) {
	for _, text := range texts {
		length += len(text)
	}
	return length
}

// Shorten cuts, in place, each cell of the row to limit characters.
func (r Row) Shorten(limit int) { shortenEach(r.Cells, limit) }

// Shorten cuts, in place, each text of the line to limit characters. It is for a line that will only be shown,
// so a reason that has to be cut is put into words, in the language of ctx.
func (l Line) Shorten(ctx context.Context, limit int) {
	l.Row.Shorten(limit)
	for _, result := range l.Results {
		if out := result.Output; out != nil {
			out.Text, out.Reasoning = Shorten(out.Text, limit), Shorten(out.Reasoning, limit)
			shortenEach(out.Passages, limit)
			out.History = slices.Clone(out.History) // the turns of a conversation share theirs
			for i, m := range out.History {
				out.History[i].Content = Shorten(m.Content, limit)
			}
			for i, call := range out.ToolCalls {
				out.ToolCalls[i].Arguments = Shorten(call.Arguments, limit)
			}
		}
		for _, verdict := range result.Verdicts {
			for i, score := range verdict.Scores {
				if words := score.Reason.In(ctx); len(words) > limit {
					verdict.Scores[i].Reason = text.Verbatim(Shorten(words, limit))
				}
			}
		}
	}
}

func shortenEach(texts []string, limit int) {
	for i, text := range texts {
		if len(text) > limit {
			texts[i] = Shorten(text, limit)
		}
	}
}
