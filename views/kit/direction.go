package kit

import "assay/eval/text"

// Isolated is Name for plain text. See text.Isolated.
func Isolated(name string) string { return text.Isolated(name) }

// IsolateNames applies Isolated to the names within a finished sentence.
func IsolateNames(sentence string, names ...string) string {
	return text.IsolateNames(sentence, names...)
}
