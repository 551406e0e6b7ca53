package run

import (
	"context"
	"iter"
	"slices"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/diff"
	"assay/eval/llm"
	"assay/store"
)

// takeover works out what a task can take from an earlier one. Seeding a task and pricing it both go by it, so the
// calls that are shown beforehand are the ones that are left.
//
// Most rows are settled from their numbers alone, and copied. The others are inspected, which reads their text.
type takeover struct {
	diff.Match
	frozen  *eval.Frozen
	rows    *store.TaskRows
	earlier store.Reusable
	pairing eval.Pairing
	// sameCells says, by position, that the row's partner has the same cells wherever they are read.
	sameCells []bool
	// sameMetrics says that both tasks list the same metrics, in the same order.
	sameMetrics bool
	// rescore says that every output is taken, with its error if it has one.
	rescore bool
	// apps has, by variant, an application that can tell an output's passages without a call, or nil.
	apps []app.Application
	// followTurns and findReplays set these in a task with conversations. askedAlike is sameCells for the columns that
	// applications read, and replays is keyed by conversation and variant.
	conversations eval.Conversations
	askedAlike    []bool
	replays       map[[2]int]bool
}

func newTakeover(ctx context.Context, frozen *eval.Frozen, rows *store.TaskRows, earlier store.Reusable) (*takeover, error) {
	then := earlier.Task().Frozen
	t := &takeover{Match: diff.NewMatch(then, frozen), frozen: frozen, rows: rows, earlier: earlier}
	t.sameMetrics = slices.EqualFunc(then.Metrics, frozen.Metrics, func(a, b eval.Metric) bool {
		return a.Name == b.Name && a.Scorer == b.Scorer
	})
	if earlier.Outdated {
		t.Scorers, t.Pairwise = nil, false
	}
	var err error
	t.pairing, err = rows.PairWith(ctx, earlier.TaskRows, diff.Columns(then, frozen))
	return t, err
}

// KeptScorers names the scorers of a re-score, with eval.NamePairwise, that keep the verdicts which its source has.
func KeptScorers(source eval.Task, now *eval.Frozen) []string {
	if source.EditionsBehind != 0 {
		return nil
	}
	match := diff.NewMatch(source.Frozen, now)
	if match.Pairwise {
		return append(match.Scorers, eval.NamePairwise)
	}
	return match.Scorers
}

// lookCloser prepares for taking outputs. With search, it opens the changed documents that can be searched for free.
func (t *takeover) lookCloser(ctx context.Context, w store.Workspace, search bool) (err error) {
	// Which passages a turn retrieves depends on the answers before it, which only the run knows.
	search = search && t.frozen.Roles.Conversation == ""
	t.apps = make([]app.Application, len(t.Variants))
	for i, variant := range t.frozen.Variants {
		if t.rescore {
			t.Variants[i] = diff.Counterpart{Variant: i, Likeness: diff.Alike}
			continue
		}
		env := app.Env{Header: t.frozen.Header(), Model: func(string) *llm.Client { return nil }}
		switch k := variant.App.Knowledge; {
		case variant.App.Kind == eval.AppHTTP:
			continue
		case k != nil && (!search || k.EmbeddingModel != "" || t.Variants[i].Likeness != diff.AlikeButForPassages):
			continue
		case k != nil:
			r, err := openRetriever(ctx, w, *k, nil, eval.Model{})
			if err != nil {
				return err
			}
			env.Retriever = func(eval.Knowledge) app.Retriever { return r }
		}
		if t.apps[i], err = app.New(variant.App, env); err != nil {
			return err
		}
	}
	if t.sameCells, err = t.rows.SameCells(ctx, t.earlier.TaskRows, t.pairing, t.Columns); err != nil {
		return err
	}
	return t.followTurns(ctx)
}

// measureOf returns the numbers of the earlier result that a variant's on a row would replace.
func (t *takeover) measureOf(earlier eval.Measures, position, variant int) *eval.Measure {
	if partner, from := t.pairing.Earlier[position], t.Variants[variant].Variant; partner != eval.NoPartner && from != eval.NoPartner {
		return &earlier[from][partner]
	}
	return &eval.Measure{}
}

// copies appends the results of a row that can be copied. It appends none, and reports false, for a row to inspect.
func (t *takeover) copies(list []store.Copy, earlier eval.Measures, position int) (_ []store.Copy, settled bool) {
	start, then := len(list), t.earlier.Task().Frozen
	for variant, from := range t.Variants {
		m, spec := t.measureOf(earlier, position, variant), &t.frozen.Variants[variant].App
		flawless := m.Is(eval.Done) && !m.Is(eval.HasError)
		switch {
		case t.isReplayed(position, variant), !t.rescore && (!m.Is(eval.Answered) || from.Likeness == diff.Unlike && spec.Kind != eval.AppRecorded):
			continue
		case !m.Is(eval.Answered), from.Likeness != diff.Alike, !t.sameCells[position], t.earlier.Outdated,
			!t.rescore && !flawless && mayLeaveOutParts(*spec):
			return list[:start], false
		}
		c := store.Copy{
			Position: position, Variant: variant, FromPosition: t.pairing.Earlier[position], FromVariant: from.Variant,
			Measure: *m, Scorers: t.Scorers,
		}
		if !flawless {
			c.Scorers = slices.DeleteFunc(slices.Clone(c.Scorers), func(name string) bool { return !gaveVerdict(then, m, name) })
		}
		baselineCopied := len(list) > start && list[start].Variant == 0 && list[start].FromVariant == 0
		if t.Pairwise && variant > 0 && baselineCopied && m.Outcome != eval.NoOutcome && m.Outcome != eval.Undecided {
			c.Scorers = append(slices.Clip(c.Scorers), eval.NamePairwise)
		}
		c.Done = len(c.Scorers) == verdictCount(t.frozen, variant)
		c.Whole = c.Done && flawless && len(c.Scorers) == verdictCount(then, from.Variant) && t.sameMetrics
		list = append(list, c)
	}
	return list, true
}

// gaveVerdict reports whether a scorer got through an output without an error.
func gaveVerdict(f *eval.Frozen, m *eval.Measure, scorer string) bool {
	metric := slices.IndexFunc(f.Metrics, func(metric eval.Metric) bool { return metric.Scorer == scorer })
	_, scored := m.Score(metric)
	return scored || m.Skipped(metric)
}

// verdictCount returns how many verdicts a finished output of a variant has.
func verdictCount(f *eval.Frozen, variant int) int {
	if f.Judge != nil && variant > 0 {
		return len(f.Scorers) + 1
	}
	return len(f.Scorers)
}

// partners visits the rows at some positions with their partners' lines in one repeat.
func (t *takeover) partners(ctx context.Context, repeat int, positions []int, visit func(position int, earlier eval.Line) error) error {
	partners := make([]int, len(positions))
	for i, position := range positions {
		partners[i] = t.pairing.Earlier[position]
	}
	for line, err := range t.earlier.InRepeat(repeat).StreamAt(ctx, partners) {
		if err == nil {
			err = visit(positions[0], line)
		}
		if err != nil {
			return err
		}
		positions = positions[1:]
	}
	return nil
}

// positionPages cuts a task's positions into ranges, so that what is worked out for each stays small.
func positionPages(rows int) iter.Seq2[int, int] {
	const size = 1024
	return func(yield func(from, to int) bool) {
		for from := 0; from < rows; from += size {
			if !yield(from, min(from+size, rows)) {
				return
			}
		}
	}
}
