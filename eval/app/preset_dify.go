package app

import (
	"cmp"
	"net/http"
	"regexp"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
)

const difyPassages = "metadata.retriever_resources[].content"

var dify = Preset{
	Name: "dify", Title: "Dify", ExampleURL: "https://api.dify.ai/v1/chat-messages",
	Hint: text.New("Use the app's API key. Turn on Citations and Attributions in the app, or it sends no passages."),
	Fields: eval.HTTP{
		Method: http.MethodPost,
		// Agent apps answer only by streaming. Naming a conversation would cost Dify one more model call for each row.
		Body: `{"query": "{{query}}", "inputs": {}, "response_mode": "streaming", "user": "assay", ` +
			`"auto_generate_name": false}`,
		AnswerPath: "answer", PassagesPath: difyPassages, UsagePath: "metadata.usage",
	},
	path: "/v1/chat-messages", events: eval.EventsAppend, marksEnd: true,
	continues: continuation{idKey: "conversation_id", idPath: "conversation_id"},
	explain:   explainDify,
	read:      readDifyChat,
	passagesAdvice: text.New("Turn on Citations and Attributions in the Dify app's features, and publish it. " +
		"Dify's new Agent app never sends passages: test a chatbot or a chatflow in its place."),
}

// difyRun is what the readers of Dify's events carry from one to the next.
type difyRun struct {
	// agentSpoke says that the pieces so far are those of an agent.
	agentSpoke bool
	// input and output add up the tokens of a workflow's nodes.
	input, output int64
}

func readDifyChat(r *reply, _ string, document gjson.Result) error {
	event := document.Get("event").Str
	if text, found := r.answer.text(document); found {
		// Moderation replaces the answer, and the newer agent follows its pieces with the whole.
		if event == "message_replace" || event == "message" && r.dify.agentSpoke {
			r.replace(text)
		} else {
			r.add(text)
		}
		r.dify.agentSpoke = event == "agent_message"
	}
	r.extractPassages(document)
	r.extractUsage(document)
	switch event {
	case "message_end":
		r.end()
	case "node_finished":
		noteDifyModel(r, document)
		if r.PassagesPath == difyPassages {
			addRetrieved(r, document)
		}
	case "workflow_finished", "workflow_paused":
		return endDifyRun(r, document)
	}
	return nil
}

// noteDifyModel keeps how an LLM node ended.
func noteDifyModel(r *reply, event gjson.Result) {
	if event.Get("data.node_type").Str != "llm" {
		return
	}
	r.lastNode = modelNode{event.Get("data.outputs.text").Str, event.Get("data.outputs.finish_reason").Str}
	// Dify's connectors write these where the provider's stream ended without a reason.
	if reason := r.lastNode.finishReason; reason == "Unknown" || reason == "Non-JSON encountered." {
		r.lastNode.finishReason = ""
	}
}

// addRetrieved takes the passages of a Knowledge Retrieval node that has finished.
func addRetrieved(r *reply, event gjson.Result) {
	if event.Get("data.node_type").Str == "knowledge-retrieval" {
		r.addPassagesAt(parsePath(difyNodePassages), event)
	}
}

// endDifyRun ends the reply at the last event of a chatflow or a workflow. Asking again would start another run.
func endDifyRun(r *reply, document gjson.Result) error {
	switch status := document.Get("data.status").Str; {
	case status == "paused", document.Get("event").Str == "workflow_paused":
		return call.Unusable(call.NewCause("%s paused its run to wait for a person"), "",
			text.New("Test a copy of the app without the Human Input node."))
	case status == "succeeded", status == "partial-succeeded":
		r.end()
		return nil
	case status == "failed":
		return cmp.Or(explainDify(document), r.attempt.Reported(0, document.Raw, true))
	default:
		return call.Unusable(call.NewCause("%s stopped before the end of its answer (status %s)", status), "",
			text.New("Look the run up in Dify's logs."))
	}
}

// aboutAccount matches what a model provider says of a bad key or an empty account.
var aboutAccount = regexp.MustCompile(`(?i)api[ _-]?key|credential|authenticat|unauthorized|insufficient|balance|arrearage`)

// explainDify keeps apart Dify's own key, which it refuses with the code "unauthorized", and the keys that it holds.
func explainDify(document gjson.Result) error {
	code := document.Get("code").Str
	message := cmp.Or(document.Get("message").Str, document.Get("data.error").Str)
	switch {
	case code == "not_chat_app", code == "not_workflow_app":
		return call.Misconfigured(call.NewCause("%s is another type of Dify app"), message,
			text.New("Use the preset dify-workflow and /v1/workflows/run for a Workflow app, "+
				"or dify and /v1/chat-messages for the others."))
	case code == "provider_not_initialize", code == "provider_quota_exceeded",
		code != "unauthorized" && aboutAccount.MatchString(message):
		return call.Misconfigured(call.NewCause("%s was refused by a provider that Dify calls"), message,
			text.New("The app's own key works. Check the provider's key and balance in Dify, under Settings, Model Provider."))
	}
	return nil
}
