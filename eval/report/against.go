package report

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"assay/eval"
	"assay/eval/diff"
	"assay/eval/text"
)

// Against is how a task stands to an earlier one. Its JSON is a public contract.
type Against struct {
	// Task is the name of the earlier task, or of its file.
	Task   string `json:"task"`
	File   bool   `json:"file,omitempty"`
	Pinned bool   `json:"pinned,omitempty"`
	// RowCounts is nil while either task is unfinished, and once the earlier is deleted. Verdict then says which.
	*eval.RowCounts
	// Metrics has the baseline's score less that of the earlier baseline, on the paired rows. Variants has the same
	// for each other variant that both tasks have. Both leave out the metrics of ChangedScorers.
	Metrics        map[string]Difference            `json:"metrics"`
	Variants       map[string]map[string]Difference `json:"variants,omitempty"`
	ChangedScorers []string                         `json:"changed_scorers,omitempty"`
	Verdict        Verdict                          `json:"verdict"`
	// Changes and Documents say how the settings differ. A file does not record them.
	Changes   []eval.Change        `json:"changes,omitempty"`
	Documents eval.DocumentChanges `json:"documents,omitzero"`

	// Shown has as its variants the pair that the verdict opens with, and is nil where Metrics is empty. ShownVariants
	// holds their indexes in the earlier task and in the later. Worst lists the rows that fell furthest between them.
	Shown         *Summary `json:"-"`
	ShownVariants [2]int   `json:"-"`
	Worst         []Change `json:"-"`
}

// worstRows is more than a report shows, because a blind review may withhold some.
const worstRows = 25

// against returns nil for a task that is compared with none.
func against(ctx context.Context, task eval.Task, src Source, s *Summary) (*Against, error) {
	if task.Against == nil {
		return nil, nil
	}
	a := &Against{Task: task.Against.Name, File: task.Against.File, Pinned: task.Against.Pinned, Metrics: map[string]Difference{}}
	if s.Partial {
		return a.saying(text.New("The comparison with “%s” comes when this task has run to its end.", a.Task)), nil
	}
	earlier, err := src.Earlier(ctx)
	switch {
	case errors.Is(err, eval.ErrNotFound):
		return a.saying(text.New("“%s” has been deleted, so this task can no longer be compared with it.", a.Task)), nil
	case err != nil:
		return nil, fmt.Errorf("reading %q: %w", a.Task, err)
	case !earlier.Task.Finished():
		return a.saying(text.New("“%s” has work left. The comparison comes back when it has run to its end.", a.Task)), nil
	}
	pairing, err := src.Pairing(ctx, earlier.Task, diff.Columns(earlier.Task.Frozen, task.Frozen))
	if err != nil {
		return nil, fmt.Errorf("pairing the rows with those of %q: %w", a.Task, err)
	}
	a.RowCounts, a.ChangedScorers = new(pairing.Counts()), task.ChangedScorers(earlier.Task)
	if !a.File {
		a.Changes, a.Documents = diff.Tasks(earlier.Task.Frozen, task.Frozen), earlier.Documents
		a.dropNamedDocuments()
	}
	switch {
	case a.Paired == 0 && a.Edited > 0:
		return a.saying(text.New("Every row that this task shares with “%s” has been edited, so none can be compared.", a.Task)), nil
	case a.Paired == 0:
		return a.saying(text.New("This task has no row in common with “%s”, so the two cannot be compared.", a.Task)), nil
	}
	return a, a.compare(ctx, earlier, Side{Task: task, Source: src}, pairing)
}

// dropNamedDocuments leaves out the setting that says no more than that the baseline's documents differ.
func (a *Against) dropNamedDocuments() {
	if a.Documents.Words().IsZero() {
		return
	}
	baseline := &a.Changes[0]
	baseline.Settings = slices.DeleteFunc(baseline.Settings, func(s eval.ChangedSetting) bool { return s.Name == "knowledge" })
	if len(baseline.Settings) == 0 {
		a.Changes = a.Changes[1:]
	}
}

func (a *Against) saying(reason text.Message) *Against {
	a.Verdict = Verdict{Headline: public(reason), Lines: []text.Public{public(reason)}}
	return a
}

// compare fills in the figures and the verdict, for each variant that both tasks have.
func (a *Against) compare(ctx context.Context, earlier eval.EarlierResults, after Side, pairing eval.Pairing) error {
	pairs := sharedVariants(earlier.Task, after)
	var compared []*TaskComparison
	for _, pair := range pairs {
		f := sharedSpec(pair[0], pair[1], *a.RowCounts, a.ChangedScorers)
		f.OtherComparisons = len(pairs) - 1
		c, err := comparePaired(ctx, pair[0], pair[1], earlier.Measures, pairing, f)
		if errors.Is(err, errNoSharedMetric) {
			a.saying(text.New("Every scorer is new or has changed since “%s”, so the scores cannot be compared. "+
				"Re-score the earlier outputs with these scorers, and compare with that task.", a.Task))
			return nil
		} else if err != nil {
			return err
		}
		compared = append(compared, c)
	}
	a.Metrics, a.Variants = compared[0].Variants[1].VersusBaseline, map[string]map[string]Difference{}
	for i, c := range compared[1:] {
		a.Variants[after.Task.Frozen.Variants[pairs[i+1][1].Variant].Name] = c.Variants[1].VersusBaseline
	}
	first := a.conclude(compared)
	c := compared[first]
	a.Shown, a.ShownVariants = c.Summary, [2]int{pairs[first][0].Variant, pairs[first][1].Variant}
	a.Worst = slices.Clone(c.Changes[:min(worstRows, c.Variants[1].VersusBaseline[c.Primary].Worse)])
	for i, w := range a.Worst {
		// A summary is cached, and these pointers would keep all the compared scores in memory.
		a.Worst[i].Before, a.Worst[i].After = copyOf(w.Before), copyOf(w.After)
	}
	a.offerMoreRows(earlier.Task.Frozen, after.Task.Frozen)
	return nil
}

// sharedVariants pairs each variant of the later task with the earlier one of its name. The baselines come first.
func sharedVariants(earlier eval.Task, after Side) (pairs [][2]Side) {
	for i, variant := range after.Task.Frozen.Variants {
		before := Side{Task: earlier, Variant: earlier.Frozen.VariantIndex(variant.Name)}
		if after.Variant = i; before.Variant >= 0 {
			pairs = append(pairs, [2]Side{before, after})
		}
	}
	return pairs
}

// regressionsFirst is the order of the sentences of a verdict against an earlier task.
var regressionsFirst = []Standing{Worse, Better, Unclear, NotCompared}

// conclude makes one verdict of every pair's, and returns the index of the pair that it opens with.
func (a *Against) conclude(compared []*TaskComparison) int {
	ordered := slices.SortedStableFunc(slices.Values(compared), func(x, y *TaskComparison) int {
		return slices.Index(regressionsFirst, x.Verdict.Standing) - slices.Index(regressionsFirst, y.Verdict.Standing)
	})
	a.Verdict = ordered[0].Verdict
	a.Verdict.Winner = ""
	for _, c := range ordered[1:] {
		a.Verdict.Lines = slices.Concat(a.Verdict.Lines, c.Verdict.Lines)
		a.Verdict.Headline = public(text.Sentences(a.Verdict.Headline.Message, c.Verdict.Headline.Message))
	}
	var widened text.Message
	if len(compared) > 1 {
		widened = text.New("These intervals are widened to allow for %d comparisons.", text.Count(len(compared)))
	}
	a.Verdict.Detail = public(text.Sentences(a.Verdict.Detail.Message, widened, a.leftOut()))
	return slices.Index(compared, ordered[0])
}

// offerMoreRows says to what size the later task's sample can grow, as far as the earlier task has rows left to pair.
func (a *Against) offerMoreRows(earlier, later *eval.Frozen) {
	r := a.Verdict.Resolution
	if r == nil || a.Removed == 0 {
		return
	}
	// RowsNeeded counts paired rows, and only some of the new rows will be.
	rows := min(r.RowsNeeded*later.Rows/a.Paired, later.SetRows())
	if earlier.Rows < earlier.SetRows() {
		if earlier.Seed != later.Seed {
			return // a larger sample need not draw any more of the earlier one's rows
		}
		rows = min(rows, later.Rows+a.Removed)
	}
	if rows > later.Rows {
		r.GrowTo = rows
	}
}

// leftOut says which rows and scorers the verdict does not cover.
func (a *Against) leftOut() text.Message {
	var rows, scorers text.Message
	if words := a.Words(); !words.IsZero() {
		rows = text.New("Left out: %s.", words)
	}
	if n := len(a.ChangedScorers); n > 0 {
		labels := make([]text.Message, n)
		for i, name := range a.ChangedScorers {
			labels[i] = eval.StepLabel(name)
		}
		scorers = text.Plural(n, "%d scorer is new or changed, and is not compared: %s.",
			"%d scorers are new or changed, and are not compared: %s.", text.Commas(labels))
	}
	return text.Sentences(rows, scorers)
}

// WhatChanged says how the settings of the two tasks differ, for the terminal and the files.
func (a *Against) WhatChanged() (all []text.Message) {
	for _, change := range a.Changes {
		all = append(all, change.Words())
	}
	return slices.DeleteFunc(append(all, a.Documents.Words()), text.Message.IsZero)
}

// AgainstPairs returns, for each variant that is compared with the earlier task, a summary that has the earlier one as
// its baseline. They hold the differences alone.
func (s *Summary) AgainstPairs() (pairs []*Summary) {
	if s.Against == nil || len(s.Against.Metrics) == 0 {
		return nil
	}
	for i, variant := range s.Variants {
		differences, name := s.Against.Variants[variant.Name], s.Name
		if i == 0 {
			differences = s.Against.Metrics
		}
		if len(s.Variants) > 1 {
			name = eval.VariantOfTask(s.Name, variant.Name)
		}
		if differences != nil {
			pairs = append(pairs, &Summary{
				Metrics: s.Metrics, Variants: []Variant{{Name: s.Against.Task}, {Name: name, VersusBaseline: differences}},
			})
		}
	}
	return pairs
}
