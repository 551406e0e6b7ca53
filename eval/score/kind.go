package score

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// Kind describes one way of scoring. The rest of Assay learns about scorers from this alone.
type Kind struct {
	Name eval.ScorerKind
	// Title names the kind to users. The wizard offers it with Hint and Icon.
	Title, Hint text.Message
	Icon        string
	// Keys are those that it takes beside name and kind.
	Keys []Key
	// Offered says whether a task has a use for the kind, so that the wizard offers it. Nil means always.
	Offered func(scope eval.Scope) bool
	// Start returns the scorer that the wizard adds to a task's others. It may be nil.
	Start func(scope eval.Scope, others []eval.Scorer) eval.Scorer

	// Calls is how many model calls one output takes, apart from second tries and the further parts of a very long one.
	Calls int
	// Embeds says that those calls are for embeddings, so that no model judges.
	Embeds bool
	// Instant says that scoring waits for nothing, so that its verdict can be saved together with the output.
	Instant bool

	// OnlyOnce is set if the metrics have fixed names, and is the problem with a second such scorer in a task.
	// The scorer is then named after its kind.
	OnlyOnce text.Message
	// Meanings explains each metric that has a fixed name.
	Meanings map[string]text.Message
	// Overall is the metric that sums up the others, if there is one.
	Overall string
	// Diagnoses is set if the verdicts have one in their eval.Detail. That needs OnlyOnce.
	Diagnoses Diagnoses

	// sheet answers SheetOf. Nil means none.
	sheet func(spec eval.Scorer) Sheet
	// check does what the keys' own checks cannot, fills in the spec's defaults and returns its metrics.
	check func(ctx context.Context, spec *eval.Scorer, env Env) ([]eval.Metric, error)
	build func(spec eval.Scorer, env Env) (Scorer, error)
	// columns answers Columns. Nil means all of them.
	columns func(spec eval.Scorer, header *eval.Header) []string
	// readsPassages, readsCalls and usesReferenceList answer the exported functions of those names. Nil means never.
	readsPassages     func(spec eval.Scorer) bool
	readsCalls        func(spec eval.Scorer) bool
	usesReferenceList func(spec eval.Scorer, scope eval.Scope) bool
}

// Diagnoses describes those that a kind gives.
type Diagnoses struct {
	// List has them in the order in which reports show them, with those of one stage together.
	List []eval.Diagnosis
	// Title and Lead introduce them in a report. Column heads them in a spreadsheet.
	Title, Lead text.Message
	Column      string
}

// Sheet describes the workbook's sheet for a kind's statements.
type Sheet struct {
	Name string
	// Checks has a heading for each check of a statement.
	Checks []string
}

// SheetOf returns the sheet for a scorer's statements. It has no name unless the verdicts have some in their eval.Detail.
func SheetOf(spec eval.Scorer) Sheet {
	if sheet := KindOf(spec.Kind).sheet; sheet != nil {
		return sheet(spec)
	}
	return Sheet{}
}

// Kinds lists every kind, in the order in which the wizard offers them.
var Kinds = []Kind{judgeKind, ruleKind, pythonKind, ragKind, retrievalKind, similarityKind, toolsKind}

// KindOf returns the kind of that name, or the zero Kind if there is none.
func KindOf(name eval.ScorerKind) Kind {
	for _, kind := range Kinds {
		if kind.Name == name {
			return kind
		}
	}
	return Kind{}
}

// KindsIn returns the kinds of a task's scorers.
func KindsIn(task *eval.Frozen) []Kind {
	return slices.DeleteFunc(slices.Clone(Kinds), func(kind Kind) bool {
		return !slices.ContainsFunc(task.Scorers, func(s eval.Scorer) bool { return s.Kind == kind.Name })
	})
}

// Judges reports whether a model gives the kind's verdicts.
func (k Kind) Judges() bool { return k.Calls > 0 && !k.Embeds }

// Key returns the kind's key of that name, if it takes one.
func (k Kind) Key(name string) (Key, bool) {
	for _, key := range k.Keys {
		if key.Name == name {
			return key, true
		}
	}
	return Key{}, false
}

// Columns lists the columns that a checked scorer takes from a row.
func Columns(spec eval.Scorer, header *eval.Header) []string {
	if columns := KindOf(spec.Kind).columns; columns != nil {
		return columns(spec, header)
	}
	return header.Columns
}

// ReadsPassages reports whether a checked scorer looks at an output's passages.
func ReadsPassages(spec eval.Scorer) bool {
	reads := KindOf(spec.Kind).readsPassages
	return reads != nil && reads(spec)
}

// ReadsCalls reports whether a checked scorer asks for an output's tool calls, so that it would score their absence.
func ReadsCalls(spec eval.Scorer) bool {
	reads := KindOf(spec.Kind).readsCalls
	return reads != nil && reads(spec)
}

// UsesReferenceList reports whether a checked scorer's result can depend on what a reference that is a list means.
func UsesReferenceList(spec eval.Scorer, scope eval.Scope) bool {
	scope.Output, scope.Pair = true, false
	uses := KindOf(spec.Kind).usesReferenceList
	return uses != nil && uses(spec, scope)
}

// CountsChecks reports whether a scorer's metrics are made of yes-or-no checks, so that any score short of the top
// means that something is wrong.
func CountsChecks(spec eval.Scorer) bool {
	return spec.Checklist != "" || KindOf(spec.Kind).Diagnoses.List != nil ||
		len(spec.Rules) > 0 && !slices.ContainsFunc(spec.Rules, isGraded)
}

// Meaning explains a metric to someone who reads or gives its scores. It is zero for one that users have defined.
func Meaning(metric eval.Metric) text.Message {
	return KindOf(eval.ScorerKind(metric.Scorer)).Meanings[metric.Name]
}

func unknownKind(name eval.ScorerKind) error {
	var names []eval.ScorerKind
	for _, kind := range Kinds {
		names = append(names, kind.Name)
	}
	slices.Sort(names)
	return eval.Invalid("kind", "%s", choose(text.New("kind of scorer"), name, names))
}
