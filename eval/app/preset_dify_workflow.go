package app

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
)

const (
	difyOutputs      = "data.outputs"
	difyNodePassages = "data.outputs.result[].content"
)

var difyWorkflow = Preset{
	Name: "dify-workflow", Title: "Dify Workflow", ExampleURL: "https://api.dify.ai/v1/workflows/run",
	Hint: text.New("Use the app's API key. In the body's inputs, use the names of the workflow's own input fields."),
	Fields: eval.HTTP{
		Method: http.MethodPost,
		// Only a stream tells what the nodes retrieved.
		Body:       `{"inputs": {"query": "{{query}}"}, "response_mode": "streaming", "user": "assay"}`,
		AnswerPath: difyOutputs, PassagesPath: difyNodePassages,
	},
	path: "/v1/workflows/run", events: eval.EventsAppend, marksEnd: true,
	explain: explainDify,
	read:    readDifyWorkflow,
	passagesAdvice: text.New("Keep response_mode at streaming and retrieve with a Knowledge Retrieval node, " +
		"or make the passages an output of the workflow and set the passages path to data.outputs.NAME."),
}

// readDifyWorkflow takes the answer from the run's last event alone, since every node's event has outputs too.
func readDifyWorkflow(r *reply, _ string, document gjson.Result) error {
	switch document.Get("event").Str {
	case "text_chunk":
		r.noteFirstToken()
		if text, found := r.answer.text(document); found {
			r.add(text)
		}
	case "node_finished":
		noteDifyModel(r, document)
		if r.PassagesPath == difyNodePassages {
			addRetrieved(r, document)
		}
		input, output, _ := path("data.outputs.usage").tokens(document)
		r.dify.input, r.dify.output = r.dify.input+input, r.dify.output+output
	case "workflow_finished", "workflow_paused", "": // a reply that is not streamed has no event
		// Some nodes spend tokens without giving their own counts.
		if r.dify.input+r.dify.output == document.Get("data.total_tokens").Int() {
			r.attempt.Bill(r.dify.input, 0, r.dify.output)
		}
		if err := endDifyRun(r, document); err != nil {
			return err
		}
		return readDifyOutputs(r, document)
	}
	return nil
}

func readDifyOutputs(r *reply, document gjson.Result) error {
	r.sample = document.Get(difyOutputs).Raw
	r.extractPassages(document)
	r.extractUsage(document)
	if r.AnswerPath != difyOutputs {
		if text, found := r.answer.text(document); found {
			r.replace(text)
		}
		return nil
	}
	outputs := document.Get(difyOutputs).Map()
	if len(outputs) > 1 {
		return call.Misconfigured(call.NewCause("%s has several outputs"), strings.Join(slices.Sorted(maps.Keys(outputs)), ", "),
			text.New("Set the answer path (answer_path) to data.outputs.NAME, with the name of the one that is the answer."))
	}
	for _, output := range outputs {
		r.replace(output.String())
	}
	return nil
}
