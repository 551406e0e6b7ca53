// Package checking checks the judges of a finished task, or of a trial, on planted faults. It needs no labels.
package checking

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/diff"
	"assay/eval/plant"
	"assay/eval/score"
	"assay/eval/text"
	"assay/jobs/run"
)

// Session is one person's view of the checks of a task or a trial, for the length of a request.
type Session struct {
	Name   string
	frozen *eval.Frozen
	source source
	// withheld has the rows that the person must not see before they finish a blind review.
	withheld map[int]bool
	// limit is the task's cap, and spent what counts toward it. A trial has neither.
	limit eval.Cap
	spent eval.Usage
	// judged is what judges have spent on the outputs, which shows how long their replies are.
	judged eval.Usage
}

// source is a task, which stores its checks and runs them in the background, or a trial, which does neither.
type source interface {
	// passing draws at most mostRead of the outputs that passed a metric.
	passing(ctx context.Context, metric int) ([]eval.OutputKey, error)
	line(ctx context.Context, key eval.OutputKey) (eval.Line, error)
	checks(ctx context.Context) ([]eval.JudgeCheck, error)
	// reusable returns an earlier task's check of the judge with a fingerprint, if its verdicts may be taken over.
	reusable(ctx context.Context, fingerprint string) (eval.JudgeCheck, error)
	start(ctx context.Context, p plan) error
}

// Subject names a task or, by its ID, a trial.
type Subject struct {
	TaskID int64
	Trial  string
}

// Request says which judge to check. Without a metric it means every judge that can be.
type Request struct {
	Metric string `json:"metric"`
	// Faults are those that must lower the score of a judge with a prompt of its own. Left out, they are those of
	// its last check, or else of its spec.
	Faults []string `json:"faults"`
	// PastCap lets the check go on where the task's cap would stop it.
	PastCap bool `json:"past_cap,omitempty"`
}

// ErrNoJudge refuses to check a task that has no judge to check.
var ErrNoJudge = eval.Conflict(text.New("This task has no judge or RAG scorer, so there is nothing to check on planted faults."))

// Obstacle says why a judge cannot be checked on any rows. It is zero if it can.
func Obstacle(planting score.Planting) text.Message {
	switch {
	case len(planting.Faults) > 0:
		return text.Message{}
	case planting.BuiltIn:
		return text.New("No planted fault must lower %s. Check its judge against people, in a blind review.", eval.MetricLabel(planting.Metric))
	}
	return text.New("Choose the faults that must lower %s.", eval.MetricLabel(planting.Metric))
}

// plan is a check that could be started, with the last that was.
type plan struct {
	planting score.Planting
	try      eval.JudgeTry
	last     eval.JudgeCheck
	// taken has the verdicts that an earlier task has for copies that lack one here.
	taken map[eval.OutputKey]eval.Verdict
	// obstacle is set if the try has no copies.
	obstacle text.Message
}

func (s *Session) plans(ctx context.Context, request Request) (plans []plan, err error) {
	chosen, err := eval.ParseFaults(request.Faults)
	if err != nil {
		return nil, err
	}
	if request.Faults != nil && request.Metric == "" {
		return nil, eval.Invalid("metric", "Name the metric that these faults must lower.")
	}
	checks, err := s.source.checks(ctx)
	if err != nil {
		return nil, err
	}
	var metrics []string
	for _, judge := range s.frozen.Scorers {
		planting, ok := score.PlantingFor(judge)
		if !ok {
			continue
		}
		if metrics = append(metrics, planting.Metric); request.Metric != "" && request.Metric != planting.Metric {
			continue
		}
		p := plan{planting: planting}
		if i := slices.IndexFunc(checks, func(c eval.JudgeCheck) bool { return c.Metric == planting.Metric }); i >= 0 {
			p.last = checks[i]
		}
		switch {
		case planting.BuiltIn && request.Faults != nil:
			return nil, eval.Invalid("faults", "Assay knows the faults that must lower %s. Leave them out.", eval.MetricLabel(planting.Metric))
		case request.Faults != nil:
			p.planting.Faults = chosen
		case !planting.BuiltIn && p.last.Copies != nil:
			p.planting.Faults, _ = eval.ParseFaults(p.last.Scorer.Faults) // they were checked when it started
		}
		if err := s.plant(ctx, judge, &p); err != nil {
			return nil, err
		}
		if err := s.takeVerdicts(ctx, &p); err != nil {
			return nil, err
		}
		if !request.PastCap {
			p.try.Cap = s.limit
		}
		plans = append(plans, p)
	}
	switch {
	case metrics == nil:
		return nil, ErrNoJudge
	case plans == nil:
		return nil, eval.Invalid("metric", "“%s” cannot be checked on planted faults. Choose %s.", request.Metric, text.Or(metrics))
	}
	return plans, nil
}

const (
	// Outputs are read batchSize at a time, until they give enough faults or mostRead have been read.
	batchSize, mostRead = 50, 300
	// longestLine is the size in bytes above which a row is left out, which bounds the memory that a check takes.
	longestLine = 100_000
)

func (s *Session) plant(ctx context.Context, judge eval.Scorer, p *plan) error {
	if p.obstacle = Obstacle(p.planting); !p.obstacle.IsZero() {
		return nil
	}
	index := s.frozen.MetricIndex(p.planting.Metric)
	keys, err := s.source.passing(ctx, index)
	if err != nil {
		return err
	}
	p.try = s.newTry(judge, p.planting)
	var originals []plant.Original
	for batch := range slices.Chunk(keys, batchSize) {
		for _, key := range batch {
			line, err := s.source.line(ctx, key)
			if err != nil {
				return err
			}
			if given, ok := line.Results[key.Variant].Score(s.frozen.Metrics[index]); ok && line.Size() <= longestLine {
				originals = append(originals, plant.Original{Key: key, Case: caseOf(line, key), Score: given.Value})
			}
		}
		if p.try.Copies = plant.Copies(judge, p.planting, originals); countFaults(p.try.Copies) == plant.WantedFaults {
			break
		}
	}
	for _, planted := range p.try.Copies {
		p.try.Outputs = append(p.try.Outputs, planted.Key)
	}
	if len(keys) == 0 {
		p.obstacle = text.New("No output passed %s, so there is none to spoil.", eval.MetricLabel(p.planting.Metric))
	} else if p.try.Copies == nil {
		p.obstacle = text.New("No fault could be planted that is sure to lower %s. "+
			"Use more rows, or check its judge against people, in a blind review.", eval.MetricLabel(p.planting.Metric))
	}
	return nil
}

func scored(verdict eval.Verdict) bool { return verdict.Settled() && verdict.Error.IsZero() }

// takeVerdicts digests the request about each copy, and looks for the same one in an earlier task's check.
func (s *Session) takeVerdicts(ctx context.Context, p *plan) error {
	if p.try.Copies == nil {
		return nil
	}
	earlier, err := s.source.reusable(ctx, p.try.Fingerprint)
	if err != nil {
		return err
	}
	requests := diff.NewRequests(p.try.Frozen)
	p.taken = map[eval.OutputKey]eval.Verdict{}
	for i := range p.try.Copies {
		planted := &p.try.Copies[i]
		line, err := s.source.line(ctx, planted.Key)
		if err != nil {
			return err
		}
		output := *line.Results[planted.Key.Variant].Output
		output.Text = planted.Text
		planted.Request = requests.Verdict(p.try.Scorer.Name, line.Row, &output)
		for _, old := range earlier.Copies {
			if verdict := earlier.Verdicts[old.Key]; old.Request == planted.Request && scored(verdict) && !scored(p.last.Verdicts[planted.Key]) {
				p.taken[planted.Key] = verdict
			}
		}
	}
	return nil
}

// newTry returns a re-score with no scorer but the judge, and no metric but the one that faults must lower.
func (s *Session) newTry(judge eval.Scorer, planting score.Planting) eval.JudgeTry {
	frozen := *s.frozen
	frozen.Scorers, frozen.Judge, frozen.Primary = []eval.Scorer{judge}, nil, planting.Metric
	frozen.Metrics = []eval.Metric{frozen.Metrics[frozen.MetricIndex(planting.Metric)]}
	judge.Faults = nil
	for _, fault := range planting.Faults {
		judge.Faults = append(judge.Faults, string(fault))
	}
	return eval.JudgeTry{
		Metric: planting.Metric, Kind: eval.TryPlanted, Scorer: judge, Frozen: &frozen,
		Fingerprint: s.frozen.ScorerFingerprint(judge.Name), Status: eval.Running,
	}
}

func caseOf(line eval.Line, key eval.OutputKey) eval.Case {
	output := line.Results[key.Variant].Output
	return eval.Case{Row: line.Row, Output: run.ScoredText(output), Passages: output.Passages}
}

func countFaults(copies []eval.PlantedCopy) (faults int) {
	for _, planted := range copies {
		if planted.Fault != "" {
			faults++
		}
	}
	return faults
}

// Start checks each judge of the request that can be checked. It is refused if none can.
func (s *Session) Start(ctx context.Context, request Request) error {
	plans, err := s.plans(ctx, request)
	if err != nil {
		return err
	}
	obstacle := plans[0].obstacle
	if plans = slices.DeleteFunc(plans, func(p plan) bool { return !p.obstacle.IsZero() }); len(plans) == 0 {
		return eval.Conflict(obstacle)
	}
	for _, p := range plans {
		if err := s.source.start(ctx, p); err != nil {
			return err
		}
	}
	return nil
}

// Plantings says how each of a task's judges can be checked.
func Plantings(f *eval.Frozen) (all []score.Planting) {
	for _, scorer := range f.Scorers {
		if planting, ok := score.PlantingFor(scorer); ok {
			all = append(all, planting)
		}
	}
	return all
}
