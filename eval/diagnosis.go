package eval

import (
	"slices"

	"assay/eval/text"
)

// Diagnosis is a scorer's one-word account of what went wrong with an output, or that nothing did.
// Each belongs to one kind of scorer. Its numbers are stored: add new ones at the end.
type Diagnosis uint8

// The diagnoses.
const (
	NoDiagnosis Diagnosis = iota
	DiagnosisFine
	DiagnosisMissed
	DiagnosisInvented
	DiagnosisLeftOut
	DiagnosisRefused
	DiagnosisRightCalls
	DiagnosisWrongTool
	DiagnosisWrongArgument
	DiagnosisMissingCall
	DiagnosisExtraCall
	DiagnosisUnwantedCall
	DiagnosisMalformedCall
	DiagnosisWrongOrder
	DiagnosisNotRefused
)

var diagnoses = []struct {
	kind  ScorerKind
	key   string
	label text.Message
	fault bool
	stage Stage
}{
	NoDiagnosis:       {},
	DiagnosisFine:     {ScorerRAG, "fine", text.New("Fine"), false, ""},
	DiagnosisMissed:   {ScorerRAG, "retrieval_missed", text.New("Retrieval missed it"), true, Retrieval},
	DiagnosisInvented: {ScorerRAG, "invented", text.New("The answer invented it"), true, Generation},
	DiagnosisLeftOut:  {ScorerRAG, "left_out", text.New("The answer left it out"), true, Generation},
	DiagnosisRefused:  {ScorerRAG, "wrongly_refused", text.New("Wrongly refused"), true, Generation},

	DiagnosisRightCalls:    {ScorerTools, "right_calls", text.New("Right calls"), false, ""},
	DiagnosisWrongTool:     {ScorerTools, "wrong_tool", text.New("Wrong tool"), true, ""},
	DiagnosisWrongArgument: {ScorerTools, "wrong_argument", text.New("Wrong argument"), true, ""},
	DiagnosisMissingCall:   {ScorerTools, "missing_call", text.New("Missing call"), true, ""},
	DiagnosisExtraCall:     {ScorerTools, "extra_call", text.New("Extra call"), true, ""},
	DiagnosisUnwantedCall:  {ScorerTools, "unwanted_call", text.New("Called when it should not have"), true, ""},
	DiagnosisMalformedCall: {ScorerTools, "malformed_call", text.New("Malformed call"), true, ""},
	DiagnosisWrongOrder:    {ScorerTools, "wrong_order", text.New("Wrong order"), true, ""},

	DiagnosisNotRefused: {ScorerRAG, "should_have_refused", text.New("Should have refused"), true, Generation},
}

// String returns the diagnosis as results and URLs spell it.
func (d Diagnosis) String() string { return diagnoses[d].key }

// Label returns the diagnosis as people read it.
func (d Diagnosis) Label() text.Message { return diagnoses[d].label }

// IsFault reports whether the diagnosis says that something went wrong.
func (d Diagnosis) IsFault() bool { return diagnoses[d].fault }

// ListedIfNone reports whether reports list the diagnosis even if no output has it. They leave out one that most sets
// cannot give rise to.
func (d Diagnosis) ListedIfNone() bool { return d != DiagnosisNotRefused }

// Stage returns the stage that the diagnosis blames, or "".
func (d Diagnosis) Stage() Stage { return diagnoses[d].stage }

// MarshalText writes String.
func (d Diagnosis) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads String.
func (d *Diagnosis) UnmarshalText(key []byte) error {
	keys := make([]string, len(diagnoses))
	for i, diagnosis := range diagnoses {
		keys[i] = diagnosis.key
	}
	return lookUp(d, keys, key)
}

// Stage is a part of an application that diagnoses can blame.
type Stage string

// The stages.
const (
	Retrieval  Stage = "retrieval"
	Generation Stage = "generation"
)

// Diagnoses holds an output's diagnoses, followed by NoDiagnosis. It has room for one from each kind that diagnoses.
type Diagnoses [5]Diagnosis

// Has reports whether one of them is d.
func (all Diagnoses) Has(d Diagnosis) bool { return slices.Contains(all[:], d) }

// Blames reports whether one of them blames a stage.
func (all Diagnoses) Blames(stage Stage) bool {
	return slices.ContainsFunc(all[:], func(d Diagnosis) bool { return d.Stage() == stage })
}

func (all *Diagnoses) add(d Diagnosis) {
	if d != NoDiagnosis && !all.Has(d) {
		all[slices.Index(all[:], NoDiagnosis)] = d
	}
}
