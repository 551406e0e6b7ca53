package app

import (
	"fmt"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/llm"
)

// finish makes the output of a whole reply, or says what the reply lacks.
func (r *reply) finish() (eval.Output, error) {
	const fixPath = "Use Try it to see the whole reply, then correct the %[1]s path (%[1]s_path)."
	missing := func(what, path string) error {
		return llm.Unusable(fmt.Sprintf("sent a reply with nothing at %q", path), r.sample, fmt.Sprintf(fixPath, what))
	}
	text := llm.StripReasoning(r.pieces.join(r.Events))
	// The presets' services leave out their passages and counts when they have none.
	switch own := r.preset.Fields; {
	case !r.hasAnswer && r.answer == "":
		return eval.Output{}, llm.Unusable("sent a reply that is not plain text", r.sample,
			"Set the answer path (answer_path) to where the answer is in it.")
	case !r.hasAnswer:
		return eval.Output{}, missing("answer", r.AnswerPath)
	case r.truncated:
		return eval.Output{}, llm.Unusable("stopped before the end of its answer", "",
			"Check its token limit and its filter.")
	case blank(text):
		return eval.Output{}, llm.Unusable("gave a blank answer", "", "")
	case r.preset.failedIn != nil && r.preset.failedIn(text):
		return eval.Output{}, r.attempt.Reported(0, text, true)
	case !r.hasPassages && r.PassagesPath != "" && r.PassagesPath != own.PassagesPath:
		return eval.Output{}, missing("passages", r.PassagesPath)
	case !r.hasUsage && r.UsagePath != "" && r.UsagePath != own.UsagePath:
		return eval.Output{}, missing("usage", r.UsagePath)
	}
	r.output.Text = r.attempt.Scrub(text)
	for i, passage := range r.output.Passages {
		r.output.Passages[i] = r.attempt.Scrub(passage)
	}
	return r.output, nil
}

// addPassages leaves out those that came earlier, since a stream may repeat them in every event.
func (r *reply) addPassages(passages []string) {
	r.hasPassages = true
	earlier := r.output.Passages
	for _, passage := range passages {
		if !slices.Contains(earlier, passage) {
			r.output.Passages = append(r.output.Passages, passage)
		}
	}
}

// pieces are the answers found in a reply's events.
type pieces []string

func (p *pieces) add(text string) {
	if text != "" {
		*p = append(*p, text)
	}
}

// join adds up the pieces. Unless told how, it takes the last one where each piece repeats the one before,
// or where the last repeats all the others.
func (p pieces) join(how string) string {
	if len(p) == 0 {
		return ""
	}
	earlier, last := p[:len(p)-1], p[len(p)-1]
	if how == eventsReplace || how == "" && (p.grow() || len(last) >= telling && strings.Join(earlier, "") == last) {
		return last
	}
	return strings.Join(p, "")
}

// telling is the length from which a repeated text is unlikely to be chance, as it is in "1" followed by "10".
const telling = 4

func (p pieces) grow() bool {
	for i := 1; i < len(p); i++ {
		if !strings.HasPrefix(p[i], p[i-1]) {
			return false
		}
	}
	return len(p[len(p)-1]) >= telling
}
