package text

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

var verbs = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[+#0-9.]*(?:\[(\d+)\])?[a-z%]`) })

// closeGaps takes out each space beside a verb that would stand between two Chinese characters, or beside Chinese
// punctuation. A translator leaves one there for a Latin name or a number, and cannot know that the argument is neither.
func closeGaps(format string, args []any) string {
	if !strings.Contains(format, " ") {
		return format
	}
	literals, placed, values := splitFormat(format, args)
	var closed strings.Builder
	for i, literal := range literals {
		var before, after string
		if i > 0 {
			before = values[i-1]
		}
		if i < len(values) {
			after = values[i]
		}
		if rest, spaced := strings.CutPrefix(literal, " "); spaced && touch(before, rest+after) {
			literal = rest
		}
		if rest, spaced := strings.CutSuffix(literal, " "); spaced && touch(before+rest, after) {
			literal = rest
		}
		closed.WriteString(literal)
		if i < len(placed) {
			closed.WriteString(placed[i])
		}
	}
	return closed.String()
}

// splitFormat returns a format's verbs, the text around them, and each verb's argument if that is shown as it is.
func splitFormat(format string, args []any) (literals, placed, values []string) {
	from, next := 0, 1
	for _, at := range verbs().FindAllStringSubmatchIndex(format, -1) {
		verb, value := format[at[0]:at[1]], "0"
		if verb == "%%" {
			continue
		}
		if at[2] >= 0 {
			next, _ = strconv.Atoi(format[at[2]:at[3]])
		}
		if next >= 1 && next <= len(args) && !strings.HasSuffix(verb, "q") {
			if words, ok := args[next-1].(string); ok {
				value = words
			}
		}
		literals, placed, values = append(literals, format[from:at[0]]), append(placed, verb), append(values, value)
		from, next = at[1], next+1
	}
	return append(literals, format[from:]), placed, values
}

// touch reports whether two texts follow each other without a space.
func touch(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	return isWideMark(last) || isWideMark(first) || isChinese(last) && (isChinese(first) || first == '“') || last == '”' && isChinese(first)
}

func isChinese(r rune) bool { return unicode.Is(unicode.Han, r) }

// isWideMark reports whether r is punctuation that brings its own space.
func isWideMark(r rune) bool { return strings.ContainsRune("，。、；：？！（）", r) }
