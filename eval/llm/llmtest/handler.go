package llmtest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	embeddings := strings.HasSuffix(r.URL.Path, "/embeddings")
	if !embeddings && !strings.HasSuffix(r.URL.Path, "/chat/completions") {
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	call := readCall(r, body)
	call.Number = int(h.calls.Add(1))
	response := Response{Text: call.User}
	if h.respond != nil {
		response = h.respond(call)
	}
	if response.Hang {
		<-call.Context.Done()
		return
	}
	pause(call.Context, response.Delay)
	w.Header().Set("Content-Type", "application/json")
	maps.Copy(w.Header(), response.Header)
	switch status := cmp.Or(response.Status, http.StatusOK); {
	case response.Body != "":
		w.WriteHeader(status)
		_, _ = io.WriteString(w, response.Body)
	case status != http.StatusOK:
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"error":{"message":%s}}`, quote(cmp.Or(response.Text, http.StatusText(status))))
	case response.Endless:
		writeForever(w, call)
	case embeddings:
		writeEmbeddings(w, call, response)
	case call.Stream:
		writeStream(w, call, response)
	default:
		writeCompletion(w, call, response)
	}
}

func readCall(r *http.Request, body []byte) Call {
	call := Call{Context: r.Context(), Path: r.URL.RequestURI(), Header: r.Header, Body: body}
	for key, value := range gjson.ParseBytes(body).ForEach {
		switch key.Str {
		case "model":
			call.Model = value.Str
		case "stream":
			call.Stream = value.Bool()
		case "input":
			for _, text := range value.Array() {
				call.Input = append(call.Input, text.Str)
			}
		case "messages":
			for _, message := range value.ForEach {
				if message.Get("role").Str == "system" {
					call.System = message.Get("content").Str
				} else {
					call.User = message.Get("content").Str
				}
			}
		}
	}
	return call
}

func writeCompletion(w io.Writer, call Call, r Response) {
	body := fmt.Appendf(nil, `{"id":"chatcmpl-1","object":"chat.completion","model":%s,"choices":[{"index":0,`+
		`"message":{"role":"assistant","content":%s%s},"finish_reason":%q}],"usage":%s}`,
		quote(call.Model), quote(r.Text), wholeCalls(r), r.finishReason(), usage(call, r))
	if r.Cut {
		body = body[:len(body)/2]
	}
	_, _ = w.Write(body)
}

const (
	chunkStart = `data: {"id":"chatcmpl-1","object":"chat.completion.chunk","choices":[`
	textChunk  = chunkStart + `{"index":0,"delta":{"content":%s},"finish_reason":null}]}` + "\n\n"
)

func writeStream(w http.ResponseWriter, call Call, r Response) {
	w.Header().Set("Content-Type", "text/event-stream")
	text := r.Text
	if r.Cut {
		text = text[:runeStart(text, len(text)/2)]
	}
	for left := max(r.Chunks, 1); left > 0; left-- {
		end := runeStart(text, len(text)/left)
		fmt.Fprintf(w, textChunk, quote(text[:end]))
		text = text[end:]
		if r.ChunkDelay > 0 && left > 1 {
			_ = http.NewResponseController(w).Flush()
			pause(call.Context, r.ChunkDelay)
		}
	}
	streamCalls(w, r)
	if r.Cut {
		return
	}
	fmt.Fprintf(w, chunkStart+`{"index":0,"delta":{},"finish_reason":%q}]}`+"\n\n", r.finishReason())
	if gjson.GetBytes(call.Body, "stream_options.include_usage").Bool() {
		fmt.Fprintf(w, chunkStart+`],"usage":%s}`+"\n\n", usage(call, r))
	}
	_, _ = io.WriteString(w, "data: [DONE]\n\n")
}

func writeForever(w http.ResponseWriter, call Call) {
	piece := []byte(strings.Repeat("and on ", 2000))
	if call.Stream {
		w.Header().Set("Content-Type", "text/event-stream")
		piece = fmt.Appendf(nil, textChunk, quote(string(piece)))
	}
	for call.Context.Err() == nil {
		if _, err := w.Write(piece); err != nil {
			return
		}
	}
}

func usage(call Call, r Response) string {
	if r.NoUsage {
		return "null"
	}
	input := cmp.Or(r.InputTokens, (len(call.System)+len(call.User)+len(strings.Join(call.Input, ""))+3)/4)
	output := cmp.Or(r.OutputTokens, (len(r.Text)+3)/4)
	return fmt.Sprintf(`{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}`, input, output, input+output)
}

func quote(text string) json.RawMessage { return gjson.AppendJSONString(nil, text) }

// runeStart moves an offset forward to the start of a character.
func runeStart(text string, offset int) int {
	for offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset++
	}
	return offset
}

func pause(ctx context.Context, delay time.Duration) {
	if delay > 0 {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		}
	}
}
