package app

import (
	"strings"

	"assay/eval/llm"
)

// modelNode is what a workflow says of one of its steps that called a model.
type modelNode struct{ text, finishReason string }

// nodeOpening is how many characters of a node's text are looked for. FastGPT leaves out the middle of a long one.
const nodeOpening = 100

// checkFinish returns the error for an answer that holds the node's text, if the node's model was stopped early.
// A node whose text is not in the answer only steered the workflow, and may have a low token limit on purpose.
func (n modelNode) checkFinish(answer string) error {
	err := llm.CheckFinish(n.finishReason)
	if err == nil {
		return nil
	}
	text, _ := llm.SplitReasoning(n.text)
	opening := []rune(strings.TrimSpace(text))
	if len(opening) == 0 || !strings.Contains(answer, string(opening[:min(len(opening), nodeOpening)])) {
		return nil
	}
	return err
}
