package app_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"assay/eval"
)

func named(name string, data ...string) (stream string) {
	for _, text := range data {
		stream += "event: " + name + "\r\ndata: " + text + "\r\n\r\n"
	}
	return stream
}

// langServeEnd has no data.
const langServeEnd = "event: end\r\n\r\n"

func TestReadsTheStreamsOfCommonFrameworks(t *testing.T) {
	for _, c := range []struct{ name, path, kinds, reply, reasoning string }{
		{"LangServe", "$", "", named("metadata", `{"run_id":"1"}`) + named("data", `""`, `"Five"`, `" days"`) + langServeEnd, ""},
		{"LangServe's messages", "content", "", named("data", `{"content":"Five days","type":"AIMessageChunk"}`), ""},
		{"Vercel", "delta", "", events(`{"type":"reasoning-delta","delta":"Hm"}`, `{"type":"text-delta","delta":"Five days"}`,
			`{"type":"finish","finishReason":"tool-calls"}`, "[DONE]"), "Hm"},
		{"Ollama", "message.content", "", `{"message":{"content":"","thinking":"Hm"},"done":false}` + "\n" +
			`{"message":{"content":"Five days"},"done":true,"done_reason":"stop"}`, "Hm"},
		{"Anthropic", "delta.text", "", named("content_block_delta", `{"delta":{"type":"thinking_delta","thinking":"Hm"}}`,
			`{"delta":{"type":"text_delta","text":"Five days"}}`) + named("message_stop", "{}"), "Hm"},
		{"Gemini", "parts[0].text", "",
			events(`{"parts":[{"text":"Hm","thought":true}]}`, `{"parts":[{"text":"Five days"}]}`), "Hm"},
		{"vLLM", "choices[0].text", "", `{"choices":[{"text":"Five days","stop_reason":"###","finish_reason":"stop"}]}`, ""},
		{"a reason in a passage", "a", "", `{"a":"Five days","sources":[{"stop_reason":"jam"}]}`, ""},
		{"named text", "", "", named("status", "Searching") + named("token", "Five", " days") + named("done", ""), ""},
		{"another end mark", "", "", events("Five", " days", "[END]"), ""},
		{"told the stage", "a", "message/writing",
			events(`{"status":"looking","a":"Wait"}`, `{"status":"writing","a":"Five days"}`), ""},
	} {
		output, err := answerFrom(t, eval.HTTP{AnswerPath: c.path, AnswerEvents: c.kinds}, c.reply)
		if output.Text != "Five days" || output.Reasoning != c.reasoning {
			t.Errorf("%s gave %+v, %v", c.name, output, err)
		}
	}
}

func TestAFrameworksCutAnswerOrRemarkIsNoAnswer(t *testing.T) {
	for _, c := range []struct{ path, reply, words string }{
		{"output.content", `{"output":{"content":"Fi","response_metadata":{"finish_reason":"length"}}}`, "token limit"},
		{"m[-1].a", `{"m":[{"a":"?"},{"a":"Fi","response_metadata":{"stop_reason":"max_tokens"}}]}`, "token limit"},
		{"data.choices[0].text", `{"data":{"choices":[{"text":"Fi","finish_reason":"length"}]}}`, "token limit"},
		{"output.text", `{"output":{"text":"Fi"},"stopReason":"max_tokens"}`, "token limit"},
		{"a", events(`{"a":"Fi"}`, `{"type":"finish","finishReason":{"unified":"length"}}`), "token limit"},
		{"a", `{"a":"Fi","meta_info":{"finish_reason":{"type":"length"}}}`, "token limit"},
		{"a", events(`{"a":"Fi"}`, `{"type":"abort"}`, "[DONE]"), "abort"},
		{"delta.text", events(`{"message":{"stop_reason":null}}`, `{"delta":{"text":"Fi"}}`), "broke off"},
		{"a", events(`{"type":"loading","a":"One moment"}`, "[DONE]"), "does not know (loading)"},
		{"a", events(`{"type":"answer_status","a":"Writing"}`, "[DONE]"), "left out: answer_status"},
		{"a", events(`{"status":"looking","a":"Wait"}`, `{"status":"writing","a":"Five"}`), "message/looking, message/writing"},
		{"d.a", events(`{"d":{"role":"tool","a":"Found"}}`, `{"d":{"role":"assistant","a":"Five"}}`), "message/tool, message"},
		{"d.a", events(`{"event":"message","d":{"type":"hint","a":"Hi"}}`, `{"event":"message","d":{"a":"Five"}}`), "message/hint"},
		{"", named("data", `"Five"`, `" days"`) + langServeEnd, "(answer_path) to $"},
		{"", "0:\"Five\"\n" + `d:{"finishReason":"stop"}` + "\n", "Vercel AI SDK"},
	} {
		t.Run(c.words, func(t *testing.T) {
			output, err := answerFrom(t, eval.HTTP{AnswerPath: c.path}, c.reply)
			wantRowError(t, output, err, c.words)
		})
	}
}

func TestAStreamWithoutTheUsualEndIsAskedForAgain(t *testing.T) {
	for _, end := range []string{langServeEnd, events(`{"type":"complete"}`)} {
		whole := events(`{"a":"Five"}`, `{"a":" days"}`) + end
		replies := make(chan string, 3)
		for _, reply := range []string{whole, events(`{"a":"Five"}`), whole} {
			replies <- reply
		}
		close(replies)
		application := serve(t, plain, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, <-replies) })
		if outputs, errs := answerAll(t, application, "1", "2"); outputs[1].Text != "Five days" {
			t.Errorf("with %q, got %q, %v", end, outputs[1].Text, errs[1])
		}
	}
}

func TestTheMediaTypeTellsWhatOneLineCannot(t *testing.T) {
	for _, c := range []struct{ mediaType, path, reply, want string }{
		{"application/json", "", `"Five\ndays"`, "Five\ndays"},
		{"text/plain", "", `"Five days"`, `"Five days"`},
		{"application/x-ndjson", "a", `{"a":"Fi","done":false}` + "\n", "broke off"},
	} {
		application := serve(t, eval.HTTP{AnswerPath: c.path}, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.mediaType)
			_, _ = io.WriteString(w, c.reply)
		})
		output, err := application.Answer(impatient(t), rowOf("?"))
		if output.Text != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s gave %q, %v", c.mediaType, output.Text, err)
		}
	}
}
