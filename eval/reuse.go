package eval

// Past is what a task's figures depend on beside its spec. Two tasks that differ only in this do the same work.
type Past struct {
	// Reuses is the task whose outputs and verdicts this one takes over, wherever their requests are the same.
	Reuses *Earlier `json:"reuses,omitempty"`
	// Looks is how many sample sizes have been looked at, this one included, where a sample has grown. Read it with
	// LookCount.
	Looks int `json:"looks,omitempty"`
	// OtherComparisons counts the further pairs of variants that one verdict on two tasks covers, beside this pair.
	OtherComparisons int `json:"-"`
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

// ReusedFrom is what a task took over from one earlier task.
type ReusedFrom struct {
	// Task is the name that the earlier task had then.
	Task string `json:"task"`
	Reused
}

// ReuseOrigin says why a task takes results from an earlier one. Its numbers are stored.
type ReuseOrigin int

// The origins.
const (
	// FromReused is the task that is reused or scored again.
	FromReused ReuseOrigin = iota
	// FromAgainst is the task that is compared with, of which only the judges' verdicts are taken.
	FromAgainst
	// Origins is how many there are.
	Origins
)

// Offer is an earlier result of a row, kept for a request that cannot be known until the task runs.
type Offer struct {
	// Origin and Repeat follow from where the offer is stored.
	Origin ReuseOrigin `json:"-"`
	Repeat int         `json:"-"`
	// Variants lists the later task's variants that take the place of the one which gave the result.
	Variants []int `json:"variants,omitempty"`
	// Output is set if only the passages that are retrieved could make its request differ. Request digests the rest.
	Output  *Output `json:"output,omitempty"`
	Request uint64  `json:"request,omitempty"`
	// Verdicts is keyed by a digest of the scorer and all that it read.
	Verdicts map[uint64]Verdict `json:"verdicts,omitempty"`
}
