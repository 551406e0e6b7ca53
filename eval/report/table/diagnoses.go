package table

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/grid"
	"assay/eval/report"
	"assay/eval/score"
	"assay/eval/text"
)

// stages has each stage's name, and what the page says of its diagnoses together, if it has several.
var stages = map[eval.Stage]struct {
	name, failed text.Message
	tone         string
}{
	eval.Retrieval:  {text.New("retrieval"), text.Message{}, "warn"},
	eval.Generation: {text.New("generation"), text.New("Generation failed"), "bad"},
}

// Diagnoses counts the rows with each diagnosis of one kind of scorer. The page has each stage's total too, with the
// stage's diagnoses under it if it has several.
func Diagnoses(ctx context.Context, s *report.Summary, of score.Diagnoses) Table {
	t := Table{Title: of.Title.In(ctx)}
	staged := slices.ContainsFunc(of.List, func(d eval.Diagnosis) bool { return d.Stage() != "" })
	add := func(line Line, rows grid.Filter, counted ...eval.Diagnosis) {
		for i, v := range s.Variants {
			if n, all := v.Diagnoses.Count(counted...), v.Diagnoses.Count(of.List...); all > 0 {
				line.Variant, rows.Variant = i, v.Name
				cells := []Cell{name(text.T(ctx, "Diagnosis"), line.Subject.Name), name(text.T(ctx, "Variant"), eval.VariantLabel(v.Name).In(ctx))}
				if staged {
					cells = append(cells, name(text.T(ctx, "Stage"), stages[counted[0].Stage()].name.In(ctx)))
				}
				t.add(line, append(cells, linked(text.T(ctx, "Rows"), n, rows), share(text.T(ctx, "Share"), n, all).only(Files))...)
			}
		}
	}
	for _, diagnosis := range of.List {
		occurs := slices.ContainsFunc(s.Variants, func(v report.Variant) bool { return v.Diagnoses.Count(diagnosis) > 0 })
		if !occurs && !diagnosis.ListedIfNone() {
			continue
		}
		stage := diagnosis.Stage()
		line := Line{Subject: Subject{Name: diagnosis.Label().In(ctx), Tone: "good", Part: stage != ""}}
		if diagnosis.IsFault() {
			line.Subject.Tone = "bad"
		}
		ofStage := slices.DeleteFunc(slices.Clone(of.List), func(d eval.Diagnosis) bool { return d.Stage() != stage })
		if stage != "" && diagnosis == ofStage[0] {
			total := Subject{Name: stages[stage].failed.In(ctx), Tone: stages[stage].tone}
			if len(ofStage) == 1 {
				total.Name, line.Only = line.Subject.Name, Files
			}
			add(Line{Subject: total, Only: Page}, grid.Filter{Stage: stage}, ofStage...)
		}
		add(line, grid.Filter{Diagnosis: diagnosis}, diagnosis)
	}
	return t
}
