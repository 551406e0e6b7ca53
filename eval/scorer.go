package eval

import "assay/eval/text"

// ScorerKind says how a scorer judges an output.
type ScorerKind string

// The kinds of scorer.
const (
	ScorerJudge      ScorerKind = "judge"
	ScorerRule       ScorerKind = "rule"
	ScorerPython     ScorerKind = "python"
	ScorerRAG        ScorerKind = "rag"
	ScorerTools      ScorerKind = "tools"
	ScorerRetrieval  ScorerKind = "retrieval"
	ScorerSimilarity ScorerKind = "similarity"
)

// Judges reports whether a model gives the verdicts of this kind, so that they have a language and can vary.
func (k ScorerKind) Judges() bool { return k == ScorerJudge || k == ScorerRAG }

// Names that a user's scorer cannot take, because errors and verdicts are keyed by them.
const (
	NameApp      = "app"
	NameRAG      = "rag"
	NamePairwise = "pairwise"
)

// ReferencesIgnore makes the RAG scorer work as if no row had a reference.
const ReferencesIgnore = "ignore"

// Scorer is one entry of a task's scorers.
type Scorer struct {
	Name string     `json:"name,omitempty" yaml:"name"`
	Kind ScorerKind `json:"kind" yaml:"kind"`

	// The scorers that call a model.
	Model  string `json:"model,omitempty" yaml:"model"`
	Params Params `json:"params,omitempty" yaml:"params"`

	// A judge takes a prompt, or the name of a template.
	Prompt   string `json:"prompt,omitempty" yaml:"prompt"`
	Template string `json:"template,omitempty" yaml:"template"`
	// A judge with Categories or a Checklist has no scale.
	Categories Categories `json:"categories,omitempty" yaml:"categories"`
	Checklist  Checklist  `json:"checklist,omitempty" yaml:"checklist"`
	// Faults names each Fault that must lower a judge's score. It matters only when the judge is checked.
	Faults []string `json:"faults,omitempty" yaml:"faults"`

	// Judge and Python scorers. Scale is the lowest and the highest score.
	Scale []float64 `json:"scale,omitempty" yaml:"scale"`
	Step  float64   `json:"step,omitempty" yaml:"step"`
	Pass  *float64  `json:"pass,omitempty" yaml:"pass"`

	// A rule scorer combines its rules by "all", "any" or "mean".
	Combine string `json:"combine,omitempty" yaml:"combine"`
	Rules   []Rule `json:"rules,omitempty" yaml:"rules"`

	// A Python scorer.
	Code string `json:"code,omitempty" yaml:"code"`

	// The RAG scorer: "" or ReferencesIgnore.
	References string `json:"references,omitempty" yaml:"references"`

	// The tools scorer. Order is "any" or "exact", and Extra is "fail" or "allow".
	Order string `json:"order,omitempty" yaml:"order"`
	Extra string `json:"extra,omitempty" yaml:"extra"`

	// The retrieval scorer: "page" or "document".
	Match string `json:"match,omitempty" yaml:"match"`
}

// Rule is one check of a rule scorer.
type Rule struct {
	Op string `json:"op" yaml:"op"`
	// Value and Values are templates, so either can be a literal or a column.
	Value  string   `json:"value,omitempty" yaml:"value"`
	Values []string `json:"values,omitempty" yaml:"values"`
	Not    bool     `json:"not,omitempty" yaml:"not"`
	Weight *float64 `json:"weight,omitempty" yaml:"weight"`

	// By default text is compared without regard to case, runs of space or Unicode form.
	MatchCase    bool `json:"match_case,omitempty" yaml:"match_case"`
	MatchSpace   bool `json:"match_space,omitempty" yaml:"match_space"`
	MatchUnicode bool `json:"match_unicode,omitempty" yaml:"match_unicode"`
	// IgnoreCase is for the rules that heed case by convention: regex, bleu and chrf.
	IgnoreCase bool `json:"ignore_case,omitempty" yaml:"ignore_case"`
	// Pick says which of an output's numbers the number rule reads.
	Pick string `json:"pick,omitempty" yaml:"pick"`

	Min       *float64 `json:"min,omitempty" yaml:"min"`
	Max       *float64 `json:"max,omitempty" yaml:"max"`
	Unit      string   `json:"unit,omitempty" yaml:"unit"`
	Tolerance float64  `json:"tolerance,omitempty" yaml:"tolerance"`
	Threshold *float64 `json:"threshold,omitempty" yaml:"threshold"`
	Path      string   `json:"path,omitempty" yaml:"path"`
	// Schema is a JSON Schema, as a mapping or as JSON text.
	Schema any `json:"schema,omitempty" yaml:"schema"`
}

// PairwiseJudge compares each variant's output with the baseline's.
type PairwiseJudge struct {
	Model    string `json:"model" yaml:"model"`
	Params   Params `json:"params,omitempty" yaml:"params"`
	Prompt   string `json:"prompt,omitempty" yaml:"prompt"`
	Template string `json:"template,omitempty" yaml:"template"`
}

// JudgeTemplate is a ready-made judge prompt: one of Assay's, or one that a user saved.
type JudgeTemplate struct {
	// ID is 0 for Assay's own.
	ID          int64        `json:"id,omitempty"`
	Name        string       `json:"name"`
	Title       text.Message `json:"title"`
	Description text.Message `json:"description,omitzero"`
	Prompt      string       `json:"prompt"`
	Scale       []float64    `json:"scale,omitempty"`
	Step        float64      `json:"step,omitempty"`
	Pass        *float64     `json:"pass,omitempty"`
	Categories  Categories   `json:"categories,omitempty"`
	Checklist   Checklist    `json:"checklist,omitempty"`
	// Faults are those that must lower the score of one of Assay's own templates.
	Faults []Fault `json:"-"`
	// Pairwise marks a template for the pairwise judge.
	Pairwise bool `json:"pairwise,omitempty"`
	// Measured is set on a template that was checked against people's labels.
	Measured *MeasuredAgreement `json:"measured,omitempty"`
}

// Metric is one named number that a scorer yields. Higher is better.
type Metric struct {
	Name   string  `json:"name"`
	Scorer string  `json:"scorer"`
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
	// Step is the distance between possible scores, or 0 if any value in the range can occur.
	Step float64  `json:"step,omitempty"`
	Pass *float64 `json:"pass,omitempty"`
	// Categories are set if every score is given by name.
	Categories Categories `json:"categories,omitempty"`
}

// CheckMinimum refuses a least mean that is off the scale, since it could never be missed, or never be met.
func (m Metric) CheckMinimum(least float64) error {
	if !m.InRange(least) {
		return Invalid("", "The minimum for %s must be from %v to %v.", MetricLabel(m.Name), m.Min, m.Max)
	}
	return nil
}

// ListsUnmet reports whether the scorer has several checks, of which one can be behind a low score.
func (s Scorer) ListsUnmet() bool { return s.Checklist != "" || len(s.Rules) > 1 && s.Combine != "any" }
