package call

import (
	"errors"

	"assay/eval/text"
)

// These are the errors with which a Call's Try says what is wrong with a reply, and so what follows from it.

var fixTryLater = text.New("Check that the server is healthy, then try again.")

// ErrCutOff is an attempt's error for a reply that ended early. The call is tried again.
var ErrCutOff = errors.New("the reply was cut off")

// ErrTooLarge is an attempt's error for a reply of more than eval.MaxReplyBytes.
var ErrTooLarge = errors.New("reply too long")

// Unusable returns an attempt's error for a reply that another attempt would not mend. detail may quote the reply.
// Many such calls in a row halt the task.
func Unusable(cause Cause, detail string, fix text.Message) error {
	return &Failure{cause: cause, Detail: detail, fix: fix, suspectAfter: manyCalls}
}

// Misconfigured is Unusable for a reply that blames a setting rather than the row. If one probe fails too, the task
// halts.
func Misconfigured(cause Cause, detail string, fix text.Message) error {
	return &Failure{cause: cause, Detail: detail, fix: fix, suspectAfter: 1}
}

// RowError is Unusable for a fault that is the row's alone. It never halts the task.
func RowError(cause Cause, detail string, fix text.Message) error {
	return &Failure{cause: cause, Detail: detail, fix: fix}
}

// Fatal is Unusable for a fault that every row would meet. It halts the task at once.
func Fatal(cause Cause, detail string, fix text.Message) error {
	return &Failure{kind: fatal, cause: cause, Detail: detail, fix: fix}
}

// Retryable returns an attempt's error for a fault of the server that may pass. The call is tried again.
func Retryable(cause Cause, detail string) error {
	return &Failure{kind: transient, cause: cause, Detail: detail, fix: fixTryLater, suspectAfter: fewCalls}
}

// Blocked returns the row's error for a reply that a content filter stopped, with this finish reason.
func Blocked(reason string) error {
	f := contentFiltered
	f.cause = NewCause("%s blocked this row with its content filter (finish reason %s)", reason)
	return &f
}
