package choices

import (
	"regexp"
	"strings"
)

// optionLine matches the start of a line that gives an option, such as "- **B.** Paris". Its group is the letter.
const optionLine = `[^\pL\d\n]*([A-Z])\**[.):、]`

var (
	// calledRight matches letters that a clause calls right: "B is correct", "A and C are correct", "B选项正确".
	calledRight = regexp.MustCompile(`\b([A-Z](?:[)*]*(?:,? and |, ?|[、和])?[(*]*[A-Z])*)[)*]*` +
		`(?: (?:is|are) (?:both |all )?\**(?:correct|right)\b| ?(?:选?项)?[均都]?是?正确)`)
	// tickedLine matches an option's line that ends in a verdict of right, and tickedFirst one that starts with a tick.
	tickedLine  = regexp.MustCompile(`(?m)^` + optionLine + `.*(?:[✅✓✔]|[-–—:(→,。][ *]*(?i:correct|正确))[^\pL\d\n]*$`)
	tickedFirst = regexp.MustCompile(`(?m)^[^\pL\d\n]*[✅✓✔]` + optionLine)
	nextOption  = regexp.MustCompile(`^.*\n` + optionLine)
	capital     = regexp.MustCompile(`[A-Z]`)
)

// judgedRight returns every letter that a text calls right while it goes through the options.
func judgedRight(text string) string {
	var letters []string
	for _, verdict := range []*regexp.Regexp{calledRight, tickedLine, tickedFirst} {
		for _, m := range verdict.FindAllStringSubmatch(text, -1) {
			letters = append(letters, capital.FindAllString(m[1], -1)...)
		}
	}
	return inOrder(strings.Join(letters, ""))
}

// optionsBelow returns the letters of the options that follow the first line of text, one to a line.
func optionsBelow(text string) (letters string) {
	for m := nextOption.FindStringSubmatch(text); m != nil && len(letters) < alphabet; m = nextOption.FindStringSubmatch(text) {
		letters, text = letters+m[1], text[len(m[0]):]
	}
	return letters
}
