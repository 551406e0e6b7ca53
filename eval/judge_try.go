package eval

import (
	"time"

	"assay/eval/text"
)

// OutputKey says which of a task's outputs is meant.
type OutputKey struct {
	Position int `json:"position"`
	Variant  int `json:"variant"`
	Repeat   int `json:"repeat"`
	// Copy is 0 for the output itself. For a PlantedCopy, it is a digest of the text.
	Copy uint32 `json:"copy,omitempty"`
}

// TryKind says what is done with a changed judge.
type TryKind string

// The kinds of try.
const (
	// TryTuning and TryHeldBack run the judge on one half of the outputs that people have labelled.
	TryTuning   TryKind = "tuning"
	TryHeldBack TryKind = "held_back"
	// TryProposal has a model write a new prompt for it.
	TryProposal TryKind = "proposal"
	// TryDraft calls nothing. It keeps a person's edits until they try them.
	TryDraft TryKind = "draft"
	// TryPlanted runs the task's own judge on planted copies of outputs.
	TryPlanted TryKind = "planted"
)

// JudgeTry is one step in checking or improving the judge behind a metric of a task. It changes none of the task's results.
type JudgeTry struct {
	ID, WorkspaceID, TaskID, UserID int64
	Metric                          string
	Kind                            TryKind
	// Scorer is the changed judge. The pairwise judge has NamePairwise as its name, and as the Metric.
	Scorer Scorer
	// Frozen is a re-score of the task with one scorer: the changed judge, or for a proposal the judge with the model
	// that proposes.
	Frozen *Frozen
	// Fingerprint is equal for tries that make the same calls.
	Fingerprint string
	// Outputs are those to judge.
	Outputs []OutputKey
	// Copies has the texts of a TryPlanted, one for each of Outputs.
	Copies []PlantedCopy
	// Cap, unless it is zero, stops a TryPlanted once the task and its checks have together spent that much.
	Cap Cap
	// Request is what the model that proposes is told, and Proposed is the prompt that it wrote.
	Request, Proposed string
	// Status is Running, Succeeded, Suspended or Failed. Cause says why it failed.
	Status    Status
	Cause     text.Message
	Usage     Usage
	CreatedAt time.Time
}

// CalledModel names the model that the try calls: the judge's, or the one that proposes.
func (t JudgeTry) CalledModel() string {
	if t.Frozen.Judge != nil {
		return t.Frozen.Judge.Model
	}
	return t.Frozen.Scorers[0].Model
}

// MeasuredAgreement is how far a template agreed with people, on outputs that were not used to write it.
type MeasuredAgreement struct {
	// Model is the name of the model that judged, and ModelID the provider's name for it.
	Model   string `json:"model"`
	ModelID string `json:"model_id"`
	Labels  int    `json:"labels"`
	// Agreement is the share of Labels that the judge matched. Low and High are its 95% bounds.
	Agreement float64 `json:"agreement"`
	Low       float64 `json:"low"`
	High      float64 `json:"high"`
	// Uses is how many judges had been run on those outputs, this one included.
	Uses int `json:"uses"`
}
