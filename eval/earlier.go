package eval

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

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

// Fingerprint returns a short text that is equal for values with the same JSON.
func Fingerprint(values ...any) string {
	sum := sha256.Sum256([]byte(JSONText(values)))
	return hex.EncodeToString(sum[:8])
}

// ScorerFingerprint is equal, in any two tasks, for scorers that make the same of the same row and output. It covers
// the scorer's settings and the model behind its model's name, but no key, limit, price or pass mark. The name may be
// NamePairwise. It is "" if the task has no such scorer.
func (f *Frozen) ScorerFingerprint(name string) string {
	if name == NamePairwise && f.Judge != nil {
		judge := *f.Judge
		judge.Model, judge.Params, judge.Template = "", nil, ""
		return f.withLanguage(Fingerprint(judge, f.Models[f.Judge.Model].Fingerprint(f.Judge.Params), f.ReferenceList))
	}
	i := slices.IndexFunc(f.Scorers, func(s Scorer) bool { return s.Name == name })
	if i < 0 {
		return ""
	}
	scorer := f.Scorers[i]
	model := f.Models[scorer.Model].Fingerprint(scorer.Params)
	scorer.Model, scorer.Params, scorer.Pass, scorer.Faults = "", nil, nil, nil
	fingerprint := Fingerprint(scorer, model, f.ReferenceList)
	if scorer.Kind == ScorerJudge || scorer.Kind == ScorerRAG {
		return f.withLanguage(fingerprint)
	}
	return fingerprint
}

// withLanguage extends a judge's fingerprint. English adds nothing to a request, and so nothing here.
func (f *Frozen) withLanguage(fingerprint string) string {
	if f.Language == "" {
		return fingerprint
	}
	return Fingerprint(fingerprint, f.Language)
}

// Fingerprint is equal for models that are asked in the same way, once the caller's parameters are laid over theirs.
func (m Model) Fingerprint(over Params) string {
	return Fingerprint(m.BaseURL, m.Model, m.Parameters().With(over), m.QueryPrefix, m.PassagePrefix)
}

// ScoringEdition is stored with each task. Raise it when a release changes what a scorer with the same settings makes
// of the same output: scores from another edition are never reused, and never count toward a regression.
const ScoringEdition = 1

// ScoresFingerprint is equal, in any two tasks, where a scorer's stored scores were given in the same way. Beside
// ScorerFingerprint it covers the edition, and it is like no other if the scorer changed part of the way through.
// JSONL files hold it, so a change to what it covers makes every scorer of an older file count as changed.
func (t Task) ScoresFingerprint(scorer string) string {
	settings := t.Frozen.ScorerFingerprint(scorer)
	if slices.Contains(t.Frozen.Mixed, Part{Kind: PartScorer, Name: scorer}) {
		return Fingerprint(settings, t.ID, t.CreatedAt.UnixMilli())
	}
	return Fingerprint(settings, ScoringEdition-t.EditionsBehind)
}

// ChangedScorers names the task's scorers that an earlier task lacks, or whose scores it gave in another way.
func (t Task) ChangedScorers(earlier Task) (names []string) {
	for _, scorer := range t.Frozen.Scorers {
		if t.ScoresFingerprint(scorer.Name) != earlier.ScoresFingerprint(scorer.Name) {
			names = append(names, scorer.Name)
		}
	}
	return names
}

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
