package llmtest

import (
	"fmt"
	"strings"
)

// FailuresCSV is a set of recorded outputs that lack their reference. Of every six, three give a price in dollars, two
// refuse, and one is nonsense. One more row passes.
func FailuresCSV(failures int) string {
	csv := "query,reference,output\n"
	for i := range failures {
		output := []string{"%d dollars.", "I cannot price lamp %d.", "%d dollars.", "I cannot price lamp %d.", "%d dollars.", "Blue %d."}[i%6]
		csv += fmt.Sprintf("What does lamp %d cost?,euros,%s\n", i, fmt.Sprintf(output, i))
	}
	return csv + "What does the desk cost?,euros,90 euros.\n"
}

// Themes answers the calls that sort the rows of FailuresCSV into the themes "Wrong <b>currency</b>" and "Refusal".
func Themes(call Call) Response {
	if !strings.Contains(call.User, "<data_themes>") {
		return Response{Text: `{"themes": [{"description": "It declines.", "name": "Refusal"},
			{"description": "It answers in dollars.", "name": "Wrong <b>currency</b>"}, {"description": "The rest.", "name": "Other"}]}`}
	}
	var entries []string
	for i, failure := range strings.Split(call.User, "\nCase ")[1:] {
		theme := "other"
		if strings.Contains(failure, "dollars") {
			theme = "Wrong <b>currency</b>"
		} else if strings.Contains(failure, "cannot") {
			theme = "refusal"
		}
		entries = append(entries, fmt.Sprintf(`{"n": %d, "fault": "f", "theme": %q}`, i+1, theme))
	}
	return Response{Text: `{"cases": [` + strings.Join(entries, ", ") + `]}`}
}
