package llm

import "strings"

// adjustments are what one call has changed in its request after the server turned it down. The fault may be the
// row's, and the server's words may only quote the row, so other calls follow only once this one is answered.
type adjustments struct {
	// named are the changes that the server asked for, and guessed those tried when it gave no reason.
	named, guessed []change
	// format and guessedFormat are likewise the fullest ways of asking for JSON that are left to try.
	format, guessedFormat jsonFormat
	// generationFailed says that the format was given up because the model, not the server, failed to keep to it.
	generationFailed bool
	// basis is what was known of the server at the call's last attempt.
	basis lessons
}

// lessons are the quirks that a server is known to have asked for, in a form that can be compared.
type lessons struct {
	refused                                         int
	maxCompletion, noThinking, mustStream, noSystem bool
}

// rebase takes back the guesses if another call has since found something that the server objects to. That may be
// all that was wrong, and a guess would get the credit for it.
func (j *adjustments) rebase(q *quirks) {
	if known := (lessons{len(q.refused), q.maxCompletion, q.noThinking, q.mustStream, q.noSystem}); known != j.basis {
		j.basis, j.guessed, j.guessedFormat = known, nil, formatSchema
	}
}

func (j *adjustments) apply(q *quirks) {
	for _, change := range j.named {
		change(q)
	}
	for _, change := range j.guessed {
		change(q)
	}
}

// meet looks for a change that may get a failed request through. The failure then calls for another attempt.
// q and format are what shaped the request.
func (j *adjustments) meet(f *failure, q *quirks, format jsonFormat, sent Request) {
	o := objection{words: strings.ToLower(f.said), param: f.param}
	// Some servers turn a request down with a server error.
	if !f.rejected() && (f.kind != passing || !o.lacksSupport()) {
		return
	}
	if format < formatNone && (f.generated || o.aboutFormat()) {
		j.format, j.generationFailed, f.kind = format+1, j.generationFailed || f.generated, adjusted
		return
	}
	if f.generated {
		return
	}
	if remedy := o.remedy(q, sent); remedy != nil {
		// What was guessed before the server gave its reason may not have been needed.
		j.named, j.guessed, j.guessedFormat, f.kind = append(j.named, remedy), nil, formatSchema, adjusted
		return
	}
	switch name := o.blamed(sent.Params); {
	case !f.rejected():
	case name != "":
		// Every row would fail, unless the server only quotes this one: a probe decides.
		f.suspectAfter, f.cause, f.fix = 1, "rejected the parameter "+name, "Change or remove it."
	case j.guess(q, format, sent):
		f.kind = adjusted
	}
}

// guess leaves out one more thing that Assay added to a request, and that the server has never taken.
func (j *adjustments) guess(q *quirks, format jsonFormat, sent Request) bool {
	doubtStream := sent.Stream && !q.streamTaken && !q.mustStream
	switch optional := optionalIn(sent.Params); {
	case format < formatNone && !q.formats[sent.Schema.Name].taken:
		j.guessedFormat = format + 1
	case doubtStream && !q.noStreamUsage:
		j.guessed = append(j.guessed, withoutStreamUsage)
	case doubtStream:
		j.guessed = append(j.guessed, withoutStream)
	case optional != "" && !q.optionalTaken:
		j.named, j.guessed, j.guessedFormat = append(j.named, without(optional, sent.Params[optional])), nil, formatSchema
	default:
		return false
	}
	return true
}
