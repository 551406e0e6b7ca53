package eval

import "testing"

func TestEachKindOfDiagnosisHasItsOwnVote(t *testing.T) {
	repeats := []Measure{
		{Diagnoses: Diagnoses{DiagnosisFine, DiagnosisWrongTool}},
		{Diagnoses: Diagnoses{DiagnosisFine, DiagnosisRightCalls}},
		{Diagnoses: Diagnoses{DiagnosisMissed, DiagnosisRightCalls}},
	}
	if got := commonestDiagnoses(repeats); got != (Diagnoses{DiagnosisFine, DiagnosisRightCalls}) {
		t.Errorf("of three repeats, the commonest are %v", got)
	}
	if got := commonestDiagnoses(repeats[1:]); got != (Diagnoses{DiagnosisMissed, DiagnosisRightCalls}) {
		t.Errorf("in a draw, the commonest are %v", got)
	}
}
