package score

import "assay/eval/text"

// result is a value from 0 to 1, with what the rule found, in words that hold under negation too.
// A rule may weigh several results and keep one, so its message is made only when it is asked for.
type result struct {
	value  float64
	format string
	args   []any
}

// finding returns a result. Its format and args are those of text.New.
func finding(value float64, format string, args ...any) result { return result{value, format, args} }

// Words says what the rule found.
func (r result) Words() text.Message { return text.New(r.format, r.args...) }

// quotation is a finding's argument that is shown by quote.
type quotation string

func (q quotation) String() string { return quote(string(q)) }

// quotations is a finding's argument that quotes the first few of some values.
type quotations []string

// Words lists the values.
func (values quotations) Words() text.Message {
	const few = 5
	quoted := make([]string, min(few, len(values)))
	for i := range quoted {
		quoted[i] = quote(values[i])
	}
	if len(values) > few {
		return text.New("%s and %d more", text.Commas(quoted), len(values)-few)
	}
	return text.Commas(quoted)
}
