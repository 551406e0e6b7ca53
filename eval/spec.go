package eval

import (
	"slices"

	"assay/eval/text"
)

// Spec is a task as its author wrote it, in a task file, the wizard or the API.
// It refers to sets, models, applications and knowledge bases by name.
type Spec struct {
	Name string `json:"name" yaml:"name"`
	// Sets are paths in a task file, and the names of saved sets everywhere else.
	Sets []string `json:"sets" yaml:"sets"`
	// Columns and the fields down to Turns say how a task file's sets are read.
	Columns          Roles  `json:"columns,omitzero" yaml:"columns"`
	Sheet            string `json:"sheet,omitempty" yaml:"sheet"`
	HeaderRow        int    `json:"header_row,omitempty" yaml:"header_row"`
	Encoding         string `json:"encoding,omitempty" yaml:"encoding"`
	RowsKey          string `json:"rows_key,omitempty" yaml:"rows_key"`
	PassageSeparator string `json:"passage_separator,omitempty" yaml:"passage_separator"`
	Turns            string `json:"turns,omitempty" yaml:"turns"`
	// ReferenceList says what a reference that is a list means. If it is empty, the sets' own choice holds.
	ReferenceList ReferenceList `json:"reference_list,omitempty" yaml:"reference_list"`
	// Sample, if not 0, is how many rows to draw. The same Seed draws the same rows from the same sets.
	Sample int   `json:"sample,omitempty" yaml:"sample"`
	Seed   int64 `json:"seed,omitempty" yaml:"seed"`
	// Repeats, if given, is how many times each variant is asked each row: 1 to MaxRepeats.
	Repeats *int `json:"repeats,omitempty" yaml:"repeats"`

	// Models defines models for a task file. A name that is not here is one of the workspace's models.
	Models  map[string]Model `json:"models,omitempty" yaml:"models"`
	App     App              `json:"app" yaml:"app"`
	Scorers []Scorer         `json:"scorers,omitempty" yaml:"scorers"`
	Primary string           `json:"primary,omitempty" yaml:"primary"`
	// Labels maps a metric, or NamePairwise, to the column that holds people's scores for it.
	Labels map[string]string `json:"labels,omitempty" yaml:"labels"`
	// Breakdown names a column by whose values the report splits each metric.
	Breakdown string  `json:"breakdown,omitempty" yaml:"breakdown"`
	Compare   Compare `json:"compare,omitzero" yaml:"compare"`
	Cap       Cap     `json:"cap,omitzero" yaml:"cap"`
	// Language is the tag of the language in which judges give their reasons. Without it, that is English.
	Language string `json:"language,omitempty" yaml:"language"`

	// Unread holds what a draft's author typed where it could not be read. A spec that has any cannot start.
	Unread []Unread `json:"unread,omitempty" yaml:"-"`
}

// Unread is the text of a field that it does not fit, such as a word in place of a number.
type Unread struct {
	Problem
	Text string `json:"text"`
}

// Compare is a task's comparison step.
type Compare struct {
	Variants []Variant      `json:"variants,omitempty" yaml:"variants"`
	Judge    *PairwiseJudge `json:"judge,omitempty" yaml:"judge"`
	// Mode is the way in which the wizard showed the variants, where they do not tell it. It has no effect on the task.
	Mode string `json:"mode,omitempty" yaml:"-"`
}

// BaselineName is the name of a task's first variant.
const BaselineName = "baseline"

// Variant is the baseline application or a changed copy of it.
// In a Spec, App holds the changes alone; in a Frozen spec it is whole.
type Variant struct {
	Name string `json:"name" yaml:"name"`
	App  App    `json:"app" yaml:"app"`
	// Clear lists the keys of the baseline's fields that the variant goes without.
	// Giving a key an empty value in a task file adds it here.
	Clear []string `json:"clear,omitempty" yaml:"clear"`
}

// KeepOutputsOf makes a spec that of a re-score: it takes all that decides another's rows and outputs.
func (s *Spec) KeepOutputsOf(source Spec) {
	s.Sets, s.Sample, s.Seed, s.Repeats = source.Sets, source.Sample, source.Seed, source.Repeats
	s.App, s.Compare.Variants = source.App, source.Compare.Variants
}

// Cap is the spending at which a task suspends itself. Zero means no cap.
type Cap struct {
	Cost   float64 `json:"cost,omitempty" yaml:"cost"`
	Tokens int64   `json:"tokens,omitempty" yaml:"tokens"`
}

// Frozen is a checked spec with every name resolved and every default filled in.
// It is fixed when the task starts, so that later edits and deletions elsewhere never change the task.
type Frozen struct {
	Sets []TaskSet `json:"sets"`
	// Columns and Roles are the first set's; the other sets' cells are arranged to match.
	Columns []string `json:"columns"`
	Roles   Roles    `json:"roles"`
	// FormerNames are those of the first set's columns.
	FormerNames FormerNames `json:"former_names,omitempty"`
	// ReferenceList says what a reference that is a list means.
	ReferenceList ReferenceList `json:"reference_list,omitempty"`
	// Rows is how many rows the task has: fewer than its sets hold if it takes a sample.
	Rows int   `json:"rows"`
	Seed int64 `json:"seed,omitempty"`
	// Repeats is how many outputs each variant gives for a row, where that is more than one. Read it with RepeatCount.
	Repeats int `json:"repeats,omitempty"`

	Models map[string]Model `json:"models,omitempty"`
	// Variants starts with the baseline.
	Variants []Variant         `json:"variants"`
	Scorers  []Scorer          `json:"scorers,omitempty"`
	Metrics  []Metric          `json:"metrics,omitempty"`
	Primary  string            `json:"primary,omitempty"`
	Labels   map[string]string `json:"labels,omitempty"`
	Judge    *PairwiseJudge    `json:"judge,omitempty"`
	// Breakdown is one of Columns, or "".
	Breakdown string `json:"breakdown,omitempty"`
	// Language is that of judges' reasons and of themes, or "" for English.
	Language string `json:"language,omitempty"`

	// Against is the earlier task that this one was asked to be compared with. Its judges' verdicts are kept for
	// requests that are the same.
	Against *Earlier `json:"against,omitempty"`
	Past

	// Notes are facts that a reader of the report needs: a corrected URL adopted on resuming, or outputs that
	// were copied from another task.
	Notes []text.Message `json:"notes,omitempty"`
	// Streams holds, by variant, what the task has learnt of its services' streams, so that a later run of it
	// reads them in the same way.
	Streams map[string]StreamShape `json:"streams,omitempty"`
}

// TaskSet is a set as one task uses it.
type TaskSet struct {
	ID      int64  `json:"id"`
	Name    string `json:"name"`
	Version int    `json:"version,omitempty"`
	// File is what results call the set: its file's name, unless two of the task's sets share that.
	File string `json:"file"`
	Hash string `json:"hash"`
	Rows int    `json:"rows"`
	// Order gives, for each of the task's columns, its index among the set's own. It is nil where they agree.
	Order []int `json:"order,omitempty"`
}

// AddNote adds a note, unless the task has one that says the same.
func (f *Frozen) AddNote(note text.Message) {
	// Words are compared, because the note may be there as plain text.
	if !slices.ContainsFunc(f.Notes, func(m text.Message) bool { return m.String() == note.String() }) {
		f.Notes = append(f.Notes, note)
	}
}

// Header returns the task's columns, indexed.
func (f *Frozen) Header() *Header {
	header := NewHeader(f.Columns, f.Roles).WithFormerNames(f.FormerNames)
	header.ReferenceList = f.ReferenceList
	return header
}

// SetRows returns how many rows the task's sets hold in all.
func (f *Frozen) SetRows() int {
	rows := 0
	for _, set := range f.Sets {
		rows += set.Rows
	}
	return rows
}

// RepeatCount returns how many outputs each variant gives for a row.
func (f *Frozen) RepeatCount() int { return max(f.Repeats, 1) }

// Outputs returns how many outputs the task makes in all.
func (f *Frozen) Outputs() int { return f.Rows * len(f.Variants) * f.RepeatCount() }

// MetricIndex returns a metric's place in Metrics, or -1.
func (f *Frozen) MetricIndex(name string) int {
	return slices.IndexFunc(f.Metrics, func(m Metric) bool { return m.Name == name })
}

// VariantIndex returns a variant's place in Variants, or -1.
func (f *Frozen) VariantIndex(name string) int {
	return slices.IndexFunc(f.Variants, func(v Variant) bool { return v.Name == name })
}
