package call

import (
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// Cause says what an endpoint did wrong, in a sentence without its full stop. It becomes a message only when the call
// ends, by when its arguments have been stripped of secrets.
type Cause struct {
	format string
	args   []any
}

// NewCause is text.New for a Cause. The format's first argument is the endpoint, as in `The model "small"`, and args
// follow. Words from outside must be given as strings, and whole: only those are stripped of secrets.
func NewCause(format string, args ...any) Cause { return Cause{format, args} }

func (c Cause) about(subject text.Message) text.Message {
	return text.New(c.format, append([]any{subject}, c.args...)...)
}

// hideIn makes all that a failure quotes fit to be stored and shown.
func (a *Attempt) hideIn(f *Failure) {
	// Hiding comes first, since a secret that has been cut in two would not be found.
	clean := func(quoted string) string {
		return eval.Shorten(strings.Join(strings.Fields(a.Hide(quoted)), " "), 300)
	}
	f.Detail = clean(f.Detail)
	for i, arg := range f.cause.args {
		if quoted, ok := arg.(string); ok {
			f.cause.args[i] = clean(quoted)
		}
	}
}
