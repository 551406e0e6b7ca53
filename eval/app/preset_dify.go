package app

import (
	"net/http"

	"github.com/tidwall/gjson"

	"assay/eval"
)

var dify = Preset{
	Name: "dify", Title: "Dify", ExampleURL: "https://api.dify.ai/v1/chat-messages",
	Hint: "Use the app's API key. Turn on Citations and Attributions in the app, or it sends no passages.",
	Fields: eval.HTTP{
		Method: http.MethodPost,
		// Agent apps answer only by streaming. Naming a conversation would cost Dify one more model call for each row.
		Body: `{"query": "{{query}}", "inputs": {}, "response_mode": "streaming", "user": "assay", ` +
			`"auto_generate_name": false}`,
		AnswerPath: "answer", PassagesPath: "metadata.retriever_resources[].content", UsagePath: "metadata.usage",
	},
	path: "/v1/chat-messages", marksEnd: true,
	failed: func(document gjson.Result) bool {
		return document.Get("event").Str == "workflow_finished" && document.Get("data.status").Str == "failed"
	},
	read: func(r *reply, _ string, document gjson.Result) bool {
		switch event := document.Get("event").Str; {
		case event == "message_replace", event == "message" && r.agentSpoke:
			// Moderation replaces the answer, and the newer agent follows its pieces with the whole.
			r.pieces, r.agentSpoke = nil, false
		case event == "agent_message":
			r.agentSpoke = true
		case event == "workflow_finished" && document.Get("data.status").Str == "stopped":
			r.truncated = true
		case event == "message_end":
			r.end()
		}
		return false
	},
}
