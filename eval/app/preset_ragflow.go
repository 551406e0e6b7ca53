package app

import (
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
)

var ragflow = Preset{
	Name: "ragflow", Title: "RAGFlow", ExampleURL: "http://localhost:9380/api/v1/chat/completions",
	Hint: "Use an API key, and the chat assistant's ID from its page's address.", NeedsChatID: true,
	Fields: eval.HTTP{
		Method: http.MethodPost,
		// The meaning of its streams has changed between releases; that of its plain replies has not.
		Body:       `{"chat_id": "{{chat_id}}", "question": "{{query}}", "stream": false}`,
		AnswerPath: "data.answer", PassagesPath: "data.reference.chunks[].content",
	},
	path: "/api/v1/chat/completions", marksEnd: true,
	failed: func(document gjson.Result) bool { return document.Get("code").Int() != 0 },
	refusedKey: func(document gjson.Result) bool {
		const authenticationError = 109
		return document.Get("code").Int() == authenticationError
	},
	wrongURL: func(address string) error {
		if strings.Contains(address, "/api/v1/chats/") {
			return eval.Invalid("", "Use the URL that ends in /api/v1/chat/completions. "+
				"This one answers a new conversation with the assistant's greeting.")
		}
		return nil
	},
	failedIn: func(answer string) bool { return strings.Contains(answer, "**ERROR**") },
	read: func(r *reply, _ string, document gjson.Result) bool {
		if document.Get("data").Type == gjson.True {
			r.end()
		}
		return false
	},
}
