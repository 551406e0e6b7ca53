package llm

import (
	"strings"

	"assay/eval/call"
	"assay/eval/text"
)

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
	basis demands
}

// demands is the part of a profile that the server asked for by name, in a form that can be compared.
type demands struct {
	refused                                             int
	useMaxCompletion, thinkingOff, mustStream, noSystem bool
}

// dropStaleGuesses takes back the guesses if another call has since found something that the server objects to. That
// may be all that was wrong, and a guess would get the credit for it.
func (a *adjustments) dropStaleGuesses(p *profile) {
	if known := (demands{len(p.refused), p.useMaxCompletion, p.thinkingOff, p.mustStream, p.noSystem}); known != a.basis {
		a.basis, a.guessed, a.guessedFormat = known, nil, formatSchema
	}
}

func (a *adjustments) apply(p *profile) {
	for _, change := range a.named {
		change(p)
	}
	for _, change := range a.guessed {
		change(p)
	}
}

// adjustTo looks for a change that may get a failed request through. The failure then calls for another attempt.
// p and format are what shaped the request.
func (a *adjustments) adjustTo(f *call.Failure, p *profile, format jsonFormat, sent Request) {
	r := rejection{words: strings.ToLower(f.Detail), param: f.Param}
	rejected, badJSON := f.Reason() == call.Rejected, f.Reason() == call.InvalidJSON
	// Some servers turn a request down with a server error.
	if !rejected && !badJSON && (f.Reason() != call.ServerFault || !r.lacksSupport()) {
		return
	}
	if format < formatNone && (badJSON || r.aboutFormat()) {
		a.format, a.generationFailed = format+1, a.generationFailed || badJSON
		f.Resend()
		return
	}
	if badJSON {
		return
	}
	if remedy := r.remedy(p, sent); remedy != nil {
		// What was guessed before the server gave its reason may not have been needed.
		a.named, a.guessed, a.guessedFormat = append(a.named, remedy), nil, formatSchema
		f.Resend()
		return
	}
	switch name := r.blamed(sent.Params); {
	case !rejected:
	case name != "":
		// Every row would fail, unless the server only quotes this one: a probe decides.
		f.Reword(call.NewCause("%s rejected the parameter %s", name), text.New("Change or remove it."))
		f.ProbeFirst()
	case a.guess(p, format, sent):
		f.Resend()
	}
}

// guess leaves out one more thing that Assay added to a request, and that the server has never taken.
func (a *adjustments) guess(p *profile, format jsonFormat, sent Request) bool {
	streamUnproven := sent.Stream && !p.streamAccepted && !p.mustStream
	switch optional := optionalIn(sent.Params); {
	case format < formatNone && !p.formats[sent.Schema.Name].accepted:
		a.guessedFormat = format + 1
	case streamUnproven && !p.noStreamUsage:
		a.guessed = append(a.guessed, withoutStreamUsage)
	case streamUnproven:
		a.guessed = append(a.guessed, withoutStream)
	case optional != "" && !p.optionalAccepted:
		a.named, a.guessed, a.guessedFormat = append(a.named, without(optional, sent.Params[optional])), nil, formatSchema
	default:
		return false
	}
	return true
}
