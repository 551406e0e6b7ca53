package python

import "assay/eval/text"

// fault is what a worker reports of the user's code. It names a kind and is no message, because the user's code could
// write one too.
type fault struct {
	Kind string `json:"kind"`
	Line int    `json:"line"`
	// Details are the arguments of the kind's message.
	Details [2]string `json:"details"`
}

// The kinds of fault that Python cannot always report itself. harness.py names the others.
const (
	faultMemory  = "memory"
	faultDepth   = "depth"
	faultEnded   = "ended"
	faultChannel = "channel"
	faultCrash   = "crash"
	// faultQuoted has only the words of Python or of the system.
	faultQuoted = "quoted"
)

func (f fault) err() error { return &CodeError{Line: f.Line, Message: f.message()} }

func (f fault) message() text.Message {
	first, second := f.Details[0], f.Details[1]
	switch f.Kind {
	case faultQuoted:
		return text.Verbatim(first)
	case faultMemory:
		return text.New("the scorer needs more than %d MB of memory", memoryLimit>>20)
	case faultDepth:
		return text.New("the scorer's calls or data are nested too deeply")
	case faultEnded:
		return text.New("the scorer ended Python instead of returning a score")
	case faultCrash:
		return text.New("the scorer crashed Python (%s)", first)
	case "exit":
		return text.New("the scorer called exit() instead of returning a score")
	case "no_function":
		return text.New("the code must define a function named score, starting with: def score(row):")
	case "signature":
		return text.New("score must take one argument, as in: def score(row):")
	case "no_score_key":
		return text.New(`score(row) returned a dict with no "score" key; ` +
			`return a number, True or False, or {"score": ..., "reason": ...}`)
	case "none":
		return text.New(`score(row) gave None as the score; ` +
			`every path through it must return a number, True or False, or {"score": ..., "reason": ...}`)
	case "not_number":
		return text.New(`score(row) gave the %s %s; `+
			`it must return a number, True or False, or {"score": ..., "reason": ...}`, first, second)
	case "not_finite":
		return text.New("score(row) gave %s, which is not a finite number", first)
	case "no_module":
		return text.New("%s (scorers have only the standard library, without its network, process and database modules)", first)
	case "no_key":
		return text.New("%s (the row's keys are %s)", first, second)
	}
	return text.New("the scorer interfered with a file that it did not open")
}
