package app_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"assay/eval"
)

func TestAServicesTokensIncludeItsReasoning(t *testing.T) {
	output, err := answerFrom(t, eval.HTTP{AnswerPath: "a", UsagePath: "u"},
		`{"a": "Yes", "u": {"promptTokenCount": 10, "candidatesTokenCount": 20, "thoughtsTokenCount": 900, "totalTokenCount": 930}}`)
	if err != nil || output.Usage.InputTokens != 10 || output.Usage.OutputTokens != 920 {
		t.Errorf("got %+v, %v", output.Usage, err)
	}
}

func TestTheEstimateForAServiceCountsEveryCellThatIsSent(t *testing.T) {
	application := serve(t, eval.HTTP{Body: `{"q": "{{query}}", "document": "{{Top K}}"}`}, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "Yes")
	})
	row := rowOf("Why?")
	row.Cells[3] = strings.Repeat("word", 5000)
	if output, err := application.Answer(t.Context(), row); err != nil || output.Usage.EstimatedTokens < 5000 {
		t.Errorf("got %+v, %v", output.Usage, err)
	}
}

func TestAnInvisibleAnswerIsAnError(t *testing.T) {
	if output, err := answerFrom(t, eval.HTTP{AnswerPath: "a"}, `{"a": "\u200b"}`); err == nil {
		t.Errorf("got %q", output.Text)
	}
}
