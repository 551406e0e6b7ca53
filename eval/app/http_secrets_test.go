package app_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/text"
)

func TestAStoredErrorHasNoPartOfAKeyInItsArguments(t *testing.T) {
	t.Parallel()
	const finished = `{"text":"Hi","finish_reason":%q}`
	byPath := eval.HTTP{AnswerPath: "text"}
	for _, c := range []struct {
		spec  eval.HTTP
		reply string
	}{
		{byPath, fmt.Sprintf(finished, key)},
		{byPath, fmt.Sprintf(finished, "filter "+key)},
		{byPath, fmt.Sprintf(finished, strings.Repeat("x", 288)+key)}, // the key straddles the end of the quotation
		{byPath, fmt.Sprintf(`{"error":%q}`, key)},
		{byPath, events(fmt.Sprintf(`{"type":"status %s","text":"Searching"}`, key), "[DONE]")},
		{eval.HTTP{Preset: "dify"}, events(fmt.Sprintf(`{"event":"workflow_finished","data":{"status":%q}}`, key))},
	} {
		_, err := serve(t, c.spec, func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, c.reply)
		}).Answer(t.Context(), rowOf("?"))
		stored, _ := json.Marshal(text.Of(err))
		if stored[0] != '[' || !strings.Contains(string(stored), "[hidden]") || strings.Contains(string(stored), key[:8]) {
			t.Errorf("the reply %s gave the error %s", c.reply, stored)
		}
	}
}
