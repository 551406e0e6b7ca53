package app_test

import (
	"fmt"
	"io"
	"net/http"
	"testing"

	"assay/eval"
)

func TestAnAnswerThatAWorkflowsModelNodeCutShortIsAnError(t *testing.T) {
	const answer = "Refunds take five"
	difyNode := func(text, reason string) string {
		return fmt.Sprintf(`{"event":"node_finished","data":{"node_type":"llm","outputs":{"text":%q,"finish_reason":%q}}}`, text, reason)
	}
	for _, c := range []struct {
		text, reason string
		cut          bool
	}{
		{answer, "length", true},
		{"<think>Hm.</think>" + answer, "length", true},
		{answer, "stop", false},
		{"BILLING", "length", false},
	} {
		for _, service := range []struct {
			spec  eval.HTTP
			reply string
		}{
			{dify, events(`{"event":"message","answer":"`+answer+`"}`, difyNode(c.text, c.reason), `{"event":"message_end"}`)},
			{difyWorkflow, events(difyNode(c.text, c.reason),
				`{"event":"workflow_finished","data":{"status":"succeeded","outputs":{"text":"`+answer+`"}}}`)},
			{fastGPT, fmt.Sprintf(`{"responseData":[{"moduleType":"chatNode","finishReason":%q,"historyPreview":[{"obj":"Human",`+
				`"value":"?"},{"obj":"AI","value":%q}]},{"moduleType":"answerNode"}],"choices":[{"message":{"content":%q},`+
				`"finish_reason":"stop"}]}`, c.reason, c.text, answer)},
		} {
			output, err := serve(t, service.spec, func(w http.ResponseWriter, _ *http.Request) {
				_, _ = io.WriteString(w, service.reply)
			}).Answer(t.Context(), rowOf("?"))
			if c.cut {
				wantRowError(t, output, err, "token limit")
			} else if err != nil || output.Text != answer {
				t.Errorf("%s with %+v gave %q, %v", service.spec.Preset, c, output.Text, err)
			}
		}
	}
}
