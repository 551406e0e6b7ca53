// Package tuning improves a judge from people's labels. The labelled outputs of a task are split into a tuning half,
// which is read and tried freely, and a held-back half, of which nothing but the final figures leaves this package.
package tuning

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"assay/eval"
	"assay/eval/plan"
	"assay/eval/report"
	"assay/eval/text"
	"assay/jobs/run"
	"assay/store"
)

// Session is one person's view of the judge behind one metric of a task, for the length of a request.
type Session struct {
	Task eval.Task
	// Metric is one of Metrics.
	Metric string
	// Judge is the task's own. The pairwise judge is held as a scorer of that name.
	Judge eval.Scorer

	workspace store.Workspace
	results   *store.Results
	userID    int64
	catalog   plan.Catalog
	subject   subject
	measures  []eval.Measures
	clusters  eval.Clusters
	reviews   *report.Reviews
	halves    halves
	tries     []eval.JudgeTry
	queues    []eval.Queue
	// withheld has the rows that the person must not see before they finish a blind review.
	withheld map[int]bool
	// tried keeps the verdicts that have been read, by fingerprint.
	tried map[string]map[eval.OutputKey]eval.Verdict
}

// Open reads what a person needs in order to improve a metric's judge. Without a metric, it takes the task's primary
// one if a model judges that, or else the first that one does.
func Open(ctx context.Context, rn *run.Runner, w store.Workspace, taskID, userID int64, metric string) (*Session, error) {
	results, err := w.TaskResults(ctx, taskID)
	if err != nil {
		return nil, err
	}
	s := &Session{Task: results.Task(), workspace: w, results: results, userID: userID}
	if err := s.chooseMetric(metric); err != nil {
		return nil, err
	}
	f := s.Task.Frozen
	var errs [8]error
	// The figures set this person's blind scores beside the judge's, as the report does.
	errs[0] = results.SealBlindScores(ctx, userID)
	s.withheld, errs[1] = results.WithheldRows(ctx, userID)
	s.measures, errs[2] = results.RepeatMeasures(ctx)
	s.clusters, errs[3] = report.LoadClusters(ctx, f, results)
	s.reviews, errs[4] = report.LoadReviews(ctx, f, results)
	s.tries, errs[5] = results.JudgeTries(ctx, s.Metric, userID)
	s.catalog, errs[6] = rn.Catalog(ctx, w, store.Submission{SourceID: taskID})
	s.queues, errs[7] = results.Queues(ctx)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	s.offerOwnModel()
	keys, err := results.RowKeys(ctx)
	if err != nil {
		return nil, err
	}
	s.halves = split(s.subject.labels(s.reviews, s.measures), keys)
	return s, nil
}

func (s *Session) chooseMetric(name string) error {
	f := s.Task.Frozen
	judged := report.JudgedMetrics(f)
	switch {
	case judged == nil:
		return eval.Conflict(text.New("No model judges this task's outputs. Re-score it with a judge first."))
	case !s.Task.Finished():
		return eval.Conflict(text.New("This task has not run to its end. Improve its judge once it has."))
	case name == "" && slices.Contains(judged, f.Primary):
		name = f.Primary
	case name != "" && !slices.Contains(judged, name):
		return eval.Invalid("metric", "No model judges a metric named “%s” in this task. Choose %s.", name, text.Or(judged))
	}
	if s.Metric, s.subject = cmp.Or(name, judged[0]), (pair{}); !s.IsPairwise() {
		s.subject = newMetric(f, f.MetricIndex(s.Metric))
	}
	s.Judge = s.subject.judge(f)
	return nil
}

// offerOwnModel keeps the judge's model as a choice where it is not saved, as with a task file's, if it needs no key.
func (s *Session) offerOwnModel() {
	own := s.Task.Frozen.Models[s.Judge.Model]
	if own.Name = s.Judge.Model; !own.HasKey && own.APIKeyEnv == "" && !slices.Contains(s.Models(), own.Name) {
		s.catalog.Models = append(s.catalog.Models, own)
	}
}

// Models names the models that can judge or propose.
func (s *Session) Models() (names []string) {
	for _, model := range s.catalog.Models {
		names = append(names, model.Name)
	}
	return names
}

// IsPairwise reports whether the judge compares two outputs.
func (s *Session) IsPairwise() bool { return s.Metric == eval.NamePairwise }

// HasPrompt reports whether the judge has a prompt that users write. Of any other, only the model can be changed.
func (s *Session) HasPrompt() bool { return s.Judge.Prompt != "" }

// Suspend marks the task's running try as stopped, and returns the ID of any that it marked.
func (s *Session) Suspend(ctx context.Context) ([]int64, error) { return s.results.StopJudgeTries(ctx) }

// HeldBackUses counts the judges that have been run on the held-back half.
func (s *Session) HeldBackUses(ctx context.Context) (int, error) {
	return s.results.HeldBackUses(ctx, s.Metric)
}

// Running reports whether a try is under way.
func (s *Session) Running() bool {
	return slices.ContainsFunc(s.tries, func(t eval.JudgeTry) bool { return t.Status == eval.Running })
}

// InReview reports whether a blind review of the metric still has rows for the person to score.
func (s *Session) InReview() bool {
	return len(s.withheld) > 0 &&
		slices.ContainsFunc(s.queues, func(q eval.Queue) bool { return q.Metric == s.Metric && !q.Closed })
}
