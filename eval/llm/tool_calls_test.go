package llm_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/llm"
	"assay/eval/llm/llmtest"
)

const trackTool = `[{"type":"function","function":{"name":"track"}}]`

func chatWithTools(t *testing.T, stream bool, respond func(llmtest.Call) llmtest.Response) (llm.Reply, error) {
	t.Helper()
	client := llm.NewPool().Client(llmtest.New(t, respond).Model("m"), llmtest.Access("", eval.Limits{}))
	return client.Chat(t.Context(), llm.Request{User: "Where are 7 and 8?", Tools: trackTool, Stream: stream})
}

func TestToolsAreSentAndCallsKeptStreamedOrNot(t *testing.T) {
	t.Parallel()
	want := []eval.ToolCall{{ID: "call_1", Name: "track", Arguments: `{"city": "北京"}`}, {ID: "call_2", Name: "track", Arguments: `{"order": `}}
	for _, stream := range []bool{false, true} {
		reply, err := chatWithTools(t, stream, func(call llmtest.Call) llmtest.Response {
			if sent := gjson.GetBytes(call.Body, "tools").Raw; sent != trackTool {
				t.Errorf("tools sent = %s", sent)
			}
			return llmtest.Response{ToolCalls: want}
		})
		if err != nil || !slices.Equal(reply.ToolCalls, want) || stream != (reply.FirstToken > 0) {
			t.Errorf("stream %v: reply = %+v, %v", stream, reply, err)
		}
	}
}

func TestToolsAreNeverDroppedToSuitAServer(t *testing.T) {
	t.Parallel()
	_, err := chatWithTools(t, true, func(call llmtest.Call) llmtest.Response {
		if gjson.GetBytes(call.Body, "tools").Exists() {
			return llmtest.Response{Status: http.StatusBadRequest, Text: "gemma does not support tools"}
		}
		return llmtest.Response{Text: "I cannot look that up."}
	})
	if err == nil || !strings.Contains(err.Error(), "does not support tools") {
		t.Errorf("error = %v", err)
	}
}

func TestEachServersWayOfStreamingCalls(t *testing.T) {
	t.Parallel()
	const (
		seven = `"function":{"name":"track","arguments":"{\"order\":7}"}`
		eight = `"function":{"name":"track","arguments":"{\"order\":8}"}`
		start = `"function":{"name":"track","arguments":"{\"order\":"}`
	)
	for name, pieces := range map[string][]string{
		"Gemini, no index":     {`"id":"",` + seven, `"id":"",` + eight},
		"Ollama, whole":        {`"id":"a","index":0,` + seven, `"id":"b","index":1,` + eight},
		"one index for all":    {`"id":"a","index":0,` + seven, `"id":"b","index":0,` + start, `"index":0,"function":{"arguments":"8}"}`},
		"one ID for all":       {`"id":"a","index":0,` + seven, `"id":"a","index":1,` + eight},
		"DashScope, empty IDs": {`"id":"a","index":0,` + start, `"id":"","index":0,"function":{"name":"","arguments":"7}"}`, `"id":"b","index":1,` + eight},
		"name repeated":        {`"index":0,` + start, `"index":0,"function":{"name":"track","arguments":"7}"}`, `"index":1,` + eight},
		"objects":              {`"function":{"name":"track","arguments":{"order":7}}`, `"function":{"name":"track","arguments":{"order":8}}`},
		"interleaved": {
			`"id":"a","index":0,` + start, `"id":"b","index":1,` + start,
			`"index":0,"function":{"arguments":"7}"}`, `"index":1,"function":{"arguments":"8}"}`,
		},
	} {
		body := ""
		for _, piece := range pieces {
			body += `data: {"choices":[{"delta":{"content":null,"tool_calls":[{` + piece + "}]}}]}\n\n"
		}
		body += `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}` + "\n\ndata: [DONE]\n\n"
		reply, err := chatWithTools(t, true, func(llmtest.Call) llmtest.Response {
			return llmtest.Response{Body: body, Header: http.Header{"Content-Type": {"text/event-stream"}}}
		})
		if got := eval.CallsText(reply.ToolCalls); err != nil || got != `track({"order":7})`+"\n"+`track({"order":8})` {
			t.Errorf("%s: calls = %s, %v", name, got, err)
		}
	}
}

func TestToolsAmongTheParametersAreNeverDroppedEither(t *testing.T) {
	t.Parallel()
	provider := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if gjson.GetBytes(call.Body, "tools").Exists() {
			return llmtest.Response{Status: http.StatusBadRequest, Text: "gemma does not support tools"}
		}
		return llmtest.Response{Text: "I cannot look that up."}
	})
	client := llm.NewPool().Client(provider.Model("m"), llmtest.Access("", eval.Limits{}))
	reply, err := client.Chat(t.Context(), llm.Request{User: "Where is 7?", Params: eval.Params{"tools": []any{"track"}}})
	if err == nil || !strings.Contains(err.Error(), "does not support tools") {
		t.Errorf("got %q, %v", reply.Text, err)
	}
}
