package app

import (
	"net/http"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/text"
)

var anythingLLM = Preset{
	Name: "anythingllm", Title: "AnythingLLM", ExampleURL: "http://localhost:3001/api/v1/workspace/my-workspace/chat",
	Hint: text.New("Use a developer API key, and put the workspace's slug in the URL."),
	Fields: eval.HTTP{
		Method:     http.MethodPost,
		Body:       `{"message": "{{query}}", "mode": "chat", "sessionId": "{{fresh_id}}"}`,
		AnswerPath: "textResponse", PassagesPath: "sources[].text", UsagePath: "metrics",
	},
	continues: continuation{idKey: "sessionId"},
	read: func(r *reply, event string, document gjson.Result) error {
		r.extract(event, document)
		// Its documentation calls a source's text "chunk".
		r.addPassagesAt("sources.#.chunk", document)
		for i, passage := range r.output.Passages {
			if !isPinnedStub(passage) {
				r.output.Passages[i] = strings.TrimSuffix(passage, pinnedSuffix)
			}
		}
		return nil
	},
	passagesAdvice: text.New("Check that the workspace has embedded documents, and that its similarity threshold lets any through."),
}

// AnythingLLM gives its model the whole of a pinned document. As the source, it sends the first pinnedLength UTF-16
// units and then pinnedSuffix, even where nothing was left out.
const (
	pinnedLength = 1000
	pinnedSuffix = "...continued on in source document..."
)

func isPinnedStub(passage string) bool {
	start, pinned := strings.CutSuffix(passage, pinnedSuffix)
	return pinned && len(utf16.Encode([]rune(start))) >= pinnedLength
}
