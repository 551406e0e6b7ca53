package table

import (
	"slices"

	"assay/eval"
	"assay/eval/grid"
	"assay/eval/report"
	"assay/eval/score"
)

var stages = map[eval.Stage]Subject{
	eval.Retrieval: {Name: "Retrieval failed", Tone: "warn"}, eval.Generation: {Name: "Generation failed", Tone: "bad"},
}

// Diagnoses counts the rows with each diagnosis of one kind of scorer. The page has each stage's total too, with the
// stage's diagnoses under it if it has several.
func Diagnoses(s *report.Summary, of score.Diagnoses) Table {
	t := Table{Title: of.Title.String()}
	add := func(line Line, rows grid.Filter, counted ...eval.Diagnosis) {
		for i, v := range s.Variants {
			if n, all := v.Diagnoses.Count(counted...), v.Diagnoses.Count(of.List...); all > 0 {
				line.Variant, rows.Variant = i, v.Name
				t.add(line, name("Diagnosis", line.Subject.Name), name("Variant", v.Name),
					name("Stage", string(counted[0].Stage())), linked("Rows", n, rows), share("Share", n, all).only(Files))
			}
		}
	}
	for _, diagnosis := range of.List {
		stage := diagnosis.Stage()
		line := Line{Subject: Subject{Name: diagnosis.Label().String(), Tone: "good", Part: stage != ""}}
		if diagnosis.IsFault() {
			line.Subject.Tone = "bad"
		}
		ofStage := slices.DeleteFunc(slices.Clone(of.List), func(d eval.Diagnosis) bool { return d.Stage() != stage })
		if stage != "" && diagnosis == ofStage[0] {
			add(Line{Subject: stages[stage], Only: Page}, grid.Filter{Stage: stage}, ofStage...)
			if len(ofStage) == 1 {
				line.Only = Files
			}
		}
		add(line, grid.Filter{Diagnosis: diagnosis}, diagnosis)
	}
	return t
}
