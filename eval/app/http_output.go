package app

import (
	"cmp"
	"strings"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/llm"
	"assay/eval/text"
)

// finish makes the output of a reply that has been read, or says what the reply lacks. It gives a reply to hold, and
// no output, for a stream that cannot be read until another shows the service's shape.
func (r *reply) finish() (output eval.Output, held *heldReply, err error) {
	if err := r.check(); err != nil {
		return eval.Output{}, nil, err
	}
	var shape eval.StreamShape
	var proves string
	if r.streamed {
		if r.events == "" {
			proves = r.texts.proves()
		}
		shape = r.learner.observe(proves, r.openQuestions())
	}
	switch open := r.openQuestions(); {
	case !open.settledBy(shape):
		held, err = r.hold(proves)
	case open.cutOffBy(shape):
		err = call.ErrCutOff
	case open.Ambiguous && !r.texts.fits(shape.Events):
		err = call.Unusable(call.NewCause("%s sent a stream whose events do not add up as those of its others do"), "",
			fixEvents)
	default:
		output, err = r.outputAs(r.eventsBy(shape))
	}
	return output, held, err
}

// check finds the faults that do not depend on how the events are read, and chooses the answer's texts.
func (r *reply) check() (err error) {
	if err := llm.CheckFinish(r.earlyStop()); err != nil {
		return err
	}
	if r.knownCutOff() || r.streamed && !r.ended && r.learner.current().Ends == eval.EndsMarked {
		return call.ErrCutOff
	}
	if err := r.checkCalls(); err != nil {
		return err
	}
	r.output.ToolCalls = r.calls()
	r.output.HasCallsPath = r.hasCallsPath && r.output.ToolCalls == nil
	missing := func(path string, fix text.Message) error {
		return call.Unusable(call.NewCause("%s sent a reply with nothing at %q", path), r.sample, fix)
	}
	onlyJSON := len(r.kinds) == 1 && r.kinds[0].name == kindJSON
	// The presets' services leave out their counts when they have none, and some the text of their passages.
	switch own := r.preset.Fields; {
	case r.current == nil && len(r.leftOut) > 0 && r.output.ToolCalls == nil:
		return r.onlyLeftOut()
	case r.answer == "" && (!r.hasAnswer || onlyJSON):
		return call.Unusable(call.NewCause("%s sent a reply that is not plain text"), r.sample,
			text.New("Set the answer path (answer_path) to where the answer is in it."))
	case r.answer == "" && r.streamed && r.current != nil && !r.unquoted:
		return call.Unusable(call.NewCause("%s sent its text as JSON strings"), r.current.last,
			text.New("Set the answer path (answer_path) to $."))
	case !r.hasAnswer && r.output.ToolCalls == nil:
		return missing(r.AnswerPath,
			text.New("Use Try it to see the whole reply, then correct the answer path (answer_path)."))
	case r.passagesLackText && len(r.output.Passages) == 0 && r.PassagesPath != own.PassagesPath:
		return missing(r.PassagesPath,
			text.New("Use Try it to see the whole reply, then correct the passages path (passages_path)."))
	case !r.hasUsage && r.UsagePath != "" && r.UsagePath != own.UsagePath:
		return missing(r.UsagePath,
			text.New("Use Try it to see the whole reply, then correct the usage path (usage_path)."))
	}
	r.texts, err = r.chooseKind()
	return cmp.Or(err, r.checkConversation())
}

func (r *reply) openQuestions() openQuestions {
	return openQuestions{Unmarked: r.streamed && !r.ended, Ambiguous: r.events == "" && r.texts.count > 1}
}

func (r *reply) eventsBy(shape eval.StreamShape) string { return cmp.Or(r.events, shape.Events) }

func (r *reply) outputAs(events string) (output eval.Output, err error) {
	output = r.output
	answer, reasoning := llm.SplitReasoning(r.texts.read(events))
	if r.preset.cleanAnswer != nil {
		if answer, err = r.preset.cleanAnswer(r, answer); err != nil {
			return eval.Output{}, err
		}
	}
	if eval.Blank(answer) && output.ToolCalls == nil {
		return eval.Output{}, call.Unusable(call.NewCause("%s gave a blank answer"), "", text.Message{})
	}
	said := append(llm.CallTexts(output.ToolCalls), answer)
	if r.PassagesPath != "" {
		said = append(said, output.Passages...)
	}
	if err := r.attempt.CheckText(said...); err != nil {
		return eval.Output{}, err
	}
	sentApart := r.reasoning.read(r.reasoning.proves())
	output.Text, output.Reasoning = answer, r.attempt.Hide(strings.TrimSpace(sentApart+"\n\n"+reasoning))
	return output, nil
}
