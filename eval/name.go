package eval

import "fmt"

// NumberedName returns the nth name in the series "name", "name (2)", "name (3)", within the limit on names.
func NumberedName(name string, n int) string {
	suffix := ""
	if n > 1 {
		suffix = fmt.Sprintf(" (%d)", n)
	}
	return Shorten(name, MaxNameLength-len(suffix)) + suffix
}
