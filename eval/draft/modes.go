package draft

import (
	"slices"

	"assay/eval"
)

// What a comparison varies.
const (
	CompareNothing   = ""
	CompareModels    = "models"
	ComparePrompts   = "prompts"
	CompareRetrieval = "retrieval"
	// CompareSeveral varies the model, the prompts and the retrieval together.
	CompareSeveral      = "several"
	CompareApplications = "applications"
)

// modeKeys has, for each mode that edits a prompt application, the keys that its variants can change.
var modeKeys = map[string][]string{
	CompareModels:    {"model"},
	ComparePrompts:   {"system", "prompt"},
	CompareRetrieval: {"knowledge"},
	CompareSeveral:   {"model", "system", "prompt", "knowledge"},
}

// Varies reports whether the mode has a field for one of a prompt application's keys.
func (c CompareForm) Varies(key string) bool { return slices.Contains(modeKeys[c.Mode], key) }

// savedMode returns the mode in which the spec was written, unless that cannot show its variants.
func (d *Draft) savedMode() string {
	if mode := d.Spec.Compare.Mode; d.canShow(mode) {
		return mode
	}
	return d.narrowestMode()
}

// narrowestMode returns the mode with the fewest fields that can show every variant.
func (d *Draft) narrowestMode() string {
	if compare := d.Spec.Compare; len(compare.Variants) == 0 && compare.Judge == nil {
		return CompareNothing
	}
	for _, mode := range []string{CompareModels, ComparePrompts, CompareRetrieval, CompareSeveral} {
		if d.Baseline().Kind == eval.AppPrompt && d.canShow(mode) {
			return mode
		}
	}
	return CompareApplications
}

// canShow reports whether a mode has fields for all that the variants change.
func (d *Draft) canShow(mode string) bool {
	keys, known := modeKeys[mode]
	if !known {
		return mode == CompareApplications
	}
	return !slices.ContainsFunc(d.Spec.Compare.Variants, func(v eval.Variant) bool {
		// The fields can empty a prompt, and nothing else.
		return !changesOnly(v, keys...) || slices.Contains(v.Clear, "model") || slices.Contains(v.Clear, "knowledge") ||
			!d.canShowKnowledge(v.App.Knowledge)
	})
}
