package web

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"assay/eval"
)

// numberReader reads the numbers that a form holds as text, and collects what it cannot read.
type numberReader struct{ unread []eval.Unread }

func (r *numberReader) refuse(path, text, message string) {
	r.unread = append(r.unread, eval.Unread{Problem: eval.Problem{Field: path, Message: message}, Text: text})
}

// optional reads a number, or nil for a blank.
func (r *numberReader) optional(path, text string) *float64 {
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

func (r *numberReader) number(path, text string, blank float64) float64 {
	return *cmp.Or(r.optional(path, text), &blank)
}

func (r *numberReader) whole(path, text string) int64 {
	number, err := strconv.ParseInt(cmp.Or(strings.TrimSpace(text), "0"), 10, 64)
	if err != nil {
		r.refuse(path, text, fmt.Sprintf("“%s” is not a whole number. Use digits alone.", eval.Shorten(text, 40)))
		return 0
	}
	return number
}

// count and capped read fields in which the spec takes 0 for "no limit", which nobody who types 0 means.
func (r *numberReader) count(path, text string) int64 {
	r.refuseZero(path, text)
	return r.whole(path, text)
}

func (r *numberReader) capped(path, text string) float64 {
	r.refuseZero(path, text)
	return r.number(path, text, 0)
}

func (r *numberReader) refuseZero(path, text string) {
	if number, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil && number == 0 {
		r.refuse(path, text, "This must be above 0.")
	}
}
