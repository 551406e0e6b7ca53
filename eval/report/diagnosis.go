package report

import (
	"math"
	"slices"

	"assay/eval"
	"assay/eval/score"
)

// Diagnoses counts a variant's outputs by what its scorers diagnosed.
type Diagnoses struct {
	// Diagnosed outputs have a diagnosis, and Fine ones have none that is a fault.
	Diagnosed  int `json:"diagnosed"`
	Retrieval  int `json:"retrieval"`
	Generation int `json:"generation"`
	Fine       int `json:"fine"`
	// Counts has the diagnoses of each kind that gave any.
	Counts []DiagnosisCount `json:"counts"`
}

// DiagnosisCount is how many outputs got one diagnosis.
type DiagnosisCount struct {
	Diagnosis eval.Diagnosis `json:"diagnosis"`
	Stage     eval.Stage     `json:"stage,omitempty"`
	Count     int            `json:"count"`
}

// Count returns how many outputs got one of some diagnoses of a kind. d may be nil.
func (d *Diagnoses) Count(diagnoses ...eval.Diagnosis) (n int) {
	if d == nil {
		return 0
	}
	for _, c := range d.Counts {
		n += c.Count * count(slices.Contains(diagnoses, c.Diagnosis))
	}
	return n
}

func diagnose(measures []eval.Measure) *Diagnoses {
	var d Diagnoses
	var counts [math.MaxUint8 + 1]int
	for i := range measures {
		if all := &measures[i].Diagnoses; all[0] != eval.NoDiagnosis {
			for _, diagnosis := range all {
				counts[diagnosis]++
			}
			d.Diagnosed++
			d.Fine += count(!slices.ContainsFunc(all[:], eval.Diagnosis.IsFault))
			d.Retrieval += count(all.Blames(eval.Retrieval))
			d.Generation += count(all.Blames(eval.Generation))
		}
	}
	if d.Diagnosed == 0 {
		return nil
	}
	for _, kind := range score.Kinds {
		if slices.ContainsFunc(kind.Diagnoses.List, func(diagnosis eval.Diagnosis) bool { return counts[diagnosis] > 0 }) {
			for _, diagnosis := range kind.Diagnoses.List {
				if counts[diagnosis] > 0 || diagnosis.ListedIfNone() {
					d.Counts = append(d.Counts, DiagnosisCount{diagnosis, diagnosis.Stage(), counts[diagnosis]})
				}
			}
		}
	}
	return &d
}
