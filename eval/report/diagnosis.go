package report

import (
	"math"

	"assay/eval"
)

// Stage is the part of a RAG pipeline that a diagnosis blames.
type Stage string

// The stages. A row that is fine has none.
const (
	Retrieval  Stage = "retrieval"
	Generation Stage = "generation"
)

// StageOf returns the stage that a diagnosis blames, or "".
func StageOf(diagnosis eval.Diagnosis) Stage {
	switch diagnosis {
	case eval.NoDiagnosis, eval.DiagnosisFine:
		return ""
	case eval.DiagnosisMissed:
		return Retrieval
	}
	return Generation
}

// Diagnoses says where a variant's RAG pipeline fails.
type Diagnoses struct {
	// Diagnosed is Retrieval + Generation + Fine.
	Diagnosed  int `json:"diagnosed"`
	Retrieval  int `json:"retrieval"`
	Generation int `json:"generation"`
	Fine       int `json:"fine"`
	// Counts has an entry for each of eval.Diagnoses, in that order.
	Counts []DiagnosisCount `json:"counts"`
}

// DiagnosisCount is how many outputs got one diagnosis.
type DiagnosisCount struct {
	Diagnosis eval.Diagnosis `json:"diagnosis"`
	Stage     Stage          `json:"stage,omitempty"`
	Count     int            `json:"count"`
}

func diagnose(measures []eval.Measure) *Diagnoses {
	var counts [math.MaxUint8 + 1]int
	for i := range measures {
		counts[measures[i].Diagnosis]++
	}
	d := Diagnoses{Diagnosed: len(measures) - counts[eval.NoDiagnosis], Fine: counts[eval.DiagnosisFine]}
	if d.Diagnosed == 0 {
		return nil
	}
	for _, diagnosis := range eval.Diagnoses {
		stage, n := StageOf(diagnosis), counts[diagnosis]
		d.Counts = append(d.Counts, DiagnosisCount{diagnosis, stage, n})
		d.Retrieval += n * count(stage == Retrieval)
		d.Generation += n * count(stage == Generation)
	}
	return &d
}
