package report

import (
	"slices"

	"assay/eval"
)

// Remark is a kind of free text that a person can write about an output. Its value is the annotation's field.
type Remark string

// The remarks.
const (
	Note       Remark = eval.FieldNote
	Correction Remark = eval.FieldCorrection
)

// HasRemark reports whether anyone wrote that kind of text about an output.
func (r *Reviews) HasRemark(position, variant int, kind Remark) bool {
	return slices.ContainsFunc(r.Annotations(position), func(a eval.Annotation) bool {
		return a.Variant == variant && a.Field(string(kind)) != ""
	})
}

// remarks counts a variant's outputs that have that kind of text.
func (r *Reviews) remarks(variant int, kind Remark) int {
	outputs := 0
	for _, position := range r.annotated {
		for repeat := range r.frozen.RepeatCount() {
			outputs += count(r.OfRepeat(repeat).HasRemark(position, variant, kind))
		}
	}
	return outputs
}

// Correction returns the newest corrected answer that anyone gave for an output, or "".
func (r *Reviews) Correction(position, variant int) string {
	for _, a := range r.Annotations(position) {
		if a.Variant == variant && a.Correction != "" {
			return a.Correction
		}
	}
	return ""
}
