package checking

import (
	"context"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/score"
	"assay/eval/text"
	"assay/jobs/run"
	"assay/jobs/tuning"
)

// Overview is all that the page, the API and the command show of the checks of a task or a trial.
type Overview struct {
	Judges []Judge `json:"judges"`
}

// Judge is what a check of one judge would do, and what its last one found.
type Judge struct {
	Metric string `json:"metric"`
	// Faults are those that must lower the metric. BuiltIn says that Assay knows them, so they cannot be chosen.
	Faults  []eval.Fault `json:"faults,omitempty"`
	BuiltIn bool         `json:"built_in"`
	// Obstacle says why no check can start. Otherwise one has so many copies, and costs so much more.
	Obstacle text.Public `json:"obstacle,omitzero"`
	Spoiled  int         `json:"spoiled"`
	Harmless int         `json:"harmless"`
	Cost     tuning.Cost `json:"cost"`
	// OverCap says that the task's cap would probably stop it.
	OverCap bool `json:"over_cap,omitempty"`

	// Check is nil until one has started. Checked are the faults that it was asked to plant, and Error is one of the
	// errors that it counts.
	Checked []eval.Fault       `json:"-"`
	Check   *report.JudgeCheck `json:"check,omitempty"`
	Error   text.Public        `json:"error,omitzero"`
	Misses  []Miss             `json:"misses,omitempty"`
	// Spent is what the checks of a task's judge have cost so far.
	Spent eval.Usage `json:"spent,omitzero"`
	// Withheld counts the misses that this person cannot see before they finish a blind review.
	Withheld int `json:"withheld,omitempty"`
}

// Miss is a copy that the judge got wrong.
type Miss struct {
	// Fault is blank for a harmless change.
	Fault    eval.Fault `json:"fault,omitempty"`
	Set      string     `json:"set"`
	Row      int        `json:"row"`
	Query    string     `json:"query"`
	Original string     `json:"original"`
	Copy     string     `json:"copy"`
	// Before is the original's score. After is the copy's, with its Category if it has one, and Reason the judge's for that.
	Category string      `json:"category,omitempty"`
	Before   float64     `json:"before"`
	After    float64     `json:"after"`
	Reason   text.Public `json:"reason,omitzero"`
}

// Running reports whether a check is under way.
func (o Overview) Running() bool {
	for _, judge := range o.Judges {
		if judge.Check != nil && judge.Check.Running {
			return true
		}
	}
	return false
}

// Found returns the checks that have been made, by metric, as a task's summary has them.
func (o Overview) Found() map[string]report.JudgeCheck {
	found := map[string]report.JudgeCheck{}
	for _, judge := range o.Judges {
		if judge.Check != nil {
			found[judge.Metric] = *judge.Check
		}
	}
	return found
}

// Price says what a check would judge, and what that would cost.
func (j Judge) Price() text.Message {
	return text.Sentences(text.New("Copies to judge: %d spoiled and %d harmless.", j.Spoiled, j.Harmless), j.Cost.Words())
}

// SpentWords says what the checks of a task's judge have cost. It is zero if they made no call.
func (j Judge) SpentWords() text.Message {
	if j.Spent.Calls == 0 {
		return text.Message{}
	}
	return text.Plural(int(j.Spent.Calls), "Checking it has taken %d call. Tokens: %s. Cost: %s.",
		"Checking it has taken %d calls. Tokens: %s. Cost: %s.", j.Spent.TokensText(), j.Spent.CostText())
}

// Trust says what the last check found, without regard to people's labels.
func (j Judge) Trust() report.Trust { return report.NewTrust(j.Metric, j.Check, nil) }

// Words says what was changed, and what the judge made of it.
func (m Miss) Words() text.Message {
	before, after := report.FormatValue(m.Before), report.FormatValue(m.After)
	if m.Category != "" {
		return text.New("%s, in row %d of %s. The original scored %s, and the copy %s, as “%s”.",
			m.Fault.Label(), m.Row, m.Set, before, after, m.Category)
	}
	return text.New("%s, in row %d of %s. The original scored %s, and the copy %s.", m.Fault.Label(), m.Row, m.Set, before, after)
}

// Overview describes the judges of a request. It calls nothing.
func (s *Session) Overview(ctx context.Context, request Request) (o Overview, err error) {
	plans, err := s.plans(ctx, request)
	if err != nil {
		return o, err
	}
	for _, p := range plans {
		j := Judge{Metric: p.planting.Metric, Faults: p.planting.Faults, BuiltIn: p.planting.BuiltIn, Spoiled: countFaults(p.try.Copies)}
		j.Obstacle.Message, j.Harmless = p.obstacle, len(p.try.Copies)-j.Spoiled
		if j.Cost, err = s.cost(ctx, p); err != nil {
			return o, err
		}
		j.OverCap = s.wouldReachCap(j.Cost)
		if err := s.addLast(ctx, &j, p.last); err != nil {
			return o, err
		}
		o.Judges = append(o.Judges, j)
	}
	return o, nil
}

func (s *Session) wouldReachCap(cost tuning.Cost) bool {
	spent := s.spent
	if spent.EstimatedTokens += int64(cost.Tokens); cost.Cost != nil {
		spent.EstimatedCost += *cost.Cost
	}
	return cost.Calls > 0 && !run.CapReached(s.limit, spent).IsZero()
}

func (s *Session) addLast(ctx context.Context, j *Judge, last eval.JudgeCheck) error {
	if last.Copies == nil {
		return nil
	}
	check, misses := report.NewJudgeCheck(last)
	j.Check, j.Spent = &check, last.Usage
	j.Checked, _ = eval.ParseFaults(last.Scorer.Faults) // they were checked when it started
	for _, key := range last.Outputs {
		if failure := last.Verdicts[key].Error; !failure.IsZero() && !s.withheld[key.Position] {
			j.Error.Message = failure
		}
	}
	for _, miss := range misses {
		if s.withheld[miss.Key.Position] {
			j.Withheld++
			continue
		}
		line, err := s.source.line(ctx, miss.Key)
		if err != nil {
			return err
		}
		j.Misses = append(j.Misses, Miss{
			Fault: miss.Fault, Set: line.Row.Set, Row: line.Row.Number, Query: line.Row.Query(), Original: caseOf(line, miss.Key).Output,
			Copy: miss.Text, Before: miss.Before, After: miss.After.Value, Category: miss.After.Category,
			Reason: text.Public{Message: miss.After.Reason},
		})
	}
	return nil
}

// cost prices the copies that have no score yet, by the length of what the judge would read.
func (s *Session) cost(ctx context.Context, p plan) (tuning.Cost, error) {
	const shortReply = 100
	// addedTokens is about what Assay adds to a prompt, or the instructions of a scorer that has none.
	bytes, left, addedTokens := 0, 0, 80
	for _, planted := range p.try.Copies {
		if scored(p.last.Verdicts[planted.Key]) || scored(p.taken[planted.Key]) {
			continue
		}
		line, err := s.source.line(ctx, planted.Key)
		if err != nil {
			return tuning.Cost{}, err
		}
		c, prompt := caseOf(line, planted.Key), p.try.Scorer.Prompt
		if c.Output = planted.Text; prompt == "" {
			prompt, addedTokens = "{{query}} {{passages}} {{output}}", 500
		}
		scope := eval.Scope{Header: line.Row.Header, Output: true, Passages: true}
		left, bytes = left+1, bytes+len(score.PreviewJudge(prompt, p.try.Scorer.Checklist, scope, c))
	}
	if left == 0 {
		return tuning.Cost{}, nil
	}
	// A model that reasons first writes many times as much as its verdict.
	replyTokens := max(shortReply, int(s.judged.OutputTokens/max(1, s.judged.Calls-s.judged.Uncounted)))
	return tuning.NewCost(s.frozen.Models[p.try.Scorer.Model], left, bytes/left/eval.BytesPerToken+addedTokens, replyTokens), nil
}
