package eval

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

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
	if scorer.Kind.Judges() {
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
