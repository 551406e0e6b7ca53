package app

import (
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
)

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
