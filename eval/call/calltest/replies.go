package calltest

import (
	"fmt"
	"strings"
)

// Events returns a stream with one event for each piece of data.
func Events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

// Two chunks that make a whole stream, and the same reply without streaming.
const (
	HiChunk   = `{"choices":[{"delta":{"content":"Hi"}}]}`
	StopChunk = `{"choices":[{"delta":{},"finish_reason":"stop"}]}`
	HiReply   = `{"choices":[{"message":{"content":"Hi"},"finish_reason":"stop"}]}`
)

// Routed returns the error with which OpenRouter passes on a provider's.
// routed wraps a provider's error as OpenRouter does.
func Routed(status int, raw string) string {
	return fmt.Sprintf(`{"error":{"message":"Provider returned error","code":%d,"metadata":{"raw":%q,"is_byok":false}}}`, status, raw)
}
