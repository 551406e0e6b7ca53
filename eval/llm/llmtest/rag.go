package llmtest

import (
	"fmt"
	"regexp"
	"strings"
)

var askedNumbers = regexp.MustCompile(`and no other: ([\d, ]+)\.`)

// RAGEntries returns the list in a RAG judge's reply: an object with these fields for each number that the call asks about.
func RAGEntries(call Call, fields string) string {
	var entries []string
	if asked := askedNumbers.FindStringSubmatch(call.User); asked != nil {
		for n := range strings.SplitSeq(asked[1], ", ") {
			entries = append(entries, fmt.Sprintf(`{"n": %s, %s}`, n, fields))
		}
	}
	return "[" + strings.Join(entries, ", ") + "]"
}
