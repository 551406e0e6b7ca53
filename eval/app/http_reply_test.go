package app_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/call"
)

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

func impatient(t *testing.T) context.Context {
	return call.WithCaller(t.Context(), &call.Caller{Impatient: true})
}

func answerFrom(t *testing.T, spec eval.HTTP, reply string) (eval.Output, error) {
	t.Helper()
	application := serve(t, spec, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, reply) })
	ctx := impatient(t)
	output, err := application.Answer(ctx, rowOf("?"))
	if held, ok := errors.AsType[*app.Held](err); ok {
		usage := output.Usage
		output, err = held.Answer(ctx, rowOf("?"))
		output.Usage = usage
	}
	return output, err
}

var (
	plain        = eval.HTTP{AnswerPath: "a"}
	dify         = eval.HTTP{Preset: "dify"}
	difyWorkflow = eval.HTTP{Preset: "dify-workflow"}
	ragflow      = eval.HTTP{Preset: "ragflow", ChatID: "c1"}
	fastGPT      = eval.HTTP{Preset: "fastgpt"}
	anythingLLM  = eval.HTTP{Preset: "anythingllm"}
)

const (
	difyDetails = `"metadata":{"usage":{"prompt_tokens":3,"completion_tokens":4},` +
		`"retriever_resources":[{"content":"one"},{"content":"two"}]}`
	difyEnd       = `{"event":"message_end",` + difyDetails + `}`
	difyRetrieval = `{"event":"node_finished","data":{"node_type":"knowledge-retrieval",` +
		`"outputs":{"result":[{"content":"one"},{"content":"two"}]}}}`
	difyModel = `{"event":"node_finished","data":{"node_type":"llm",` +
		`"outputs":{"text":"A draft","usage":{"prompt_tokens":3,"completion_tokens":4}}}}`
	ragflowChunks = `"reference":{"chunks":[{"content":"one"},{"content":"two"}]}`
	fastGPTNodes  = `[{"quoteList":[{"q":"one","a":""}]},{"toolDetail":[{"quoteList":[{"q":"","a":"two"},{"q":"one"}]}]}]`
)

func difyFinished(status, outputs string) string {
	return `{"event":"workflow_finished","data":{"status":"` + status + `","outputs":` + outputs + `,"total_tokens":7}}`
}

func TestReadsAnswers(t *testing.T) {
	for _, c := range []struct {
		name     string
		spec     eval.HTTP
		reply    string
		passages bool
		tokens   int64
	}{
		{"plain text", eval.HTTP{}, "Five days", false, 0},
		{"text events", eval.HTTP{}, events("Five", " days", "[DONE]"), false, 0},
		{"gjson paths", eval.HTTP{AnswerPath: "r.0.t", PassagesPath: "d.#.t", UsagePath: "u"},
			`{"r":[{"t":"Five days"}],"d":[{"t":"one"},{"t":"two"}],"u":{"input_tokens":1,"output_tokens":2},"error":null}`, true, 3},
		{"bracket paths", eval.HTTP{AnswerPath: "$.r[-1].t", PassagesPath: "d[].p[*].t"},
			`{"r":[{"t":"?"},{"t":"Five days"}],"d":[{"p":[{"t":"one"}]},{"p":[{"t":"two"}]}]}`, true, 0},
		{"a list at the top", eval.HTTP{AnswerPath: "[0].t", PassagesPath: "[0].d[]"},
			`[{"t":"Five days","d":["one","two"]}]`, true, 0},
		{"nothing retrieved", eval.HTTP{AnswerPath: "a", PassagesPath: "d[].t"}, `{"a":"Five days","d":[]}`, false, 0},
		{"reasoning", plain, `{"a":"<think>Hm</think>Five days"}`, false, 0},
		{"pieces", plain, events(`{"a":"Five"}`, `{"ping":1}`, `{"a":" days"}`), false, 0},
		{"a status event", plain, events(`{"type":"status","a":"Searching"}`, `{"type":"token","a":"Five days"}`), false, 0},
		{"a named status event", plain, events(`{"a":"Five"}`) + "event: tool_call\n" + events(`{"a":"lookup"}`, `{"a":" days"}`),
			false, 0},
		{"a status beside the answer", eval.HTTP{AnswerPath: "d.a"},
			events(`{"d":{"type":"searchProgress","a":"50%"}}`, `{"d":{"a":"Five days"}}`), false, 0},
		{"a status among text", eval.HTTP{}, events(`{"status":"searching"}`, "Five", " days", `{"done":true}`), false, 0},
		{"a last kind that repeats", plain,
			events(`{"type":"delta","a":"Five"}`, `{"type":"delta","a":" days"}`, `{"type":"final","a":"Five days"}`), false, 0},
		{"told the kinds", eval.HTTP{AnswerPath: "a", AnswerEvents: "step, last"},
			events(`{"type":"hello","a":"Hi"}`, `{"type":"step","a":"Five"}`, `{"type":"last","a":" days"}`), false, 0},
		{"null passages", eval.HTTP{AnswerPath: "a", PassagesPath: "d[].t"}, `{"a":"Five days","d":null}`, false, 0},
		{"no key for passages", eval.HTTP{AnswerPath: "a", PassagesPath: "d"}, `{"a":"Five days"}`, false, 0},
		{"objects as passages", eval.HTTP{AnswerPath: "a", PassagesPath: "d"},
			`{"a":"Five days","d":[{"page_content":"one","metadata":{"page":3}},{"id":2,"text":"two"},{}]}`, true, 0},
		{"a reason that means finished", plain, `{"a":"Five days","stop_reason":"end_turn"}`, false, 0},
		{"told to replace", eval.HTTP{AnswerPath: "a", Events: "replace"}, events(`{"a":"Wait"}`, `{"a":"Five days"}`),
			false, 0},
		{"an end marker", eval.HTTP{AnswerPath: "a", EndMarker: "<eos>"}, events(`{"a":"Five days"}`, "<eos>"), false, 0},
		{"JSON lines", plain, `{"a":"Five","done":false}` + "\n" + `{"a":" days","done":true}`, false, 0},
		{"Dify, blocking", dify, `{"event":"message","answer":"Five days",` + difyDetails + `}`, true, 7},
		{"Dify, no citations", dify, events(`{"event":"message","answer":"Five days"}`, `{"event":"message_end"}`), false, 0},
		{"Dify's agent", dify, "event: ping\n\n" + events(`{"event":"agent_message","answer":"Five"}`,
			`{"event":"agent_message","answer":" days "}`, `{"event":"message","answer":"Five days"}`, difyEnd), true, 7},
		{"Dify's moderation", dify, events(`{"event":"message","answer":"Rude"}`,
			`{"event":"message_replace","answer":"Five days"}`, difyEnd), true, 7},
		{"RAGFlow", ragflow, `{"code":0,"data":{"answer":"Five days",` + ragflowChunks + `}}`, true, 0},
		{"RAGFlow, streamed", ragflow, events(`{"code":0,"data":{"answer":"Five","reference":{}}}`,
			`{"code":0,"data":{"answer":" days",`+ragflowChunks+`}}`, `{"code":0,"data":true}`), true, 0},
		{"RAGFlow's citations", ragflow, `{"code":0,"data":{"answer":"Five [ID:0] days [ID:1][ID:12]",` + ragflowChunks + `}}`,
			true, 0},
		{"Dify's chatflow, with no message_end", dify, events(difyRetrieval, `{"event":"message","answer":"Five days"}`,
			difyFinished("succeeded", `{"answer":"Five days"}`)), true, 0},
		{"Dify's chatflow, with message_end last", dify, events(`{"event":"message","answer":"Five days"}`,
			difyFinished("partial-succeeded", "{}"), difyEnd), true, 7},
		{"Dify's workflow", difyWorkflow, events(difyRetrieval, `{"event":"text_chunk","data":{"text":"Five"}}`, difyModel,
			difyFinished("succeeded", `{"result":"Five days"}`)), true, 7},
		{"Dify's workflow, by its URL", eval.HTTP{Preset: "dify", URL: "/v1/workflows/run", AnswerPath: "data.outputs.text"},
			events(difyModel, difyFinished("succeeded", `{"text":"Five days","tone":"dry"}`)), false, 7},
		{"Dify's workflow, blocking", difyWorkflow,
			`{"task_id":"t","data":{"status":"succeeded","outputs":{"result":"Five days"},"error":null,"total_tokens":7}}`, false, 0},
		{"FastGPT's quotes without text", fastGPT,
			`{"responseData":[{"quoteList":[{"id":"q1","sourceName":"a.txt"}]}],"choices":[{"message":{"content":"Five days"}}]}`,
			false, 0},
		{"FastGPT's quotes in a variable", eval.HTTP{Preset: "fastgpt", PassagesPath: "newVariables.quotes[].q"},
			`{"newVariables":{"quotes":[{"q":"one"},{"q":"two"}]},"choices":[{"message":{"content":"Five days"}}]}`, true, 0},
		{"AnythingLLM's short pinned document", anythingLLM,
			`{"textResponse":"Five days","sources":[{"text":"one...continued on in source document..."},{"text":"two"}]}`, true, 0},
		{"FastGPT", fastGPT, `{"responseData":` + fastGPTNodes + `,"usage":{"prompt_tokens":1,"completion_tokens":1},` +
			`"choices":[{"message":{"content":"Five days"}}]}`, true, 0},
		{"FastGPT, with tools", fastGPT,
			`{"choices":[{"message":{"content":[{"type":"tool"},{"type":"text","text":{"content":"Five days"}}]}}]}`, false, 0},
		{"FastGPT, streamed", fastGPT, events(`{"choices":[{"delta":{"content":"Five days"}}]}`, "[DONE]") +
			"event: flowResponses\n" + events(fastGPTNodes), true, 0},
		{"AnythingLLM", anythingLLM, `{"textResponse":"Five days","error":null,"sources":[{"text":"one"},{"text":"two"}],` +
			`"metrics":{"prompt_tokens":5,"completion_tokens":6}}`, true, 11},
		{"AnythingLLM, as documented", anythingLLM,
			`{"textResponse":"Five days","sources":[{"chunk":"one"},{"chunk":"two"}]}`, true, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			var passages []string
			if c.passages {
				passages = []string{"one", "two"}
			}
			output, err := answerFrom(t, c.spec, c.reply)
			if err != nil || output.Text != "Five days" || !slices.Equal(output.Passages, passages) || output.Latency <= 0 ||
				output.Usage.Tokens() != c.tokens || (output.Usage.Uncounted == 1) != (c.tokens == 0) {
				t.Errorf("got %+v, %v", output, err)
			}
		})
	}
}

func TestAFailureIsNeverAnAnswer(t *testing.T) {
	for _, c := range []struct {
		spec         eval.HTTP
		reply, words string
	}{
		{plain, `{"b":"x"}`, `nothing at "a"`},
		{plain, `{"a":null}`, `nothing at "a"`},
		{plain, `{"a":" "}`, "blank"},
		{plain, "<html>Sign in</html>", `nothing at "a"`},
		{plain, `{"a":"Sorry","error":"index offline"}`, "index offline"},
		{plain, `{"a":"Sorry","success":false,"msg":"index offline"}`, "index offline"},
		{plain, `{"a":"Five`, "broke off"},
		{plain, events(`{"a":"Five"}`) + `data: {"a":" da`, "broke off"},
		{plain, events(`{"a":"Five"}`) + "event: error\n" + events("index offline"), "index offline"},
		{plain, events(`{"a":"Step one.","done":true}`, `{"a":"Fi","done":false}`), "broke off"},
		{eval.HTTP{}, `{"a":"x"}`, "Set the answer path (answer_path)"},
		{eval.HTTP{}, "<!DOCTYPE html><p>Sign in", "not plain text"},
		{eval.HTTP{}, "", "blank"},
		{eval.HTTP{AnswerPath: "a[].t"}, `{"a":[{"x":1}]}`, "nothing at"},
		{eval.HTTP{AnswerPath: "a", PassagesPath: "d[].txt"}, `{"a":"x","d":[{"t":"one"}]}`, "passages_path"},
		{eval.HTTP{AnswerPath: "a", UsagePath: "usage"}, `{"a":"x"}`, "usage_path"},
		{eval.HTTP{AnswerPath: "a", EndMarker: "<eos>"}, events(`{"a":"Five"}`), "broke off"},
		{eval.HTTP{AnswerPath: "choices[0].delta.content"},
			events(`{"choices":[{"delta":{"content":"Fi"},"finish_reason":null}]}`), "broke off"},
		{eval.HTTP{AnswerPath: "choices[0].text"}, `{"choices":[{"text":"Fi","finish_reason":"length"}]}`, "stopped before"},
		{dify, events(`{"event":"message","answer":"Five"}`), "broke off"},
		{dify, events(`{"event":"message","answer":"Five"}`, `{"event":"error","status":400,"message":"no model"}`),
			"no model"},
		{dify, events(`{"event":"workflow_finished","data":{"status":"failed","error":"no model"}}`, difyEnd), "no model"},
		{dify, events(`{"event":"message","answer":"Fi"}`, `{"event":"workflow_finished","data":{"status":"stopped"}}`, difyEnd),
			"stopped before the end"},
		{dify, events(`{"event":"message","answer":"Fi"}`, `{"event":"workflow_paused","data":{"status":"paused"}}`), "a person"},
		{difyWorkflow, events(difyModel), "broke off"},
		{difyWorkflow, events(difyFinished("succeeded", `{"text":"Five","tone":"dry"}`)), "text, tone"},
		{difyWorkflow, events(difyFinished("succeeded", `{}`)), "nothing at"},
		{plain, `{"a":"Fi","finish_reason":"content_filter: RECITATION"}`, "content filter"},
		{plain, `{"a":"Fi","finish_reason":"interrupted"}`, "interrupted"},
		{plain, events(`{"a":"Fi"}`, `{"choices":[{"finish_reason":"network_error"}]}`, "[DONE]"), "network_error"},
		{plain, events(`{"a":"Fi"}`, `{"type":"message_delta","delta":{"stop_reason":"max_tokens"}}`), "token limit"},
		{plain, events(`{"type":"hello","a":"Hi"}`, `{"type":"token","a":"Five"}`), "hello, token"},
		{plain, events(`{"type":"status","a":"Searching"}`, "[DONE]"), "left out: status"},
		{plain, events(`{"a":"30"}`, `{"a":"308"}`, "[DONE]"), "“30308” or “308”"},
		{eval.HTTP{}, events("Use ", `{"a":1}`, "[DONE]"), "message, json"},
		{eval.HTTP{}, events(`{"a":"x"}`, "[DONE]"), "Set the answer path"},
		{plain, `{"a":"Write to help@` + secretHeader + `.com"}`, "X-Tenant"},
		{eval.HTTP{AnswerPath: "a", PassagesPath: "d"}, `{"a":"x","d":["` + key + `"]}`, "its own key"},
		{ragflow, `{"code":0,"data":{"answer":"Fi...\nThe answer is truncated by your chosen LLM due to its limitation."}}`,
			"stopped before the end"},
		{ragflow, `{"code":0,"data":{"answer":"五······\n由于大模型的上下文窗口大小限制，回答已经被大模型截断。"}}`,
			"stopped before the end"},
		{ragflow, `{"code":0,"data":{"answer":"Fi...\nFor the content length reason, it stopped, continue?"}}`,
			"stopped before the end"},
		{ragflow, `{"code":102,"message":"Chat not found!"}`, "Chat not found"},
		{ragflow, `{"code":0,"data":{"answer":"**ERROR**: no model"}}`, "no model"},
		{fastGPT, `{"error":"no model","choices":[{"message":{"content":"Fi"}}]}`, "no model"},
		{anythingLLM, `{"type":"abort","textResponse":null,"error":"no model"}`, "no model"},
	} {
		t.Run(c.words, func(t *testing.T) {
			output, err := answerFrom(t, c.spec, c.reply)
			wantRowError(t, output, err, c.words)
		})
	}
}

func TestAServiceThatHasMarkedAnEndMustAlwaysDoSo(t *testing.T) {
	var calls atomic.Int64
	application := serve(t, plain, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, events(`{"a":"Five"}`))
		if calls.Add(1) != 2 {
			_, _ = io.WriteString(w, events(`{"a":" days"}`, "[DONE]"))
		}
	})
	for range 2 {
		if output, err := application.Answer(t.Context(), rowOf("?")); output.Text != "Five days" || output.FirstToken <= 0 {
			t.Errorf("got %+v, %v", output, err)
		}
	}
}

func TestAWrongPathHaltsBeforeItSpendsTheSet(t *testing.T) {
	application := serve(t, plain, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"b":"x"}`) })
	for range 20 {
		if _, err := application.Answer(t.Context(), rowOf("?")); eval.Halts(err) {
			return
		}
	}
	t.Error("20 paid calls in a row were of no use, and none halted")
}
