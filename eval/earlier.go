package eval

import (
	"assay/eval/text"
)

// LastTask stands, in place of a task's name, for the newest task from a file of the same name that succeeded and
// missed no gate.
const LastTask = "last"

// Earlier names the task that a later one is compared with.
type Earlier struct {
	TaskID int64  `json:"task_id"`
	Name   string `json:"name"`
	// File says that the results come from a JSONL file, and Pinned that the task is the application's reference.
	File   bool `json:"file,omitempty"`
	Pinned bool `json:"pinned,omitempty"`
	// ChangedScorers names the later task's scorers that the earlier one lacked or defined differently, at the start.
	ChangedScorers []string `json:"changed_scorers,omitempty"`
}

// Gates are the conditions that a pipeline sets on a task's result.
type Gates struct {
	// Min is the mean that every variant must reach, by metric.
	Min map[string]float64 `json:"min,omitempty"`
	// NoRegression lists the metrics on which no variant may be clearly worse than the baseline, or than it was in the
	// earlier task. It may hold NamePairwise, for the net win rate.
	NoRegression []string `json:"no_regression,omitempty"`
}

// IsZero reports whether there is no gate.
func (g Gates) IsZero() bool { return len(g.Min)+len(g.NoRegression) == 0 }

// PinRefusal says why the task cannot be its application's reference. It is zero if it can.
func (t Task) PinRefusal() text.Message {
	switch {
	case t.Status != Succeeded:
		return text.New("Only a task that has succeeded can be a reference.")
	case t.Frozen.Variants[0].App.ID == 0:
		return text.New("A reference belongs to a saved application, and this task tests none.")
	case len(t.Frozen.Metrics) == 0:
		return text.New("This task has no scores to compare with. Re-score it, and pin that task.")
	}
	return text.Message{}
}

// EarlierResults is what a later task's report needs of the task that it is compared with.
type EarlierResults struct {
	Task Task
	// Measures has each row's repeats folded.
	Measures Measures
	// Documents is how those of the later task's baseline differ.
	Documents DocumentChanges
}

// DocumentChanges names the documents in which two versions of a knowledge base differ.
type DocumentChanges struct {
	Added   []string `json:"added,omitempty"`
	Changed []string `json:"changed,omitempty"`
	Removed []string `json:"removed,omitempty"`
}

// Words reads like "Documents changed: a.md and b.md. Documents removed: c.md." It is zero if none differs.
func (d DocumentChanges) Words() text.Message {
	const named = 10
	list := func(names []string) text.Message {
		if len(names) <= named {
			return text.And(names)
		}
		return text.New("%s and %d more", text.Commas(names[:named]), text.Count(len(names)-named))
	}
	var sentences []text.Message
	if d.Added != nil {
		sentences = append(sentences, text.New("Documents added: %s.", list(d.Added)))
	}
	if d.Changed != nil {
		sentences = append(sentences, text.New("Documents changed: %s.", list(d.Changed)))
	}
	if d.Removed != nil {
		sentences = append(sentences, text.New("Documents removed: %s.", list(d.Removed)))
	}
	return text.Sentences(sentences...)
}
