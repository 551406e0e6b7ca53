package web

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-playground/form/v4"

	"assay/eval"
	"assay/eval/draft"
	"assay/eval/text"
)

var formDecoder = sync.OnceValue(func() *form.Decoder {
	decoder := form.NewDecoder()
	decoder.SetMaxArraySize(1000)
	decoder.RegisterTagNameFunc(func(field reflect.StructField) string {
		name, _, _ := strings.Cut(cmp.Or(field.Tag.Get("form"), field.Tag.Get("json")), ",")
		return name
	})
	return decoder
})

// bind fills a struct from the query and the form, by form tags or else json tags: "scorers[1].prompt".
// A value that does not fit its field gives eval.Problems, and the other fields are still filled.
// Any tagged field can be set by the sender, so set ids afterwards.
func (r *request) bind(into any) error {
	values, err := r.FormParams()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return err
	} else if err != nil {
		return refusal{http.StatusBadRequest, text.New("The form did not arrive whole. Send it again.")}
	}
	for _, list := range values {
		for i, value := range list {
			// Browsers send every line break of a textarea as CRLF.
			list[i] = strings.ToValidUTF8(strings.ReplaceAll(value, "\r\n", "\n"), "\uFFFD")
		}
	}
	err = formDecoder().Decode(into, values)
	failures, ok := errors.AsType[form.DecodeErrors](err)
	if !ok {
		return err
	}
	var problems eval.Problems
	for _, field := range slices.Sorted(maps.Keys(failures)) {
		problems.Add(field, "“%s” is not a number that this field takes.", eval.Shorten(values.Get(field), 40))
	}
	return problems
}

// bindEither reads a program's JSON, or a page's form.
func (r *request) bindEither(into any) error {
	if r.api() {
		return r.bindJSON(into)
	}
	return r.bind(into)
}

// checkTypedCap refuses a 0 in a form's cap, which bind would take for no cap at all.
func (r *request) checkTypedCap() error {
	var read draft.Numbers
	read.Amount("cap.cost", r.FormValue("cap.cost"))
	read.Count("cap.tokens", r.FormValue("cap.tokens"))
	return read.Problems().Err()
}
