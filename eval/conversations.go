package eval

import (
	"cmp"
	"slices"
)

// TurnCells is what places one row in a conversation.
type TurnCells struct {
	// Name digests the row's value under the conversation role, and is 0 if that is blank. Input digests its own input.
	Name, Input uint64
	// Set tells the task's sets apart: two files that both number their conversations from 1 do not share any.
	Set int64
	// HasHistory says that the history cell is not blank, though it may be an empty list. Of the messages in it,
	// Messages counts all, and Asked the user's.
	HasHistory      bool
	Messages, Asked int
	// Bytes is the length of the query and the history.
	Bytes int
}

// Conversations says which of a task's rows are turns of one conversation. In the zero value, every row stands alone.
type Conversations struct {
	// Clusters has a cluster for each conversation.
	Clusters
	cells []TurnCells
	turns []Turn
	// previous holds, by position, the position of the turn that is played just before, or NoPartner.
	previous []int32
	played   bool
}

// NewConversations takes the cells of a task's rows by position. A conversation is played unless a turn after its
// first brings a history of its own.
func NewConversations(cells []TurnCells) Conversations {
	keys := make([][2]uint64, len(cells))
	for position, c := range cells {
		if keys[position] = [2]uint64{c.Name, uint64(c.Set)}; c.Name == 0 {
			keys[position][1] = uint64(position)
		}
	}
	c := Conversations{Clusters: NewClusters(keys), cells: cells, turns: make([]Turn, len(cells)), previous: make([]int32, len(cells))}
	for position := range cells {
		if c.Of(position) == position {
			c.number(c.Positions(position))
		}
	}
	return c
}

func (c *Conversations) number(positions []int) {
	played := len(positions) > 1 && !slices.ContainsFunc(positions[1:], func(p int) bool { return c.cells[p].HasHistory })
	c.played = c.played || played
	for i, position := range positions {
		turn := Turn{Number: c.cells[position].Asked + 1, Played: played}
		c.previous[position] = NoPartner
		if played && i > 0 {
			before := positions[i-1]
			turn.Number, turn.Script = c.turns[before].Number+1, c.turns[before].Input(c.cells[before].Input)
			c.previous[position] = int32(before)
		}
		c.turns[position] = turn
	}
	// Recorded turns may be in any order.
	last := slices.MaxFunc(positions, func(a, b int) int { return cmp.Or(c.turns[a].Number-c.turns[b].Number, a-b) })
	for _, position := range positions {
		c.turns[position].HasNext = position != last
	}
}

// Turn returns the place of the row at a position.
func (c Conversations) Turn(position int) Turn {
	if c.turns == nil {
		return Turn{}
	}
	return c.turns[position]
}

// AnyPlayed reports whether some conversation is played.
func (c Conversations) AnyPlayed() bool { return c.played }

// Previous returns the position of the turn that is played just before a row, or NoPartner.
func (c Conversations) Previous(position int) int {
	if c.previous == nil {
		return NoPartner
	}
	return int(c.previous[position])
}

// Positions lists, in order, the rows of the conversation that a row is in.
func (c Conversations) Positions(position int) []int {
	positions := []int{c.Of(position)}
	for last := positions[0]; c.next != nil && c.next[last] != 0; {
		last = int(c.next[last])
		positions = append(positions, last)
	}
	return positions
}

// PlayedWith is Positions for a turn that is played. Any other row is worked on alone.
func (c Conversations) PlayedWith(position int) []int {
	if !c.Turn(position).Played {
		return []int{position}
	}
	return c.Positions(position)
}

// Cells returns what the conversations were made from, by position. It is nil in the zero value.
func (c Conversations) Cells() []TurnCells { return c.cells }

// Join returns the clusters of rows that have these digests, by position: the turns of a conversation are one
// cluster, together with those of any conversation that is equal to it turn by turn.
func (c Conversations) Join(digests []uint64) Clusters {
	if c.joined == 0 {
		return NewClusters(digests)
	}
	whole := make([]uint64, len(digests))
	for position, digest := range digests {
		whole[c.Of(position)] = combine(whole[c.Of(position)], digest)
	}
	for position := range whole {
		whole[position] = whole[c.Of(position)]
	}
	return NewClusters(whole)
}

// Draw returns the positions, in order, of whole conversations that have at least so many rows in all. A conversation's
// luck depends only on the seed and its name, so a larger sample holds a smaller one, and edits change a sample little.
func (c Conversations) Draw(rows int, seed int64) []int {
	type lot struct {
		luck  uint64
		first int
	}
	var lots []lot
	seen := map[uint64]uint64{}
	for position, cells := range c.cells {
		if name := cmp.Or(cells.Name, cells.Input); c.Of(position) == position {
			lots = append(lots, lot{combine(combine(uint64(seed), name), seen[name]), position})
			seen[name]++
		}
	}
	slices.SortFunc(lots, func(a, b lot) int { return cmp.Compare(a.luck, b.luck) })
	var drawn []int
	for i := 0; i < len(lots) && len(drawn) < rows; i++ {
		drawn = append(drawn, c.Positions(lots[i].first)...)
	}
	slices.Sort(drawn)
	return drawn
}
