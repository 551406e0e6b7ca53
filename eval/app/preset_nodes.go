package app

import (
	"strings"

	"assay/eval/llm"
)

// modelNode is what a workflow says of one of its steps that called a model.
type modelNode struct{ text, finishReason string }

// nodeOpening is how many characters of a node's text are looked for. FastGPT leaves out the middle of a long one.
const nodeOpening = 100

// wrote reports whether an answer holds the node's text. A node whose text is not in the answer only steered the
// workflow, and may have a low token limit on purpose.
func (n modelNode) wrote(answer string) bool {
	written, _ := llm.SplitReasoning(n.text)
	answer, _ = llm.SplitReasoning(answer)
	opening := []rune(strings.TrimSpace(written))
	return len(opening) > 0 && strings.Contains(answer, string(opening[:min(len(opening), nodeOpening)]))
}
