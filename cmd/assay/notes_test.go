package main

import (
	"bytes"
	"strings"
	"testing"

	"assay/eval/llm/llmtest"
)

func TestSummaryTellsOfAParameterThatTheServerRefused(t *testing.T) {
	f := newFolder(t)
	f.task(llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if bytes.Contains(call.Body, []byte(`"temperature"`)) {
			return llmtest.Response{Status: 400, Text: "invalid temperature: only 0.6 is allowed for this model"}
		}
		return answer(call)
	}), 5, judged)
	if got := f.run(0); !strings.Contains(got.stdout, "does not accept temperature=0") {
		t.Errorf("the summary is %s", got.stdout)
	}
}
