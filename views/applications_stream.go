package views

import (
	"fmt"
	"strings"

	"assay/eval"
	"assay/eval/app"
)

// streamSentences says how a streamed reply was read. It is empty for a reply that was no stream, or could not be read.
func streamSentences(stream *app.Stream) string {
	if stream == nil || stream.Texts == 0 {
		return ""
	}
	var sentences []string
	switch {
	case stream.WholeAtEnd:
		sentences = append(sentences, "Earlier events lead up to the answer, and the last one holds it whole.")
	case stream.Texts == 1:
		sentences = append(sentences, "One event holds the whole answer.")
	case stream.Events == eval.EventsAppend:
		sentences = append(sentences, "Each event holds the next piece of the answer.")
	case stream.Events == eval.EventsReplace:
		sentences = append(sentences, "Each event holds the answer so far, so the last one is taken.")
	default:
		sentences = append(sentences, "This reply does not show how its events add up. A question with a longer answer may.")
	}
	if len(stream.LeftOut) > 0 {
		sentences = append(sentences, fmt.Sprintf("Events of these kinds were left out: %s.", strings.Join(stream.LeftOut, ", ")))
	}
	if stream.MarkedEnd {
		sentences = append(sentences, "The stream marks its end.")
	} else {
		sentences = append(sentences, "The stream closed with no end that Assay knows. If it has one, set the end marker.")
	}
	return strings.Join(sentences, " ")
}
