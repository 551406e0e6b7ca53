package app

import (
	"net/http"

	"github.com/tidwall/gjson"

	"assay/eval"
)

var anythingLLM = Preset{
	Name: "anythingllm", Title: "AnythingLLM", ExampleURL: "http://localhost:3001/api/v1/workspace/my-workspace/chat",
	Hint: "Use a developer API key, and put the workspace's slug in the URL.",
	Fields: eval.HTTP{
		Method:     http.MethodPost,
		Body:       `{"message": "{{query}}", "mode": "chat", "sessionId": "{{fresh_id}}"}`,
		AnswerPath: "textResponse", PassagesPath: "sources[].text", UsagePath: "metrics",
	},
	failed: func(document gjson.Result) bool { return document.Get("type").Str == "abort" },
	read: func(r *reply, _ string, document gjson.Result) bool {
		// Its documentation calls a source's text "chunk".
		if passages, _ := path("sources.#.chunk").passages(document); len(passages) > 0 {
			r.addPassages(passages)
		}
		return false
	},
}
