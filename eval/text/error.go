package text

import "strings"

// Worded is a value that users read as a message. Every error that is written for users has this method.
type Worded interface{ Words() Message }

// Of returns what an error says to users. An error that is not Worded, such as the system's, is quoted as it is.
func Of(err error) Message {
	if err == nil {
		return Message{}
	}
	if worded, ok := err.(Worded); ok { //nolint:errorlint // the words of an error further in would leave out the rest
		return worded.Words()
	}
	return Verbatim(err.Error())
}

// Errorf is fmt.Errorf for an error that users read. It wraps each argument that is an error.
func Errorf(format string, args ...any) error {
	err := &wordedError{message: New(strings.ReplaceAll(format, "%w", "%v"), args...)}
	for _, arg := range args {
		if cause, ok := arg.(error); ok {
			err.causes = append(err.causes, cause)
		}
	}
	return err
}

// Join is errors.Join for errors that users read: it says the words of each on a line of its own.
func Join(errs ...error) error {
	var causes []error
	var lines []Message
	for _, err := range errs {
		if err != nil {
			causes, lines = append(causes, err), append(lines, Of(err))
		}
	}
	if causes == nil {
		return nil
	}
	return &wordedError{message: Lines(lines...), causes: causes}
}

// Err returns an error that says the message.
func (m Message) Err() error { return &wordedError{message: m} }

type wordedError struct {
	message Message
	causes  []error
}

func (e *wordedError) Error() string { return e.message.String() }

func (e *wordedError) Words() Message { return e.message }

func (e *wordedError) Unwrap() []error { return e.causes }
