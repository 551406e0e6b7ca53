package app_test

import (
	"fmt"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/app"
)

func TestAServicesPassagesKnowTheirSources(t *testing.T) {
	own := func(passages, sources string) eval.HTTP {
		return eval.HTTP{AnswerPath: "a", PassagesPath: passages, SourcesPath: sources}
	}
	const list = `{"a":"x","d":[{"t":"one","f":"a.pdf","p":2},{"f":"skipped.pdf"},{"t":"two"},{"t":"three","f":"b.md","good":true}]}`
	const node = `{"event":"node_finished","data":{"node_type":"knowledge-retrieval","outputs":{"result":` +
		`[{"content":"one","title":"A","metadata":{"document_name":"a.pdf"}}]}}}`
	for _, c := range []struct {
		spec        eval.HTTP
		reply, want string
	}{
		{own("d[].t", ""), list, "[]"},
		{own("d[].t", "d[].f"), list, "[a.pdf  b.md]"},
		{own("d[].t", "d[].nothing"), list, "[]"},
		{own("d[].t", `d[].{"document":f,"page":p}`), list, "[a.pdf, page 2  b.md]"},
		{own("d.#(good==true)#.t", "d.#(good==true)#.f"), list, "[b.md]"},
		{own("d.#.t|@reverse", "d[].f"), list, "[]"},
		{own("d", "m"), `{"a":"x","d":[["one",null,"two"]],"m":[[{"source":"a.pdf"},null,{"source":"b.md"}]]}`, "[a.pdf b.md]"},
		{own("d", "m"), `{"a":"x","d":["one","two"],"m":["b.md"]}`, "[]"},
		{own("d[].t", "d[].f"), events(`{"a":"x","d":[{"t":"one"}]}`, `{"d":[{"t":"one","f":"a.pdf"},{"t":"two","f":"b.md"}]}`, "[DONE]"), "[a.pdf b.md]"},
		{dify, events(`{"event":"message","answer":"x"}`,
			`{"event":"message_end","metadata":{"retriever_resources":[{"content":"one","document_name":"a.pdf","position":1}]}}`), "[a.pdf]"},
		{difyWorkflow, events(node, difyFinished("succeeded", `{"text":"x"}`)), "[a.pdf]"},
		{ragflow, `{"code":0,"data":{"answer":"x","reference":{"chunks":[` +
			`{"content":"one","document_name":"a.pdf","positions":[[3,1,2,3,4],[3,5,6,7,8]]},` +
			`{"content":"two","document_name":"b.pdf","positions":[[3,1,2,3,4],[4,5,6,7,8]]},` +
			`{"content":"three","document_name":"c.docx","positions":[[8,7,7,7,7]]}]}}}`, "[a.pdf, page 3 b.pdf c.docx]"},
		{eval.HTTP{Preset: "fastgpt"},
			`{"responseData":[{"quoteList":[{"q":"one","sourceName":"a.pdf"}]}],"choices":[{"message":{"content":"x"}}]}`, "[a.pdf]"},
		{eval.HTTP{Preset: "fastgpt", PassagesPath: "newVariables.quotes[].q"},
			`{"newVariables":{"quotes":[{"q":"one","sourceName":"a.pdf"}]},"choices":[{"message":{"content":"x"}}]}`, "[a.pdf]"},
		{eval.HTTP{Preset: "anythingllm"},
			`{"textResponse":"x","sources":[{"text":"one","title":"a.pdf","url":"file:///a"},{"chunk":"two","title":"b.md"}]}`, "[a.pdf b.md]"},
	} {
		output, err := answerFrom(t, c.spec, c.reply)
		if got := fmt.Sprint(output.Sources); err != nil || got != c.want || len(output.Passages) == 0 ||
			output.Sources != nil && len(output.Sources) != len(output.Passages) {
			t.Errorf("%+v: got %q from %s, %v; want %s", c.spec, output.Passages, got, err, c.want)
		}
	}
	output, err := answerFrom(t, own("d[].t", "d[].f"), `{"a":"x","d":[{"t":"one","f":"a.pdf?key=`+key+`"}]}`)
	if got := fmt.Sprint(output.Sources); err != nil || !strings.Contains(got, "a.pdf") || strings.Contains(got, key) {
		t.Errorf("a source with the key in it came as %s, %v", got, err)
	}
	_, err = app.Check(eval.App{HTTP: eval.HTTP{URL: "https://example.com", SourcesPath: "f"}}, nil)
	if !eval.ProblemsIn(err).Has("sources_path") {
		t.Errorf("a sources path without a passages path gave %v", err)
	}
}
