package app

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
)

const (
	fastGPTPassages = "responseData.@dig:quoteList"
	fastGPTRequest  = `"messages": [{"role": "user", "content": "{{query}}"}], "stream": false, "detail": true}`
	fastGPTBody     = `{` + fastGPTRequest
	fastGPTAppBody  = `{"appId": "{{app_id}}", ` + fastGPTRequest
)

var fastGPT = Preset{
	Name: "fastgpt", Title: "FastGPT", ExampleURL: "http://localhost:3000/api/v1/chat/completions",
	Hint: text.New("Use the app's own API key, or a personal key with the app's ID from its page's address."), TakesAppID: true,
	Fields: eval.HTTP{
		Method: http.MethodPost, Body: fastGPTBody, AnswerPath: "choices[0].message.content", PassagesPath: fastGPTPassages,
	},
	path: "/api/v1/chat/completions", events: eval.EventsAppend, marksEnd: true,
	continues: continuation{idKey: "chatId", messagesKey: "messages"},
	check:     checkFastGPT,
	failed:    func(document gjson.Result) bool { return document.Get("code").Int() >= 400 },
	explain:   explainFastGPT,
	read:      readFastGPT,
	passagesAdvice: text.New("Recent releases of FastGPT send their quotes without the text. In the app's workflow, copy the dataset " +
		"search's result into a global variable named quotes, and set the passages path to newVariables.quotes[].q."),
}

func checkFastGPT(spec *eval.HTTP) (problems eval.Problems) {
	switch {
	case spec.AppID == "" && spec.Body == fastGPTAppBody:
		spec.Body = fastGPTBody
	case spec.AppID != "" && spec.Body == fastGPTBody:
		spec.Body = fastGPTAppBody
	case spec.AppID != "" && !strings.Contains(spec.Body, varAppID):
		problems.Add("body", `Add "appId": "{{app_id}}" to the body, or the app's ID is not sent.`)
	}
	return problems
}

// explainFastGPT knows the faults of its settings that FastGPT sends as HTTP 500, as if a later attempt might work.
func explainFastGPT(document gjson.Result) error {
	const badKey, noBalance = 514, 510
	code, name, message := document.Get("code").Int(), document.Get("statusText").Str, document.Get("message").Str
	saysApp := func(phrase string) bool { return strings.Contains(strings.ToLower(message), phrase) }
	switch {
	case code == badKey, name == "unAuthorization":
		return call.Misconfigured(call.NewCause("%s refused the key"), message, text.New("Enter a valid key for it."))
	case code == noBalance, name == "aiPointsNotEnough":
		return call.Misconfigured(call.NewCause("%s has no balance or quota left"), message,
			text.New("Add credit, or use another key."))
	case name == "appUnExist", name == "unAuthApp",
		slices.ContainsFunc([]string{"appid", "app is empty", "use the app key"}, saysApp):
		return call.Misconfigured(call.NewCause("%s found no app for its key"), message,
			text.New("Enter the app's ID (app_id) from its page's address, or use the app's own key."))
	}
	return nil
}

func readFastGPT(r *reply, event string, document gjson.Result) error {
	// The content is a list when the app reasons or calls tools.
	switch content := document.Get("choices.0.message.content"); {
	case content.IsArray():
		text, _ := path("#.text.content").text(content)
		reasoning, _ := path("#.reasoning.content").text(content)
		r.add(text)
		r.reasoning.add(reasoning, eval.EventsAppend)
	case document.Get("choices.0.delta").Exists():
		r.add(document.Get("choices.0.delta.content").Str)
	default:
		if text, found := r.answer.text(document); found {
			r.add(text)
		}
	}
	r.extractUsage(document)
	nodes := document.Get("responseData")
	if event == "flowResponses" {
		nodes = document
	}
	for _, node := range nodes.Array() {
		if reason := node.Get("finishReason"); reason.Exists() {
			r.lastNode = modelNode{node.Get("historyPreview.@reverse.0.value").Str, reason.Str}
		}
	}
	if r.PassagesPath != fastGPTPassages {
		r.extractPassages(document)
		return nil
	}
	for _, quote := range leaves(nodes.Get("@dig:quoteList")) {
		if text := strings.TrimSpace(quote.Get("q").Str + "\n" + quote.Get("a").Str); text != "" {
			r.addPassages([]string{text}, []eval.Source{presetSource(quote)})
		}
	}
	return nil
}
