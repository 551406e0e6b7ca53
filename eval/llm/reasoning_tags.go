package llm

import (
	"regexp"
	"strings"
)

// wrapper is a pair of tags between which a model writes its reasoning.
type wrapper struct{ opening, closing string }

var wrappers = []wrapper{
	{"<think>", "</think>"},                           // DeepSeek, Qwen, GLM and most others
	{"<thinking>", "</thinking>"},                     // Claude, Nova
	{"<thought>", "</thought>"},                       // Gemini, EXAONE
	{"<reasoning>", "</reasoning>"},                   // gpt-oss on Bedrock
	{"<seed:think>", "</seed:think>"},                 // Seed-OSS
	{"<mm:think>", "</mm:think>"},                     // MiniMax
	{"<think:opensource>", "</think:opensource>"},     // Hunyuan
	{"<longcat_think>", "</longcat_think>"},           // LongCat
	{"[THINK]", "[/THINK]"},                           // Magistral
	{"◁think▷", "◁/think▷"},                           // Kimi
	{"<|open|>think<|sep|>", "<|close|>think<|sep|>"}, // Kimi K3
	{"<|channel>thought", "<channel|>"},               // Gemma
	{"<|channel|>analysis<|message|>", "<|end|>"},     // gpt-oss
	{"<|START_THINKING|>", "<|END_THINKING|>"},        // Command
	{"<|begin_of_thought|>", "<|end_of_thought|>"},    // OpenThinker
}

// tagStarts holds the first character of every tag.
const tagStarts = "<[◁"

// wordWrappers are ordinary words, so they count only where the first starts the text and the second follows.
var wordWrappers = []wrapper{
	{"analysis", "assistantfinal"},                          // gpt-oss, with its control tokens dropped
	{"Here is my thought process:", "Here is my response:"}, // Granite
}

// foldedReasoning matches the start of the HTML in which Dify and Open WebUI fold reasoning away.
// Any other <details> is part of the answer.
var foldedReasoning = regexp.MustCompile(
	`^<details(?: type="reasoning"[^>]*>\s*<summary>[^<]*|[^>]*>\s*<summary>\s*Thinking(?:\.\.\.|…)?\s*)</summary>`)

// answerTokens removes the control tokens that some models put around the answer that follows their reasoning.
var answerTokens = strings.NewReplacer(
	"<|start|>assistant", "", "<|channel|>final<|message|>", "", "<|return|>", "",
	"<|open|>response<|sep|>", "", "<|close|>response<|sep|>", "", "<|close|>message<|sep|>", "",
	"<|START_RESPONSE|>", "", "<|END_RESPONSE|>", "", "<|START_TEXT|>", "", "<|END_TEXT|>", "",
	"<|begin_of_solution|>", "", "<|end_of_solution|>", "",
)

// openingAt returns the wrapper whose opening tag starts text.
func openingAt(text string) (wrapper, bool) {
	for _, w := range wrappers {
		if strings.HasPrefix(text, w.opening) {
			return w, true
		}
	}
	if !strings.HasPrefix(text, "<details") {
		return wrapper{}, false
	}
	opening := foldedReasoning.FindString(text)
	return wrapper{opening, "</details>"}, opening != ""
}

// closingAt returns the wrapper whose closing tag starts text and can stand without its opening tag.
func closingAt(text string) (wrapper, bool) {
	for _, w := range wrappers {
		// Other models end a whole answer with <|end|>.
		if strings.HasPrefix(text, w.closing) && w.closing != "<|end|>" {
			return w, true
		}
	}
	return wrapper{}, false
}
