package app_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/app"
)

// shapes turn the pieces of an answer into the texts of a stream's events.
var shapes = map[string]func(pieces []string) []string{
	"pieces":           func(pieces []string) []string { return pieces },
	"pieces and whole": func(pieces []string) []string { return append(pieces, strings.Join(pieces, "")) },
	"so far": func(pieces []string) (texts []string) {
		for i := range pieces {
			texts = append(texts, strings.Join(pieces[:i+1], ""))
		}
		return texts
	},
}

const longAnswer = "Refunds| arrive| within| five| working| days."

// streaming serves each query back as a stream of that shape. A bar parts the query's pieces.
func streaming(t *testing.T, shape, end string) (app.Application, *atomic.Int64) {
	var calls atomic.Int64
	return serve(t, plain, func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		var request struct{ Query string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		for _, text := range shapes[shape](strings.Split(request.Query, "|")) {
			event, _ := json.Marshal(map[string]string{"a": text})
			_, _ = io.WriteString(w, events(string(event)))
		}
		_, _ = io.WriteString(w, end)
	}), &calls
}

// answerAll asks each query, and then finishes the replies that were held.
func answerAll(t *testing.T, application app.Application, queries ...string) ([]eval.Output, []error) {
	outputs, errs := make([]eval.Output, len(queries)), make([]error, len(queries))
	for i, query := range queries {
		outputs[i], errs[i] = application.Answer(t.Context(), rowOf(query))
	}
	for i, err := range errs {
		if held, ok := errors.AsType[*app.Held](err); ok {
			outputs[i], errs[i] = held.Answer(t.Context(), rowOf(queries[i]))
		}
	}
	return outputs, errs
}

func TestALaterStreamSettlesHowEarlierOnesAreRead(t *testing.T) {
	queries := []string{"30|8", "3|0|8", "Bora |Bora ", "308", "1|10", "ha|ha|haha", longAnswer, "0|0"}
	for shape := range shapes {
		for _, end := range []string{"", events("[DONE]")} {
			application, calls := streaming(t, shape, end)
			outputs, errs := answerAll(t, application, queries...)
			for i, query := range queries {
				if errs[i] != nil || outputs[i].Text != strings.ReplaceAll(query, "|", "") {
					t.Errorf("%s, ending in %q: %s became %q, %v", shape, end, query, outputs[i].Text, errs[i])
				}
			}
			if int(calls.Load()) != len(queries) {
				t.Errorf("%s, ending in %q: %d calls for %d rows", shape, end, calls.Load(), len(queries))
			}
		}
	}
}

func TestNoStreamIsEverMisread(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 8))
	tokens := []string{"1", "0", "10", "a", " a", " and", "Bora", " Bora", " ", "\n", "==", "====", " refund", "退", "款", "."}
	for shape := range shapes {
		read := 0
		for range 60 {
			queries := make([]string, 3)
			for i := range queries {
				queries[i] = tokens[random.IntN(8)]
				for range random.IntN(14) {
					queries[i] += "|" + tokens[random.IntN(len(tokens))]
				}
			}
			application, _ := streaming(t, shape, events("[DONE]"))
			outputs, errs := answerAll(t, application, queries...)
			for i, query := range queries {
				switch want := strings.TrimSpace(strings.ReplaceAll(query, "|", "")); {
				case errs[i] == nil && strings.TrimSpace(outputs[i].Text) == want:
					read++
				case errs[i] == nil || !strings.Contains(errs[i].Error(), "no other reply has shown"):
					t.Fatalf("%s: of %q, %q became %q, %v", shape, queries, query, outputs[i].Text, errs[i])
				}
			}
		}
		if read < 60 {
			t.Errorf("%s: only %d of 180 streams were read", shape, read)
		}
	}
}

func TestAnAnswerSoFarThatIsRewrittenIsNeverJoined(t *testing.T) {
	for _, texts := range []string{"Osl▌|Oslo▌|Oslo.", "Searching|3|30|308", "3|30|308|Done", "30|8|**308**"} {
		application, _ := streaming(t, "pieces", events("[DONE]"))
		outputs, errs := answerAll(t, application, texts)
		wantRowError(t, outputs[0], errs[0], "events: replace")
	}
}

func TestAStreamAgainstTheSettledShapeIsAnError(t *testing.T) {
	application, _ := streaming(t, "pieces", events("[DONE]"))
	outputs, errs := answerAll(t, application, longAnswer, longAnswer+"|"+strings.ReplaceAll(longAnswer, "|", ""))
	wantRowError(t, outputs[1], errs[1], "do not add up")
}

func TestACutStreamIsAskedForAgainOnceAnotherMarksItsEnd(t *testing.T) {
	var calls atomic.Int64
	application := serve(t, plain, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, events(`{"a":"Refunds"}`, `{"a":" arrive"}`))
		if calls.Add(1) > 2 {
			_, _ = io.WriteString(w, events(`{"a":" soon."}`, `{"a":"Refunds arrive soon."}`, `{"type":"done"}`))
		}
	})
	outputs, errs := answerAll(t, application, "1", "2", "3")
	for i, output := range outputs {
		if output.Text != "Refunds arrive soon." || calls.Load() != 5 {
			t.Errorf("got %q, %v, in %d calls", output.Text, errs[i], calls.Load())
		}
	}
}

func TestJSONLinesThatStopAfterTheFirstAreAskedForAgain(t *testing.T) {
	const first, rest = `{"a":"Refunds"}` + "\n", `{"a":" arrive"}` + "\n" + `{"a":" soon.","done":true}` + "\n"
	for name, replies := range map[string][]string{
		"the line says that more follows": {`{"a":"Refunds","done":false}`, first + rest, first + rest},
		"an earlier reply was a stream":   {first + rest, first, first + rest},
	} {
		var calls atomic.Int64
		application := serve(t, plain, func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, replies[calls.Add(1)-1])
		})
		for _, query := range []string{"1", "2"} {
			if output, err := application.Answer(t.Context(), rowOf(query)); output.Text != "Refunds arrive soon." {
				t.Errorf("%s: got %q, %v", name, output.Text, err)
			}
		}
	}
}

func TestPlainEventsKeepWhatLooksLikeJSON(t *testing.T) {
	output, err := answerFrom(t, eval.HTTP{}, events("Write ", "{}", " or ", "[]", "[DONE]"))
	if output.Text != "Write {} or []" {
		t.Errorf("got %q, %v", output.Text, err)
	}
}

func TestAServicesReasoningIsKeptApart(t *testing.T) {
	for _, c := range []struct{ path, reply string }{
		{"a", `{"a":"<think>Oslo? No.</think>Bergen"}`},
		{"a", events(`{"type":"thinking","a":"Oslo?"}`, `{"type":"thinking","a":" No."}`, `{"type":"text","a":"Bergen"}`)},
		{"choices[0].message.content", `{"choices":[{"message":{"reasoning_content":"Oslo? No.","content":"Bergen"}}]}`},
	} {
		output, err := answerFrom(t, eval.HTTP{AnswerPath: c.path}, c.reply)
		if output.Text != "Bergen" || output.Reasoning != "Oslo? No." {
			t.Errorf("%s gave %+v, %v", c.reply, output, err)
		}
	}
}

func TestTheSizeLimitIsOnWhatIsKept(t *testing.T) {
	answer := strings.Repeat("Refunds take five days. ", 400)[:9400]
	for _, frame := range []string{"data: {\"a\":%q,\"done\":%t}\n\n", "{\"a\":%q,\"done\":%t}\n"} {
		var stream strings.Builder
		for end := 4; end <= len(answer); end += 4 {
			fmt.Fprintf(&stream, frame, answer[:end], end == len(answer))
		}
		if output, err := answerFrom(t, plain, stream.String()); output.Text != answer || stream.Len() <= eval.MaxReplyBytes {
			t.Errorf("a stream of %d bytes gave %d, %v", stream.Len(), len(output.Text), err)
		}
	}
	piece := events(`{"a":"` + strings.Repeat("x", 1<<20) + `"}`)
	output, err := answerFrom(t, plain, strings.Repeat(piece, 11)+events("[DONE]"))
	wantRowError(t, output, err, "more than 10 MB")
}

func TestAReplyIsDecodedByItsCharset(t *testing.T) {
	application := serve(t, plain, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json; charset=gbk")
		_, _ = io.WriteString(w, "{\"a\":\"\xcd\xcb\xbf\xee\"}")
	})
	if output, err := application.Answer(t.Context(), rowOf("?")); output.Text != "退款" {
		t.Errorf("got %q, %v", output.Text, err)
	}
}
