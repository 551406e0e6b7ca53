package numbers

import (
	"context"
	"regexp"
	"strings"
)

// Place says where the result of a text that marks none was found.
type Place int

// The places are tried in this order.
const (
	// FirstLine is a number that stands alone on the first line, with its working below it.
	FirstLine Place = iota
	// Bold is a number in bold, in the last sentence that has numbers.
	Bold
	// BeforeAside is the last number apart from those of a check or a remark in brackets.
	BeforeAside
	// End is the last number.
	End
)

var (
	firstLine = regexp.MustCompile(`^[\s*#\p{Sc}]*(-?\p{Sc}?\d+(?:[.,/]\d+)*%?)[ *$]*\r?\n\s*[*#]*\pL`)
	// bold matches bold text that starts with its number, and is no label such as "**3 months:**".
	bold        = regexp.MustCompile(`(?:^|[^\w)*])\*\*((?:\pL ?= ?)?[-\p{Sc} ]*\d[^*\n]*?)(:?)\*\*(:?)`)
	sentenceEnd = regexp.MustCompile(`[.!?]\**\s|[。\n]`)
	// rangeStart matches the first half of "3 to 5", "3 or 4" or "3 and 5".
	// Its first group is set where "to" may lead to the result, as in "from 3 to 5" and "round 2.6 to 3".
	rangeStart = regexp.MustCompile(`(?i:(from |round\w* (?:up |down )?|[从由])?` +
		`(\p{Sc}?\d[\d.,/]*%?(?: or | to | and | ?(?:或者?|到|至|和) ?))(?:[a-z] ?= ?)?\p{Sc}?)$`)
)

// Conclusion returns the result of a text that marks none, in each of its forms, or nil if the text has no number.
// It stops early with ctx.
func (t Text) Conclusion(ctx context.Context) ([]Number, Place) {
	if m := firstLine.FindStringSubmatch(t.plain); m != nil {
		return whole(m[1]), FirstLine
	}
	last, before, ok := t.last(ctx)
	if !ok || ctx.Err() != nil {
		return nil, End
	}
	place := End
	if main := withoutAsides(t.plain); main != t.plain {
		if n, text, ok := (Text{main}).last(ctx); ok && n.Text != last.Text {
			last, before, place = n, text, BeforeAside
		}
	}
	// What follows an equals sign is a result, whatever is bold in the calculation.
	if inBold := lastBold(before); inBold != "" && !last.afterEquals {
		last, before, _ = Text{inBold}.last(ctx)
		place = Bold
	}
	if m := rangeStart.FindStringSubmatch(before[max(0, len(before)-maxDigits):]); m != nil && m[1] == "" {
		return whole(m[2] + last.Text), place
	}
	return []Number{last}, place
}

// last returns the text's last number, and the text before it.
func (t Text) last(ctx context.Context) (last Number, before string, ok bool) {
	t.each(func(n Number, upToEnd string) bool {
		last, before, ok = n, strings.TrimSuffix(upToEnd, n.Text), true
		return ctx.Err() == nil
	})
	return last, before, ok
}

// lastBold returns the last bold number in the sentence that text ends with. If text ends inside bold text, it
// returns "", since the number that comes next is bold itself.
func lastBold(text string) (inBold string) {
	sentences := sentenceEnd.Split(text[max(0, len(text)-maxBraced):], -1)
	sentence := sentences[len(sentences)-1]
	if strings.Count(sentence, "**")%2 == 1 {
		return ""
	}
	for _, m := range bold.FindAllStringSubmatch(sentence, -1) {
		if m[2]+m[3] == "" {
			inBold = m[1]
		}
	}
	return inBold
}
