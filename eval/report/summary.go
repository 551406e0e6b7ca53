// Package report turns a task's results into one Summary, which the page, the terminal, the JSON and the workbook
// all render. It also exports the rules by which the summary counts rows, so that a filter
// selects exactly the rows behind a count.
package report

import (
	"context"
	"fmt"
	"iter"
	"sync"
	"time"

	"assay/eval"
	"assay/eval/text"
)

// Source is one task's stored results.
type Source interface {
	// Measures may be shared with other readers, so neither the Source nor a report may change them afterwards.
	Measures(ctx context.Context) (eval.Measures, error)
	// RepeatMeasures is Measures for each repeat, and RowMeasures is what eval.FoldRepeats makes of those.
	RepeatMeasures(ctx context.Context) ([]eval.Measures, error)
	RowMeasures(ctx context.Context) (eval.Measures, error)
	// Clusters joins the rows that are equal in all of some columns.
	Clusters(ctx context.Context, columns []string) (eval.Clusters, error)
	// Conversations returns those that the rows form.
	Conversations(ctx context.Context) (eval.Conversations, error)
	// Spending is by variant.
	Spending(ctx context.Context) ([]eval.Spending, error)
	// Lines streams the rows in order.
	Lines(ctx context.Context) iter.Seq2[eval.Line, error]
	// LineAt returns one row with its results in one repeat.
	LineAt(ctx context.Context, position, repeat int) (eval.Line, error)
	// Column returns one column's cells by position.
	Column(ctx context.Context, name string) ([]string, error)
	// RowSlices groups the rows by what they share. OutputSlices groups a variant's outputs by the document that they
	// retrieved first, and by what a metric's scorer found unmet; metric may be -1.
	RowSlices(ctx context.Context) ([]eval.Slice, error)
	OutputSlices(ctx context.Context, variant, metric int) ([]eval.Slice, error)
	// Earlier reads the task that the task's Against names. It is eval.ErrNotFound once that has been deleted.
	Earlier(ctx context.Context) (eval.EarlierResults, error)
	// Pairing pairs the rows with those of any other task.
	Pairing(ctx context.Context, earlier eval.Task, columns eval.PairedColumns) (eval.Pairing, error)
	// Annotations returns the latest for each person, output and queue, without the empty ones, by position.
	Annotations(ctx context.Context) ([]eval.Annotation, error)
	Queues(ctx context.Context) ([]eval.Queue, error)
	// JudgeChecks returns the newest check on planted faults of each judge that has had one.
	JudgeChecks(ctx context.Context) ([]eval.JudgeCheck, error)
	// EarlierCheck returns the newest check of a metric's judge in an earlier task, or a zero one.
	EarlierCheck(ctx context.Context, metric eval.Metric) (eval.JudgeCheck, error)
	// ThemeSearches returns the themes of each variant whose failures a model has been asked to read.
	ThemeSearches(ctx context.Context) (eval.ThemeSearches, error)
}

// Summary is a task's report. Its JSON is a public contract. A figure that does not exist is nil, never 0 or NaN.
type Summary struct {
	Name   string      `json:"name"`
	Status eval.Status `json:"status"`
	Cause  text.Public `json:"cause,omitzero"`
	Rows   int         `json:"rows"`
	// Clusters counts the independent units, if they are fewer than the rows.
	Clusters int `json:"clusters,omitempty"`
	// Repeats is how often each row was asked, and Looks how many sizes a sample that grew has had. Both are 0 for once.
	Repeats int `json:"repeats,omitempty"`
	Looks   int `json:"looks,omitempty"`
	// Partial says that work is left, so the figures cover only the outputs done so far.
	Partial  bool          `json:"partial"`
	Progress eval.Progress `json:"progress"`
	// OldOutputs counts the outputs that a continued task kept from its earlier runs.
	OldOutputs int `json:"old_outputs,omitempty"`
	// Reused counts the outputs and verdicts that were taken over from an earlier task.
	Reused  *Reused `json:"reused,omitempty"`
	Verdict Verdict `json:"verdict"`
	Primary string  `json:"primary,omitempty"`
	// Trust has a line for each metric that a model judges, the primary one first.
	Trust []Trust `json:"trust,omitempty"`
	// JudgeChecks is by metric.
	JudgeChecks map[string]JudgeCheck `json:"judge_checks,omitempty"`
	// Against is nil unless the task is compared with an earlier one.
	Against *Against `json:"against,omitempty"`
	// Metrics gives the order and the scales of the entries in each variant's maps.
	Metrics []eval.Metric `json:"metrics,omitempty"`
	// Variants starts with the baseline.
	Variants []Variant `json:"variants"`
	// FindingsWithheld says that the findings and examples were taken out for this reader.
	FindingsWithheld bool `json:"findings_withheld,omitempty"`
	// Ranking names the variants by net win rate, best first. The baseline stands at 0.
	Ranking       []string       `json:"ranking,omitempty"`
	Preferences   *Preferences   `json:"preferences,omitempty"`
	Conversations *Conversations `json:"conversations,omitempty"`
	Breakdown     *Groups        `json:"breakdown,omitempty"`
	Configuration []Section      `json:"configuration,omitempty"`
	Notes         []text.Public  `json:"notes,omitempty"`
	CreatedAt     time.Time      `json:"created_at,omitzero"`
	FinishedAt    time.Time      `json:"finished_at,omitzero"`
}

// Variant is everything that the report says about one variant.
type Variant struct {
	Name string `json:"name"`
	// Answered counts the rows with an output, and AppErrors those for which the application failed to give any.
	// Errors counts the rows with an error of any kind.
	Answered  int               `json:"answered"`
	AppErrors int               `json:"app_errors"`
	Errors    int               `json:"errors"`
	Metrics   map[string]Metric `json:"metrics"`
	// Failures is nil without a scorer. Findings has the slices that the variant lost, then the rest, largest first.
	Failures *Failures `json:"failures,omitempty"`
	Findings []Finding `json:"findings,omitempty"`
	// VersusBaseline and Pairwise are nil on the baseline.
	VersusBaseline map[string]Difference `json:"versus_baseline,omitempty"`
	Pairwise       *Pairwise             `json:"pairwise,omitempty"`
	Diagnoses      *Diagnoses            `json:"diagnoses,omitempty"`
	Latency        *Timing               `json:"latency,omitempty"`
	FirstToken     *Timing               `json:"first_token,omitempty"`
	Spending       Spending              `json:"spending"`
	Ratings        *Ratings              `json:"ratings,omitempty"`
	Tags           []Tag                 `json:"tags,omitempty"`
	// Noted and Corrected count the outputs that someone gave a note, and a corrected answer.
	Noted     int `json:"noted,omitempty"`
	Corrected int `json:"corrected,omitempty"`
}

// ErrDraft refuses a report or an export of a task that has not been started.
var ErrDraft = eval.Conflict(text.New("This task is a draft. Start it to get a report."))

// Summarize works out a task's report.
func Summarize(ctx context.Context, task eval.Task, src Source) (*Summary, error) {
	return new(Memo).Summarize(ctx, task, src)
}

// Summarize works out a task's report, from the figures of its last one if the results are the same.
func (m *Memo) Summarize(ctx context.Context, task eval.Task, src Source) (*Summary, error) {
	f := task.Frozen
	if f == nil {
		return nil, ErrDraft
	}
	all, err := loadOutputs(ctx, f, src)
	if err != nil {
		return nil, err
	}
	spending, err := src.Spending(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading spending: %w", err)
	}
	reviews, err := LoadReviews(ctx, f, src)
	if err != nil {
		return nil, err
	}
	s := m.summarizeMeasures(f, all.rows, all.clusters)
	s.Name, s.Status, s.Cause = task.Name, task.Status, public(task.Cause)
	s.CreatedAt, s.FinishedAt = task.CreatedAt.UTC(), task.FinishedAt.UTC()
	s.Configuration, s.Notes = configuration(f), allPublic(f.Notes)
	s.addRepeats(f, all.repeats, all.clusters)
	conversations, err := src.Conversations(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading conversations: %w", err)
	}
	if s.Conversations = summarizeConversations(f, conversations, all.rows, all.numbers); s.Conversations != nil {
		s.conclude(f)
	}
	s.addOldOutputs(task)
	s.addReused(task)
	s.noteEmptyChecklists(f)
	for v, spent := range spending {
		s.Variants[v].Spending = Spending{App: NewUsage(spent.App), Judge: NewUsage(spent.Judge)}
	}
	reviews.addTo(s, all.numbers)
	if s.Against, err = against(ctx, task, src, s); err != nil {
		return nil, err
	}
	if err := s.addTrust(ctx, f, src); err != nil {
		return nil, err
	}
	if err := s.addFindings(ctx, task, all, conversations); err != nil {
		return nil, err
	}
	if f.Breakdown != "" {
		if s.Breakdown, err = Breakdown(ctx, task, src, f.Breakdown); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Summary) addNote(note text.Message) { s.Notes = append(s.Notes, public(note)) }

// summarizeMeasures works out the part of a summary that needs only the machine's numbers, one for each row.
func (m *Memo) summarizeMeasures(f *eval.Frozen, measures eval.Measures, clusters eval.Clusters) *Summary {
	s := &Summary{Rows: f.Rows, Primary: f.Primary, Metrics: f.Metrics}
	s.Progress.Total = f.Outputs()
	if units := clusters.Count(f.Rows); units < f.Rows {
		s.Clusters = units
	}
	if f.LookCount() > 1 {
		s.Looks = f.LookCount()
	}
	for _, own := range measures {
		countProgress(own, &s.Progress)
	}
	s.Variants = m.summarizeVariants(f, measures, clusters)
	s.Ranking = ranking(s.Variants)
	s.conclude(f)
	return s
}

func summarizeVariants(f *eval.Frozen, measures eval.Measures, clusters eval.Clusters) []Variant {
	variants := make([]Variant, len(measures))
	var work sync.WaitGroup
	for v := range variants {
		work.Go(func() { variants[v] = summarizeVariant(f, measures, v, clusters) })
	}
	work.Wait()
	return variants
}

func summarizeVariant(f *eval.Frozen, measures eval.Measures, v int, clusters eval.Clusters) Variant {
	own := measures[v]
	variant := Variant{Name: f.Variants[v].Name, Metrics: summarizeMetrics(f.RowMetrics(), own, clusters), Diagnoses: diagnose(own)}
	variant.Latency, variant.FirstToken = timings(own)
	variant.Failures = countFailures(f, v, own)
	for i := range own {
		m := &own[i]
		variant.Answered += count(m.Is(eval.Answered))
		variant.AppErrors += count(m.Is(eval.AppFailed))
		variant.Errors += count(m.Is(eval.HasError))
	}
	if v > 0 {
		variant.VersusBaseline = differences(f, measures[0], own, clusters)
	}
	if v > 0 && f.Judge != nil {
		variant.Pairwise = pairwise(f, measures[0], own, clusters)
	}
	return variant
}

func countProgress(measures []eval.Measure, progress *eval.Progress) {
	for i := range measures {
		m := &measures[i]
		progress.Done += count(m.Is(eval.Done))
		progress.Errors += count(m.Is(eval.Done) && m.Is(eval.HasError))
	}
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
