package app

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
)

const (
	// The meaning of RAGFlow's streams has changed between releases; that of its plain replies has not.
	ragflowBody = `{"chat_id": "{{chat_id}}", "messages": [{"role": "user", "content": "{{query}}"}], "stream": false}`
	// Saved applications and frozen tasks may hold this body, which fewer of RAGFlow's releases take.
	ragflowQuestionBody = `{"chat_id": "{{chat_id}}", "question": "{{query}}", "stream": false}`
)

var ragflow = Preset{
	Name: "ragflow", Title: "RAGFlow", ExampleURL: "http://localhost:9380/api/v1/chat/completions",
	Hint:        text.New("For RAGFlow 0.25.1 or later. Use an API key, and the chat assistant's ID from its page's address."),
	NeedsChatID: true,
	Fields: eval.HTTP{
		Method: http.MethodPost, Body: ragflowBody, AnswerPath: "data.answer", PassagesPath: "data.reference.chunks[].content",
	},
	path: "/api/v1/chat/completions", marksEnd: true,
	// Releases before 0.27 take a list of messages too, but silently read only the last.
	continues: continuation{idKey: "session_id", idPath: "data.session_id"},
	check:     checkRAGFlow,
	failed:    func(document gjson.Result) bool { return document.Get("code").Int() != 0 },
	explain:   explainRAGFlow,
	read: func(r *reply, event string, document gjson.Result) error {
		r.extract(event, document)
		if document.Get("data").Type == gjson.True {
			r.end()
		}
		return nil
	},
	cleanAnswer:    cleanRAGFlowAnswer,
	passagesAdvice: text.New("In RAGFlow, give the chat assistant a dataset and turn on Show quote."),
}

func checkRAGFlow(spec *eval.HTTP) (problems eval.Problems) {
	if spec.Body == ragflowQuestionBody {
		spec.Body = ragflowBody
	}
	if strings.Contains(spec.URL, "/api/v1/chats/") {
		problems.Add("url", "Use the URL that ends in /api/v1/chat/completions, which RAGFlow has from 0.25.1. "+
			"This one answers a new conversation with the assistant's greeting.")
	}
	if spec.ChatID == "" && (spec.Body == ragflowBody || !strings.Contains(spec.Body, varChatID)) {
		problems.Add(varChatID, "Enter the chat assistant's ID. Without it RAGFlow answers from the bare model.")
	}
	return problems
}

func explainRAGFlow(document gjson.Result) error {
	// RAGFlow calls this an authentication error, but sends it for an assistant that the key's owner does not have.
	// A bad key gets HTTP 401 before that.
	const notTheOwner = 109
	if document.Get("code").Int() != notTheOwner {
		return nil
	}
	return call.Misconfigured(call.NewCause("%s has no chat assistant with this ID that its key may use"),
		document.Get("message").Str,
		text.New("Correct the chat assistant's ID (chat_id), or use a key of the assistant's owner."))
}

// ragflowCitation matches a marker such as " [ID:3]", which RAGFlow's own page shows as a footnote.
var ragflowCitation = regexp.MustCompile(`[ \t]*\[ID: ?\d+(?:, ?(?:ID: ?)?\d+)*\]`)

// ragflowTruncation matches the notices that RAGFlow adds to an answer when its model runs out of tokens.
// The wording depends on the model's provider.
var ragflowTruncation = regexp.MustCompile(`The answer is truncated by your chosen LLM|回答已经被大模型截断|` +
	`For the content length reason, it stopped|由于长度的原因，回答被截断了`)

func cleanRAGFlowAnswer(r *reply, answer string) (string, error) {
	answer = ragflowCitation.ReplaceAllString(answer, "")
	switch {
	case strings.Contains(answer, "**ERROR**"):
		return "", r.attempt.Reported(0, answer, true)
	case ragflowTruncation.MatchString(answer):
		return "", call.Unusable(call.NewCause("%s stopped before the end of its answer"), ragflowTruncation.FindString(answer),
			text.New("In RAGFlow, raise the chat assistant's token limit, or choose a model with a longer context."))
	}
	return answer, nil
}
