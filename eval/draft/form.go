package draft

import (
	"fmt"

	"assay/eval"
)

// Form is a task as it is being edited. It holds text exactly as typed, numbers too, and also what the present
// choices hide, so that changing one's mind loses nothing. A field's key is its path in the spec where it has one.
type Form struct {
	// DraftID is the draft being edited, and SourceID the task whose outputs are to be scored again.
	DraftID  int64 `form:"draft"`
	SourceID int64 `form:"rescore"`
	// Step is 2 on the comparison step.
	Step int `form:"step"`
	// Attempted says that the author has tried to go on, so that blank fields now show their problems too.
	Attempted bool `form:"attempted"`
	// Notes say what a copy could not take over. They are in words, since the form carries them from one request to the next.
	Notes []string `form:"notes"`

	SuggestedName
	Sets      []string     `form:"sets"`
	Sampled   bool         `form:"sampled"`
	Sample    string       `form:"sample"`
	Seed      string       `form:"seed"`
	Repeats   string       `form:"repeats"`
	App       AppForm      `form:"app"`
	Scorers   []ScorerForm `form:"scorers"`
	Primary   string       `form:"primary"`
	Labels    []LabelForm  `form:"label"`
	Breakdown string       `form:"breakdown"`
	Cap       CapForm      `form:"cap"`
	Compare   CompareForm  `form:"compare"`

	ReferenceList eval.ReferenceList `form:"reference_list"`
	Language      string             `form:"language"`
}

// SuggestedName is a name that follows the other choices until its author changes it.
type SuggestedName struct {
	Name      string `form:"name"`
	Suggested string `form:"suggested"`
}

// Suggest takes name, unless the author has chosen one.
func (s *SuggestedName) Suggest(name string) {
	if s.Following() {
		s.Name, s.Suggested = name, name
	}
}

// Following reports whether the name is still the suggested one.
func (s SuggestedName) Following() bool { return s.Suggested != "" && s.Name == s.Suggested }

// Suggestion returns a name that will follow later suggestions.
func Suggestion(name string) SuggestedName { return SuggestedName{Name: name, Suggested: name} }

// Where outputs come from. A saved application's name follows FromSaved.
const (
	FromSaved    = "saved:"
	FromRecorded = "recorded"
	// FromOwn is an application, or a change to one, that is written out in the task itself.
	FromOwn = "own"
)

// AppForm is the baseline's application or a variant's.
type AppForm struct {
	From            string        `form:"name"`
	Column          string        `form:"column"`
	PassagesColumn  string        `form:"passages_column"`
	ToolCallsColumn string        `form:"tool_calls_column"`
	Model           string        `form:"model"`
	System          string        `form:"system"`
	Prompt          string        `form:"prompt"`
	Knowledge       KnowledgeForm `form:"knowledge"`
	// Settings is the rest of a FromOwn application, as JSON.
	Settings string `form:"settings"`
}

// CompareForm is the comparison step.
type CompareForm struct {
	Mode     string        `form:"mode"`
	Variants []VariantForm `form:"variants"`
	Judged   bool          `form:"judged"`
	Judge    ScorerForm    `form:"judge"`
}

// VariantForm is a variant. The mode says which of its application's fields count.
type VariantForm struct {
	SuggestedName
	App AppForm `form:"app"`
	// Prompted says that its prompts have been filled in, so that a blank one is meant.
	Prompted bool `form:"prompted"`
}

// LabelForm names the column that holds people's scores for a metric.
type LabelForm struct {
	Metric string `form:"metric"`
	Column string `form:"column"`
}

// CapForm is an eval.Cap.
type CapForm struct {
	Cost   string `form:"cost"`
	Tokens string `form:"tokens"`
}

// ScorerForm is a scorer of any kind, or the pairwise judge.
type ScorerForm struct {
	SuggestedName
	Kind  eval.ScorerKind `form:"kind"`
	Text  Text            `form:"-"`
	Rules []RuleForm      `form:"rules"`
	// SaveAs is the name under which to save the prompt as a template.
	SaveAs string `form:"save_as"`
}

// RuleForm is a rule. Its Text keeps the keys of every op.
type RuleForm struct {
	Op   string `form:"op"`
	Text Text   `form:"-"`
}

// PairwisePath is the path of the pairwise judge.
const PairwisePath = "compare.judge"

// ScorerPath returns the path of a scorer.
func ScorerPath(i int) string { return fmt.Sprintf("scorers[%d]", i) }

// RulePath returns the path of one of a scorer's rules.
func RulePath(scorer string, i int) string { return fmt.Sprintf("%s.rules[%d]", scorer, i) }

// VariantPath returns the path of a variant.
func VariantPath(i int) string { return fmt.Sprintf("compare.variants[%d]", i) }

// Scorer returns the scorer, or the pairwise judge, at a path. It returns nil if there is none.
func (f *Form) Scorer(path string) *ScorerForm {
	if path == PairwisePath {
		return &f.Compare.Judge
	}
	for i := range f.Scorers {
		if ScorerPath(i) == path {
			return &f.Scorers[i]
		}
	}
	return nil
}
