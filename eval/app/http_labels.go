package app

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// labels are what an event says about its own text.
type labels struct {
	// name is the event's own, and kind the "type" or the like in its data.
	name, kind string
	// stage is its other labels, such as "status" and "role". Services use those too freely for their words to be
	// trusted, but texts of different stages are never joined unasked.
	stage string
}

// These two stand in for the kind of an event that has neither a kind nor a name.
const (
	kindMessage = "message"
	kindJSON    = "json" // a JSON object in a stream of plain text
)

// The words by which a name or a kind says what an event's text is. The user is asked about any other.
var (
	answerWords = strings.Fields("answer response reply message msg text content token tokens delta chunk block part " +
		"partial data output result completion generation stream streaming chat model llm ai assistant bot on run " +
		"final full complete completed finish finished done end")
	reasoningWords = strings.Fields("reasoning think thinking thought thoughts")
	statusWords    = strings.Fields("status progress step search searching retrieval retrieving tool function " +
		"source sources citation citations reference references suggestion suggestions title " +
		"log debug trace info notice warning meta metadata usage ping heartbeat keepalive")
	wordPattern = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	// acronymPattern finds the end of "AI" in "AIMessage".
	acronymPattern = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
)

func wordsOf(label string) []string {
	words := wordPattern.FindAllString(acronymPattern.ReplaceAllString(label, "$1 $2"), -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

func hasWord(label string, wanted []string) bool {
	return slices.ContainsFunc(wordsOf(label), func(word string) bool { return slices.Contains(wanted, word) })
}

// mainLabel is the kind, or failing that the name.
func (l labels) mainLabel() string { return cmp.Or(l.kind, l.name, kindMessage) }

// String is how users see the event's kind, and name it in answer_events.
func (l labels) String() string {
	if l.stage == "" {
		return l.mainLabel()
	}
	return l.mainLabel() + "/" + l.stage
}

func (l labels) among(kinds []string) bool {
	return slices.ContainsFunc(kinds, func(kind string) bool {
		return kind == l.name || kind == l.mainLabel() || kind == l.String()
	})
}

func (l labels) saysAnswer() bool {
	words := wordsOf(l.mainLabel())
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(answerWords, word) })
}

func (l labels) saysReasoning() bool { return hasWord(l.name+" "+l.kind+" "+l.stage, reasoningWords) }

func (l labels) saysStatus() bool { return hasWord(l.name+" "+l.kind, statusWords) }

// labelsOf finds an event's labels at the top of its data, and then beside the answer.
func (f *format) labelsOf(name string, document gjson.Result) labels {
	var kinds, stages []string
	for _, place := range slices.Compact([]path{"", f.answer.parent()}) {
		holder := place.in(document).Map()
		if place == f.answer.parent() {
			delete(holder, f.answer.lastKey()) // a reply such as {"type": "refund"} may be the answer itself
		}
		kinds = append(kinds, holder["type"].Str, holder["event"].Str, holder["kind"].Str)
		stages = append(stages, holder["status"].Str, holder["stage"].Str, holder["phase"].Str, holder["step"].Str)
		// An answer's role is left out, since only its first piece may name it.
		if role := holder["role"].Str; !slices.Contains([]string{"assistant", "model", "ai"}, role) {
			stages = append(stages, role)
		}
		if holder["thought"].Type == gjson.True {
			stages = append(stages, "thought")
		}
	}
	kind := cmp.Or(kinds...)
	stages = slices.DeleteFunc(append(kinds, stages...), func(label string) bool { return label == "" || label == kind })
	return labels{name: name, kind: kind, stage: strings.Join(stages, "/")}
}
