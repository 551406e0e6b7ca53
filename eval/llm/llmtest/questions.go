package llmtest

import (
	"fmt"
	"regexp"
	"strings"
)

// Lockers returns a document that WriteQuestion can ask about, with a paragraph for each of count towns from first on.
func Lockers(first, count int) string {
	var b strings.Builder
	for town := first; town < first+count; town++ {
		fmt.Fprintf(&b, "The parcel locker of town%d opens with the code %d, on every day of the week.\n\n", town, 7000+town)
	}
	return b.String()
}

var locker = regexp.MustCompile(`locker of (town\d+) opens with the code (\d+)`)

// WriteQuestion answers the calls that write and check questions on Lockers, so that each passes the checks.
func WriteQuestion(call Call) Response {
	found := locker.FindAllStringSubmatch(call.User, 2)
	say := func(format string, args ...any) Response { return Response{Text: fmt.Sprintf(format, args...)} }
	switch {
	case strings.Contains(call.System, `"answered"`):
		return say(`{"reason": "They only give codes.", "answered": "no"}`)
	case found == nil:
		return say("I see no locker.")
	case strings.Contains(call.User, "keywords"):
		return say(`{"question": "Who painted %s?", "keywords": "paint colour"}`, found[0][1])
	case strings.Contains(call.User, "quote2"):
		return say(`{"quote": %q, "quote2": %q, "question": "Which codes open %s and %s?", "answer": "%s and %s"}`,
			found[0][0], found[1][0], found[0][1], found[1][1], found[0][2], found[1][2])
	}
	return say(`{"quote": %q, "question": "Which code opens %s?", "answer": %q}`, found[0][0], found[0][1], found[0][2])
}
