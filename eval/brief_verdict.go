package eval

import "assay/eval/text"

// BriefVerdict is how a finished task's comparison came out. It is stored, so that a list needs no task's results.
type BriefVerdict struct {
	// Standing is a report.Standing: how Variant stands to the baseline, or else the task to an earlier one.
	Standing string `json:"standing"`
	Variant  string `json:"variant,omitempty"`
	// Other names the baseline, or the earlier task.
	Other string `json:"other"`
	// Lead reads like "+7 points".
	Lead text.Message `json:"lead,omitzero"`
}
