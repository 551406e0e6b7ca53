package views

import (
	"assay/eval"
	"assay/eval/text"
	"assay/store"
	"assay/views/kit"
)

// LossesText says what deleting a task loses.
func LossesText(task eval.Task, losses store.Losses) text.Message {
	if task.Status == eval.Draft {
		return text.New("The draft's settings will be lost. Its sets stay.")
	}
	lost := []text.Message{text.New("• the task's settings and its report")}
	if losses.Outputs > 0 {
		lost = append(lost, lostOutputs(text.Plural(losses.Outputs, "%d output", "%d outputs"), task.Usage))
	}
	if losses.Annotations > 0 {
		lost = append(lost, text.Plural(losses.Annotations,
			"• %d annotation, unless another task has the same output", "• %d annotations, except where another task has the same output"))
	}
	if losses.Exports > 0 {
		lost = append(lost, text.Plural(losses.Exports, "• %d export in the bell", "• %d exports in the bell"))
	}
	if losses.Compared > 0 {
		lost = append(lost, text.Plural(losses.Compared,
			"• the comparison with it in %d later task's report", "• the comparison with it in %d later tasks' reports"))
	}
	if losses.Schedule {
		lost = append(lost, text.New("• its schedule, so no more runs will start"))
	}
	for _, name := range losses.Drafts {
		lost = append(lost, text.New("• the outputs that the draft “%s” would score, so it could only be copied", kit.Isolated(name)))
	}
	after := text.New("Its sets, and files that you have downloaded, stay.")
	if task.Status.Active() {
		after = text.Lines(text.New("The task will be stopped at once."), after)
	}
	return text.New("This cannot be undone. You will lose:\n\n%s\n\n%s", text.Lines(lost...), after)
}

// lostOutputs says as much as is known of what the outputs cost.
func lostOutputs(outputs text.Message, usage eval.Usage) text.Message {
	calls := text.Plural(usage.Calls, "%d call", "%d calls")
	switch counted, priced := usage.Uncounted < usage.Calls, usage.Unpriced < usage.Calls; {
	case usage.Calls == 0:
		return text.New("• %s and any scores", outputs)
	case counted && priced:
		return text.New("• %s and any scores, which took %s and %s tokens, and cost %s", outputs, calls, usage.TokensText(), usage.CostText())
	case counted:
		return text.New("• %s and any scores, which took %s and %s tokens", outputs, calls, usage.TokensText())
	case priced:
		return text.New("• %s and any scores, which took %s, and cost %s", outputs, calls, usage.CostText())
	}
	return text.New("• %s and any scores, which took %s", outputs, calls)
}
