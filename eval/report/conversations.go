package report

import (
	"maps"
	"slices"

	"assay/eval"
	"assay/eval/stats"
)

// Conversations is what a report says about a task whose rows are turns.
type Conversations struct {
	// Count is how many conversations the rows form. A row that shares none with another is one of its own.
	Count int `json:"count"`
	// ByTurn has an entry for each turn number that some row has, from the lowest.
	ByTurn []TurnScores `json:"by_turn"`
	// NoFailedTurn has, for each variant in order, its figures by metric name. It covers the metrics that pass or
	// fail, and is nil unless some conversation has several rows.
	NoFailedTurn []map[string]Flawless `json:"no_failed_turn,omitempty"`
}

// TurnScores is each metric over the rows that have one place in their conversations.
type TurnScores struct {
	Turn int `json:"turn"`
	Rows int `json:"rows"`
	// Variants has, for each variant in order, its scores by metric name.
	Variants []map[string]Scores `json:"variants"`
}

// Flawless is the share of conversations in which no turn failed. With repeats, each play of one counts.
type Flawless struct {
	PassRate
	// Unscored counts the conversations that are left out, because a turn has an error or is not done yet.
	Unscored int `json:"unscored"`
}

// summarizeConversations returns nil if every row is the first turn of a conversation of its own.
func summarizeConversations(f *eval.Frozen, c eval.Conversations, measures eval.Measures, n numbers) *Conversations {
	rowsAt := map[int]int{}
	for position := range c.Cells() {
		rowsAt[c.Turn(position).Number]++
	}
	s := &Conversations{Count: c.Count(f.Rows)}
	if s.Count == f.Rows && (len(rowsAt) == 0 || rowsAt[1] == f.Rows) {
		return nil
	}
	groupOf, indexOf := make([]int, f.Rows), map[int]int{}
	for i, turn := range slices.Sorted(maps.Keys(rowsAt)) {
		indexOf[turn], s.ByTurn = i, append(s.ByTurn, TurnScores{Turn: turn, Rows: rowsAt[turn]})
	}
	for position := range groupOf {
		groupOf[position] = indexOf[c.Turn(position).Number]
	}
	for g, variants := range scoresByGroup(f, measures, n.clusters, groupOf, len(s.ByTurn)) {
		s.ByTurn[g].Variants = variants
	}
	if s.Count < f.Rows {
		for variant := range f.Variants {
			s.NoFailedTurn = append(s.NoFailedTurn, flawless(f, c, n, variant))
		}
	}
	return s
}

// turnOutcomes is what the turns of one play of a conversation came to on one metric.
type turnOutcomes struct{ scored, failed, unscored bool }

func flawless(f *eval.Frozen, c eval.Conversations, n numbers, variant int) map[string]Flawless {
	figures := map[string]Flawless{}
	for i, metric := range f.Metrics {
		if !PassesOrFails(metric) {
			continue
		}
		// plays is by repeat, then by the position of a conversation's first row.
		plays := make([][]turnOutcomes, len(n.repeats))
		for r, repeat := range n.repeats {
			plays[r] = make([]turnOutcomes, f.Rows)
			for position := range repeat[variant] {
				m, play := &repeat[variant][position], &plays[r][c.Of(position)]
				if score, ok := m.Score(i); ok {
					play.scored, play.failed = true, play.failed || !Passes(metric, score)
				} else if !m.Skipped(i) {
					play.unscored = true
				}
			}
		}
		var passes stats.Sample
		unscored := 0
		for position, cluster := range n.clusters.Rows(f.Rows) {
			for r := range plays {
				if play := plays[r][position]; play.unscored {
					unscored++
				} else if play.scored {
					passes.AddTo(cluster, float64(count(!play.failed)))
				}
			}
		}
		figures[metric.Name] = Flawless{*newPassRate(passes), unscored}
	}
	return figures
}
