package eval

// Past is what a task's figures depend on beside its spec. Two tasks that differ only in this do the same work.
type Past struct {
	// Looks is how many sample sizes have been looked at, this one included, where a sample has grown. Read it with
	// LookCount.
	Looks int `json:"looks,omitempty"`
	// Draw is set where the sample was drawn to keep an earlier task's rows, so that the seed alone does not give it.
	// It is equal in tasks that have the same rows. DrawnRows holds the ids of those rows until the task is stored.
	Draw      string  `json:"draw,omitempty"`
	DrawnRows []int64 `json:"-"`
	// Mixed lists the applications and scorers whose settings changed part of the way through the task. Nothing tells
	// which of their results are from before the change, so none can be reused.
	Mixed []Part `json:"mixed,omitempty"`
}

// LookCount returns at how many sample sizes the task's verdict has been looked at.
func (p Past) LookCount() int { return max(p.Looks, 1) }

// Reused counts outputs and verdicts that a task took over from an earlier one, in place of making them.
type Reused struct {
	Outputs  int `json:"outputs"`
	Verdicts int `json:"verdicts"`
}

// Add adds other to r.
func (r *Reused) Add(other Reused) {
	r.Outputs += other.Outputs
	r.Verdicts += other.Verdicts
}

// ReusedFrom is what a task took over from one earlier task.
type ReusedFrom struct {
	// Task is the name that the earlier task had then.
	Task string `json:"task"`
	Reused
}
