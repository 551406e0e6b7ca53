package diff

import (
	"cmp"
	"slices"
	"strconv"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/plan"
	"assay/eval/score"
)

// Requests digests what a task's variants and scorers are asked. Equal digests, in any two tasks, are equal requests.
type Requests struct {
	outputs []request
	// verdicts is keyed by scorer name, or eval.NamePairwise.
	verdicts map[string]request
}

// request is what one step of a task depends on.
type request struct {
	// settings covers the step's own settings, and which columns it reads.
	settings uint64
	columns  []int
	// passages says that a scorer reads those of an output, and measurements that it may read all the rest too.
	passages, measurements bool
	// whole says that a scorer judges a conversation only at its last turn.
	whole bool
}

// NewRequests prepares the digests of a task.
func NewRequests(f *eval.Frozen) *Requests { return newRequests(f, labelsOf(f, f)) }

func newRequests(f *eval.Frozen, labels map[string]string) *Requests {
	r := &Requests{verdicts: map[string]request{}}
	for i, variant := range f.Variants {
		unsent := app.UnsentColumn(variant.App, f.Header())
		columns := slices.DeleteFunc(plan.VariantReads(f, i).All(), func(column string) bool { return column == unsent })
		r.outputs = append(r.outputs, newRequest(f, labels, VariantFingerprint(withAnyDocuments(f, i), 0), columns, false))
	}
	for _, scorer := range f.Scorers {
		v := newRequest(f, labels, f.ScorerFingerprint(scorer.Name), plan.ScorerReads(f, scorer).All(), scorer.Kind == eval.ScorerPython)
		v.settings = withTools(v.settings, f, scorer)
		// A scorer that calls nothing is simply run again if anything about the output has changed.
		v.measurements = score.KindOf(scorer.Kind).Calls == 0
		v.passages = v.measurements || score.ReadsPassages(scorer)
		v.whole = score.JudgesWhole(scorer, f.Header())
		r.verdicts[scorer.Name] = v
	}
	if f.Judge != nil {
		v := newRequest(f, labels, f.ScorerFingerprint(eval.NamePairwise), plan.JudgeReads(f).All(), false)
		v.passages = score.UsePassages(f.Judge.Prompt)
		r.verdicts[eval.NamePairwise] = v
	}
	return r
}

// withTools adds the applications' own tools to the settings of a judge that is shown them.
func withTools(settings uint64, f *eval.Frozen, scorer eval.Scorer) uint64 {
	if slices.ContainsFunc(eval.VariablesIn(scorer.Prompt), func(name string) bool { return eval.Fold(name) == eval.VarTools }) {
		for _, variant := range f.Variants {
			settings = eval.ExtendInput(settings, variant.App.ToolsText())
		}
	}
	return settings
}

// withAnyDocuments returns a task of one variant, without the settings that reach its model only through the passages.
func withAnyDocuments(f *eval.Frozen, variant int) *eval.Frozen {
	v := f.Variants[variant]
	if v.App.Knowledge != nil {
		v.App.Knowledge = &eval.Knowledge{}
	}
	return &eval.Frozen{Models: f.Models, Variants: []eval.Variant{v}}
}

// newRequest lists the columns in an order that does not depend on the set's. With named, their headers count too.
func newRequest(f *eval.Frozen, labels map[string]string, fingerprint string, columns []string, named bool) request {
	slices.SortFunc(columns, func(a, b string) int { return cmp.Compare(labels[a], labels[b]) })
	r := request{settings: eval.ExtendDigest(0, fingerprint)}
	for _, column := range columns {
		r.settings = eval.ExtendDigest(r.settings, labels[column])
		if named {
			r.settings = eval.ExtendDigest(r.settings, column)
		}
		r.columns = append(r.columns, slices.Index(f.Columns, column))
	}
	return r
}

// labelsOf returns what each column of a task is known by in a later one, or in itself: its role in a request if it has
// one, or else its header there.
func labelsOf(f, later *eval.Frozen) map[string]string {
	labels, header := map[string]string{}, later.Header()
	for _, column := range f.Columns {
		if role := slices.Index([]string{f.Roles.Query, f.Roles.History, f.Roles.Reference, f.Roles.Passages}, column); role >= 0 {
			labels[column] = strconv.Itoa(role)
			continue
		}
		// A template may use any of a column's names. If they now mean different columns, the label is like no other.
		var meant []string
		for _, name := range f.FormerNames.Of(column) {
			if i := header.Index(name); i >= 0 && !slices.Contains(meant, header.Columns[i]) {
				meant = append(meant, header.Columns[i])
			}
		}
		if meant == nil {
			meant = []string{column}
		}
		labels[column] = eval.Fold(eval.JSONText(meant))
	}
	return labels
}

func (r request) digest(row eval.Row) uint64 {
	digest := r.settings
	for _, column := range r.columns {
		digest = eval.ExtendDigest(digest, row.Cells[column])
	}
	return digest
}

// Output digests what a variant is asked for a row, apart from any passages that it retrieves.
func (r *Requests) Output(variant int, row eval.Row) uint64 { return r.outputs[variant].digest(row) }

// Verdict digests what a scorer is asked about an output. The pairwise judge takes the baseline's and the variant's.
func (r *Requests) Verdict(scorer string, row eval.Row, outputs ...*eval.Output) uint64 {
	request := r.verdicts[scorer]
	digest := request.digest(row)
	if request.whole {
		digest = eval.ExtendDigest(digest, strconv.FormatBool(row.Turn.HasNext))
	}
	for _, output := range outputs {
		digest = eval.DigestMessages(digest, output.History)
		digest = eval.ExtendDigest(digest, output.Text, strconv.FormatUint(output.Digest(), 16))
		if request.passages {
			digest = eval.ExtendDigest(eval.ExtendDigest(digest, strconv.Itoa(len(output.Passages))), output.Passages...)
		}
		if request.measurements {
			digest = eval.ExtendDigest(digest, output.Latency.String(), eval.JSONText(output.Sources))
		}
	}
	return digest
}
