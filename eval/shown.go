package eval

// Shown says what a read-only link shows beside a report's verdict and figures. Its JSON is stored, and a public contract.
type Shown struct {
	// Prompts stands for all of the task's settings, and for what has changed in them.
	Prompts bool `json:"prompts"`
	// Rows stands for queries, references, outputs, scores and reasons, in the list of rows and in the findings' examples.
	Rows     bool `json:"rows"`
	Findings bool `json:"findings"`
	// Breakdowns stands for the tables that group the rows: by a column, a turn, a diagnosis or a tag.
	Breakdowns bool `json:"breakdowns"`
	// Errors stands for the errors' texts. Their counts are always shown.
	Errors bool `json:"errors"`
}

// WhileBlind returns what is left to show a reader who may be reviewing the task's rows blind.
func (s Shown) WhileBlind() Shown { return Shown{Prompts: s.Prompts} }
