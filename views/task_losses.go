package views

import (
	"fmt"
	"strings"

	"assay/eval"
	"assay/store"
	"assay/views/kit"
)

// LossesText says what deleting a task loses.
func LossesText(task eval.Task, losses store.Losses) string {
	if task.Status == eval.Draft {
		return "The draft's settings will be lost. Its sets stay."
	}
	lines := []string{"This cannot be undone. You will lose:", "", "• the task's settings and its report"}
	if losses.Outputs > 0 {
		lines = append(lines, "• "+kit.Plural(losses.Outputs, "output")+" and any scores"+spentText(task.Usage))
	}
	if losses.Annotations > 0 {
		lines = append(lines, "• "+kit.Plural(losses.Annotations, "annotation"))
	}
	if losses.Exports > 0 {
		lines = append(lines, "• "+kit.Plural(losses.Exports, "export")+" in the bell")
	}
	for _, name := range losses.Drafts {
		lines = append(lines, fmt.Sprintf("• the outputs that the draft %s would score, so it could only be copied", kit.Quoted(name)))
	}
	lines = append(lines, "")
	if task.Status.Active() {
		lines = append(lines, "The task will be stopped at once.")
	}
	return strings.Join(append(lines, "Its sets, and files that you have downloaded, stay."), "\n")
}

func spentText(usage eval.Usage) string {
	if usage.Calls == 0 {
		return ""
	}
	text := ", which took " + kit.Plural(usage.Calls, "call")
	if usage.Uncounted < usage.Calls {
		text += " and " + usage.TokensText() + " tokens"
	}
	if usage.Unpriced < usage.Calls {
		text += ", and cost " + usage.CostText()
	}
	return text
}
