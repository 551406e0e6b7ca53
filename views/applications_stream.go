package views

import (
	"assay/eval"
	"assay/eval/app"
	"assay/eval/text"
)

// streamSentences says how a streamed reply was read. It is empty for a reply that was no stream, or could not be read.
func streamSentences(stream *app.Stream) text.Message {
	if stream == nil || stream.Texts == 0 {
		return text.Message{}
	}
	var sentences []text.Message
	switch {
	case stream.WholeAtEnd:
		sentences = append(sentences, text.New("Earlier events lead up to the answer, and the last one holds it whole."))
	case stream.Texts == 1:
		sentences = append(sentences, text.New("One event holds the whole answer."))
	case stream.Events == eval.EventsAppend:
		sentences = append(sentences, text.New("Each event holds the next piece of the answer."))
	case stream.Events == eval.EventsReplace:
		sentences = append(sentences, text.New("Each event holds the answer so far, so the last one is taken."))
	default:
		sentences = append(sentences, text.New("This reply does not show how its events add up. A question with a longer answer may."))
	}
	if len(stream.LeftOut) > 0 {
		sentences = append(sentences, text.New("Events of these kinds were left out: %s.", text.Commas(stream.LeftOut)))
	}
	if stream.MarkedEnd {
		sentences = append(sentences, text.New("The stream marks its end."))
	} else {
		sentences = append(sentences, text.New("The stream closed with no end that Assay knows. If it has one, set the end marker."))
	}
	return text.Sentences(sentences...)
}
