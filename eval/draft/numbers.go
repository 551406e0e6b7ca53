package draft

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// Numbers reads the numbers that a form holds as text, and collects what it cannot read.
type Numbers struct{ Unread []eval.Unread }

func (r *Numbers) refuse(path, typed, message string) {
	r.Unread = append(r.Unread, eval.Unread{Problem: eval.Problem{Field: path, Message: text.Verbatim(message)}, Text: typed})
}

// optional reads a number, or nil for a blank.
func (r *Numbers) optional(path, text string) *float64 {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		r.refuse(path, text, fmt.Sprintf("“%s” is not a number. Write it like 4 or 0.5.", eval.Shorten(text, 40)))
		return nil
	}
	return &number
}

func (r *Numbers) number(path, text string, blank float64) float64 {
	return *cmp.Or(r.optional(path, text), &blank)
}

func (r *Numbers) whole(path, text string) int64 {
	number, err := strconv.ParseInt(cmp.Or(strings.TrimSpace(text), "0"), 10, 64)
	if err != nil {
		r.refuse(path, text, fmt.Sprintf("“%s” is not a whole number. Use digits alone.", eval.Shorten(text, 40)))
		return 0
	}
	return number
}

// Count reads a whole number above 0, or 0 for a blank. A typed 0 is refused:
// the spec takes 0 for "no limit", which nobody who types 0 means.
func (r *Numbers) Count(path, text string) int64 {
	r.refuseZero(path, text)
	return r.whole(path, text)
}

// Amount is Count for a number that may have a fraction.
func (r *Numbers) Amount(path, text string) float64 {
	r.refuseZero(path, text)
	return r.number(path, text, 0)
}

func (r *Numbers) refuseZero(path, text string) {
	if number, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil && number == 0 {
		r.refuse(path, text, "This must be above 0.")
	}
}

// NumberValue writes a number for a field in which blank stands for zero.
func NumberValue[N int | int64 | float64](n N) string {
	if n == 0 {
		return ""
	}
	return OptionalValue(new(float64(n)))
}

// OptionalValue writes a number for a field in which blank stands for nil.
func OptionalValue(n *float64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatFloat(*n, 'f', -1, 64)
}
