package app

import (
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
)

var dify = Preset{
	Name: "dify", Title: "Dify", ExampleURL: "https://api.dify.ai/v1/chat-messages",
	Hint: "Use the app's API key. Turn on Citations and Attributions in the app, or it sends no passages.",
	Fields: eval.HTTP{
		Method: http.MethodPost,
		// Agent apps answer only by streaming.
		Body:       `{"query": "{{query}}", "inputs": {}, "response_mode": "streaming", "user": "assay"}`,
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
		case event == "message_end":
			r.end()
		}
		return false
	},
}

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
	failed:   func(document gjson.Result) bool { return document.Get("code").Int() != 0 },
	failedIn: func(answer string) bool { return strings.Contains(answer, "**ERROR**") },
	read: func(r *reply, _ string, document gjson.Result) bool {
		if document.Get("data").Type == gjson.True {
			r.end()
		}
		return false
	},
}

const fastGPTPassages = "responseData.@dig:quoteList"

var fastGPT = Preset{
	Name: "fastgpt", Title: "FastGPT", ExampleURL: "http://localhost:3000/api/v1/chat/completions",
	Hint: "Use the app's own API key, not the account's.",
	Fields: eval.HTTP{
		Method:     http.MethodPost,
		Body:       `{"messages": [{"role": "user", "content": "{{query}}"}], "stream": false, "detail": true}`,
		AnswerPath: "choices[0].message.content", PassagesPath: fastGPTPassages,
	},
	path: "/api/v1/chat/completions", marksEnd: true,
	failed: func(document gjson.Result) bool { return document.Get("code").Int() >= 400 },
	read:   readFastGPT,
}

func readFastGPT(r *reply, event string, document gjson.Result) bool {
	// The content is a list when the app reasons or calls tools.
	switch content := document.Get("choices.0.message.content"); {
	case content.IsArray():
		text, _ := path("#.text.content").text(content)
		r.add(text)
	case document.Get("choices.0.delta").Exists():
		r.add(document.Get("choices.0.delta.content").Str)
	default:
		if text, found := r.answer.text(document); found {
			r.add(text)
		}
	}
	if r.PassagesPath != fastGPTPassages {
		r.extractDetails(document)
		return true
	}
	nodes := document.Get("responseData")
	if event == "flowResponses" {
		nodes = document
	}
	for _, quote := range leaves(nodes.Get("@dig:quoteList")) {
		if text := strings.TrimSpace(quote.Get("q").Str + "\n" + quote.Get("a").Str); text != "" {
			r.addPassages([]string{text})
		}
	}
	r.extractUsage(document)
	return true
}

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
