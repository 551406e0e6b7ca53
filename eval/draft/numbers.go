package draft

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// Numbers reads the numbers that a form holds as text, and collects what it cannot read.
type Numbers struct{ Unread []eval.Unread }

func (r *Numbers) refuse(path, typed string, message text.Message) {
	r.Unread = append(r.Unread, eval.Unread{Problem: eval.Problem{Field: path, Message: message}, Text: typed})
}

// Problems has a problem for each number that could not be read.
func (r *Numbers) Problems() (problems eval.Problems) {
	for _, unread := range r.Unread {
		problems = append(problems, unread.Problem)
	}
	return problems
}

// Optional reads a number, or nil for a blank.
func (r *Numbers) Optional(path, typed string) *float64 {
	if strings.TrimSpace(typed) == "" {
		return nil
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(typed), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		r.refuse(path, typed, text.New("“%s” is not a number. Write it like 4 or 0.5.", eval.Shorten(typed, 40)))
		return nil
	}
	return &number
}

func (r *Numbers) number(path, typed string, blank float64) float64 {
	return *cmp.Or(r.Optional(path, typed), &blank)
}

func (r *Numbers) whole(path, typed string) int64 {
	number, err := strconv.ParseInt(cmp.Or(strings.TrimSpace(typed), "0"), 10, 64)
	if err != nil {
		r.refuse(path, typed, text.New("“%s” is not a whole number. Use digits alone.", eval.Shorten(typed, 40)))
		return 0
	}
	return number
}

// Count reads a whole number above 0, or 0 for a blank. A typed 0 is refused:
// the spec takes 0 for "no limit", which nobody who types 0 means.
func (r *Numbers) Count(path, typed string) int64 {
	r.refuseZero(path, typed)
	return r.whole(path, typed)
}

// Amount is Count for a number that may have a fraction.
func (r *Numbers) Amount(path, typed string) float64 {
	r.refuseZero(path, typed)
	return r.number(path, typed, 0)
}

func (r *Numbers) refuseZero(path, typed string) {
	if number, err := strconv.ParseFloat(strings.TrimSpace(typed), 64); err == nil && number == 0 {
		r.refuse(path, typed, text.New("This must be above 0."))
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
