package table

import (
	"context"
	"slices"

	"assay/eval/grid"
	"assay/eval/report"
	"assay/eval/text"
)

// NoFailedTurn has the share of conversations in which every turn passed.
func NoFailedTurn(ctx context.Context, s *report.Summary) Table {
	t := Table{Title: text.T(ctx, "Conversations with no failed turn")}
	if s.Conversations == nil || s.Conversations.NoFailedTurn == nil {
		return t
	}
	for _, m := range byMetric(s) {
		figures, has := s.Conversations.NoFailedTurn[m.variant][m.metric.Name]
		if !has {
			continue
		}
		t.add(m.line(ctx, ""), append(estimate(ctx, text.T(ctx, "No failed turn"), KindPercent, figures.Estimate, 0, 1),
			Count(text.T(ctx, "Passed"), figures.Passed), Count(text.T(ctx, "Failed@@rows"), figures.Failed),
			Count(text.T(ctx, "Left out@@not counted"), figures.Unscored))...)
	}
	return t
}

// ByTurn has each metric's mean on the first turns of the conversations, on the second, and so on.
func ByTurn(ctx context.Context, s *report.Summary) Table {
	t := Table{Title: text.T(ctx, "By turn")}
	if s.Conversations == nil || !HasScores(s) {
		return t
	}
	subjects := make([]Subject, len(s.Conversations.ByTurn))
	for i, turn := range s.Conversations.ByTurn {
		size := linked(text.T(ctx, "Rows"), turn.Rows, grid.Filter{Turn: turn.Turn})
		subjects[i] = Subject{Name: text.T(ctx, "Turn %d", turn.Turn), Size: &size}
	}
	for variants := range slices.Chunk(byMetric(s), len(s.Variants)) {
		for i, turn := range s.Conversations.ByTurn {
			for _, m := range variants {
				line := m.line(ctx, "")
				line.Subject, line.Cells = subjects[i], slices.Insert(line.Cells, 0, Count(text.T(ctx, "Turn"), turn.Turn).only(Files))
				m.rows.Turn = turn.Turn
				t.add(line, scoreCells(ctx, turn.Variants[m.variant][m.metric.Name], m.metric, m.rows)...)
			}
		}
	}
	return t
}
