package run

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/text"
)

const (
	// maxRestarts is how often a conversation begins again, in one run, before a turn's failure becomes its error.
	maxRestarts = 5
	// turnsScoredAtOnce bounds the judges' prompts, each with its history, that one conversation holds in memory.
	turnsScoredAtOnce = 8
)

// work does what is left on a row that stands alone, or on all the turns of a conversation. It updates their Results.
// Its error is one that must stop the run.
func (w *worker) work(ctx context.Context, lines []eval.Line) error {
	if !lines[0].Row.Turn.Played {
		return w.line(ctx, lines[0])
	}
	c := &conversationWork{worker: w, players: make([]player, len(w.Apps))}
	for _, line := range lines {
		turn, err := w.newRowWork(ctx, line)
		if err != nil {
			return err
		}
		c.turns = append(c.turns, turn)
		for variant, o := range turn.outputs {
			c.players[variant].outputs = append(c.players[variant].outputs, o)
		}
	}
	if err := c.discardStale(ctx); err != nil {
		return err
	}
	return errors.Join(c.advance(ctx), w.held.release(ctx))
}

// conversationWork is a conversation that is being played to every variant.
type conversationWork struct {
	*worker
	turns   []*rowWork
	players []player
	// played counts the turns that every variant has answered, and scored those that have gone to the scorers.
	played, scored int
}

// discardStale takes away what an earlier run left that this one cannot build on.
func (c *conversationWork) discardStale(ctx context.Context) error {
	for variant := range c.players {
		p := &c.players[variant]
		p.keepsHistory = app.KeepsHistory(c.Apps[variant])
		from, err := p.resumeAt(ctx)
		if err != nil {
			c.stop(err)
			return err
		}
		if variant == 0 {
			// First, so that no crash can leave a comparison with an output that is gone.
			if err := c.reopenComparisons(from); err != nil {
				return err
			}
		}
		if err := p.discard(from); err != nil {
			return err
		}
	}
	return nil
}

// reopenComparisons takes away the pairwise verdicts from a turn on.
func (c *conversationWork) reopenComparisons(from int) error {
	for _, turn := range c.turns[from:] {
		for _, o := range turn.outputs[1:] {
			if _, compared := o.change.Result.Verdicts[eval.NamePairwise]; compared {
				o.reopen()
				delete(o.change.Result.Verdicts, eval.NamePairwise)
				if err := o.flush(); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// advance plays on until the conversation ends, or a reply must wait for others to show how it is to be read.
// A turn is scored while the next is asked, unless the conversation may yet have to begin again.
func (c *conversationWork) advance(ctx context.Context) error {
	mayRestart := slices.ContainsFunc(c.players, func(p player) bool { return p.keepsHistory })
	var scoring errgroup.Group
	scoring.SetLimit(turnsScoredAtOnce)
	var err error
	for c.played < len(c.turns) {
		err = inParallel(len(c.players), func(i int) error { return c.players[i].playThrough(ctx, c.played) })
		if err != nil || c.asking() != nil {
			break
		}
		c.played++
		for ; c.scored < c.played && (!mayRestart || c.played == len(c.turns)); c.scored++ {
			turn := c.turns[c.scored]
			scoring.Go(func() error { return turn.advance(ctx) })
		}
	}
	if err = errors.Join(err, scoring.Wait()); err == nil && c.played < len(c.turns) {
		c.held.add(c)
	}
	return err
}

// asking returns the outputs that keep the conversation from going on to its next turn.
func (c *conversationWork) asking() (outputs []*outputWork) {
	for _, p := range c.players {
		if p.next <= c.played {
			outputs = append(outputs, p.outputs[p.next])
		}
	}
	return outputs
}

// player takes one variant through a conversation.
type player struct {
	// outputs is by turn.
	outputs []*outputWork
	// keepsHistory says that the application remembers the conversation itself, so it must never see a turn twice.
	keepsHistory bool
	restarts     int
	progress
}

// progress is how far one play of a conversation has come.
type progress struct {
	next    int
	history []eval.Message
	// id is what a service that keeps the history knows the conversation by.
	id string
	// failure is the error of every turn after one that failed.
	failure text.Message
}

// resumeAt returns the first turn whose output must be made. Where a service keeps the history, nothing tells what it
// got after the last stored turn, or whether it still remembers, so an unfinished conversation begins again.
func (p *player) resumeAt(ctx context.Context) (int, error) {
	var answered []int
	for i, o := range p.outputs {
		switch output := o.change.Result.Output; {
		case output != nil && output.Error.IsZero():
			answered = append(answered, o.row.Position)
		case output != nil:
		case !p.keepsHistory || i == 0 || len(answered) < i:
			return i, nil
		default:
			// What a person said of one answer must not come to stand under another.
			annotated, err := o.annotated(ctx, answered, o.change.Variant, o.change.Repeat)
			if err != nil || !annotated {
				return 0, err
			}
			p.failure = text.New("This turn was not asked. The service can only be given the conversation from its start, " +
				"which would replace answers that people have annotated. Run the task again to play it anew.")
			return i, nil
		}
	}
	return len(p.outputs), nil
}

// discard takes away the outputs from a turn on. It starts at the end, so what is stored never has a gap.
func (p *player) discard(from int) error {
	for i := len(p.outputs) - 1; i >= from; i-- {
		o := p.outputs[i]
		if i > from {
			o.heldReply, o.change.HeldReply = nil, nil
		}
		if o.change.Result.Output == nil {
			continue
		}
		o.reopen()
		o.change.Result, o.answerUsage = eval.Result{}, eval.Usage{}
		if err := o.flush(); err != nil {
			return err
		}
	}
	return nil
}

// playThrough gives each turn up to last its output, unless a reply is held on the way.
func (p *player) playThrough(ctx context.Context, last int) error {
	for p.next <= last {
		o := p.outputs[p.next]
		if err := p.answer(ctx, o); err != nil || o.heldReply != nil {
			return err
		}
		if o.unconfirmed && p.restarts < maxRestarts {
			o.unconfirmed, p.restarts, p.progress = false, p.restarts+1, progress{}
			if err := p.discard(0); err != nil {
				return err
			}
			continue
		}
		output := o.change.Result.Output
		output.History = slices.Clip(p.history)
		if p.failure.IsZero() && !output.Error.IsZero() {
			p.failure = text.New("This turn was not asked, because an earlier turn of its conversation failed.")
		}
		p.next, p.history, p.id = p.next+1, eval.ExtendHistory(p.history, o.row, output), output.ConversationID
	}
	return nil
}

func (p *player) answer(ctx context.Context, o *outputWork) error {
	switch {
	case o.change.Result.Output != nil:
		return nil
	case !p.failure.IsZero():
		o.change.Result.Output, o.change.NewOutput, o.dirty = &eval.Output{Error: p.failure}, true, true
		return nil
	}
	o.row = o.row.After(slices.Clip(p.history))
	return o.runAndSave(app.InConversation(ctx, p.id), o.answer)
}

// reopen makes a stored result unfinished, before a part of it is taken away.
func (o *outputWork) reopen() {
	result := &o.change.Result
	hasErrors := result.Errors() != nil
	o.change.Reopened, o.change.Replaced = result.Done && hasErrors, result.Done && !hasErrors
	result.Done, o.dirty = false, true
}
