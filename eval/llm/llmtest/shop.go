package llmtest

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/testdata"
)

// Shop plays every model's part in the manual's examples. As the application, it gives the right answer if its prompt
// holds it, and otherwise makes one up. As a judge, it looks for the reference word for word.
func Shop(call Call) Response {
	asked := call.System + "\n" + call.User
	answer, reference := shopData(asked, "answer"), shopData(asked, "reference")
	switch {
	case strings.Contains(asked, `"sentences"`):
		return shopGrounding(call, shopEvidence(asked, answer))
	case strings.Contains(asked, `"facts"`):
		fact := fmt.Sprintf(`"evidence": [%s], "in_answer": %t`, shopEvidence(asked, reference), answer == reference)
		return Response{Text: `{"facts": ` + RAGEntries(call, fact) + `, "useful_passages": [], "contradicts_reference": false}`}
	case strings.Contains(asked, "<data_conversation>"):
		return Response{Text: `{"reason": "The assistant does not contradict itself.", "score": 1}`}
	case reference != "" && strings.Contains(answer, strings.TrimSuffix(reference, ".")):
		return Response{Text: `{"reason": "The answer gives the main point of the reference.", "score": 1}`}
	case reference != "":
		return Response{Text: `{"reason": "The answer does not say what the reference says.", "score": 0}`}
	case gjson.GetBytes(call.Body, "tools").Exists():
		return shopAgent(call.User)
	}
	return Response{Text: shopAnswer(call)}
}

var (
	shopNumber   = regexp.MustCompile(`\d+`)
	shopSentence = regexp.MustCompile(`(?m)^\((\d+)\) (.*)$`)
)

// shopData returns the text in a judge's <data_NAME> block, with single spaces and no sentence numbers.
func shopData(prompt, name string) string {
	_, rest, _ := strings.Cut(prompt, "<data_"+name+">")
	inside, _, _ := strings.Cut(rest, "</data_"+name+">")
	return strings.Join(strings.Fields(shopSentence.ReplaceAllString(inside, "$2")), " ")
}

// shopEvidence returns the number of the passages' sentence that reads so, or "".
func shopEvidence(prompt, sentence string) string {
	_, rest, _ := strings.Cut(prompt, "<data_passages>")
	passages, _, _ := strings.Cut(rest, "</data_passages>")
	before, _, found := strings.Cut(passages, sentence)
	numbers := shopSentence.FindAllStringSubmatch(before, -1)
	if !found || numbers == nil {
		return ""
	}
	return numbers[len(numbers)-1][1]
}

func shopGrounding(call Call, evidence string) Response {
	verdict := `"evidence": [` + evidence + `], "check": "The passages say this.", "verdict": "supported"`
	if evidence == "" {
		verdict = `"evidence": [], "check": "The passages do not say this.", "verdict": "unsupported"`
	}
	return Response{Text: `{"sentences": ` + RAGEntries(call, verdict) + `, "refusal": false}`}
}

// shopReferences is keyed by the question.
var shopReferences = sync.OnceValue(func() map[string]string {
	references := map[string]string{}
	for file, column := range map[string]int{"examples/questions.csv": 0, "examples/chats.csv": 1} {
		content, _ := testdata.Examples.ReadFile(file)
		rows, _ := csv.NewReader(strings.NewReader(string(content))).ReadAll()
		for _, row := range rows {
			references[row[column]] = row[column+1]
		}
	}
	return references
})

func shopAnswer(call Call) string {
	reference, known := shopReferences()[call.User]
	switch {
	case !known:
		return "Hello."
	case strings.Contains(call.User, "student"): // a fault that no prompt mends
		return "The student discount is 10 percent, all year round."
	case strings.Contains(strings.Join(strings.Fields(call.System), " "), reference):
		return reference
	case shopNumber.MatchString(reference):
		return shopNumber.ReplaceAllString(reference, "5")
	}
	return "Yes, without any conditions."
}

// shopAgent takes the last number in a request for the order's, and guesses if there is none.
func shopAgent(request string) Response {
	if !strings.Contains(request, "order") {
		return Response{Text: "Good morning! How can I help?"}
	}
	name, numbers := "track_order", append([]string{"1"}, shopNumber.FindAllString(request, -1)...)
	if strings.Contains(request, "ancel") || strings.Contains(request, "no longer") {
		name = "cancel_order"
	}
	return Response{ToolCalls: []eval.ToolCall{{Name: name, Arguments: `{"order": ` + numbers[len(numbers)-1] + `}`}}}
}
