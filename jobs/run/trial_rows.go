package run

import (
	"context"
	"slices"

	"assay/eval"
	"assay/store"
)

// trialPositions spreads count rows over a task's. A turn that is played brings its whole conversation, and so may take
// the place of several. Only MaxTrialRows cuts a conversation short.
func trialPositions(ctx context.Context, rows *store.TaskRows, total, count int) (positions []int, _ error) {
	conversations, err := rows.Conversations(ctx)
	if err != nil {
		return nil, err
	}
	for len(positions) < count {
		position := len(positions) * total / count
		for slices.Contains(positions, position) {
			position = (position + 1) % total
		}
		positions = append(positions, conversations.PlayedWith(position)...)
	}
	return positions[:min(len(positions), MaxTrialRows)], nil
}

// trialWork groups a trial's lines as worker.work takes them, and gives each line's index by its position.
func trialWork(lines []TrialLine) (groups [][]eval.Line, indexOf map[int]int) {
	indexOf = map[int]int{}
	for i, line := range lines {
		if indexOf[line.Row.Position] = i; line.Row.Turn.Script == 0 {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], line.Line)
	}
	return groups, indexOf
}
