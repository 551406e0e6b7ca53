package tuning

import (
	"context"
	"slices"
	"time"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/score"
	"assay/eval/text"
	"assay/store"
)

// Overview is all that the page and the API show of a judge.
type Overview struct {
	MetricName string `json:"metric"`
	// Prompt and Model are those of the judge that is being edited.
	Prompt string `json:"prompt,omitempty"`
	Model  string `json:"model"`
	// TuningLabels and HeldBackLabels count the labelled outputs in each half.
	TuningLabels   int `json:"tuning_labels"`
	HeldBackLabels int `json:"held_back_labels"`
	// HeldBackUses counts the judges that have been run on the held-back half.
	HeldBackUses int `json:"held_back_uses"`
	// Shortage is set if there are too few labels. Nothing below it is then filled.
	Shortage *Shortage `json:"shortage,omitempty"`

	// Tuning is the try whose disagreements are listed. Its ID is 0 for the task's own judge.
	Tuning        *Try           `json:"tuning,omitempty"`
	Disagreements []Disagreement `json:"disagreements,omitempty"`
	// AllDisagreements counts them over all pages. Withheld counts the outputs of the tuning half that this person
	// cannot see before they finish a blind review.
	AllDisagreements int `json:"total_disagreements"`
	Withheld         int `json:"withheld"`
	// Tries is newest first. Chosen is the ID of the one whose judge is being edited, or 0.
	Tries  []Try `json:"tries,omitempty"`
	Chosen int64 `json:"-"`
	// HeldBack is the finished try of that judge on the held-back half, if there is one.
	HeldBack *Try `json:"-"`
}

// Shortage says how many more questions people must label.
type Shortage struct {
	Labelled int `json:"labelled"`
	Needed   int `json:"needed"`
	// TaskTooSmall says that the task has too few questions. Otherwise, ReviewRows is the size of a blind review that
	// should be enough. There is none of pairs.
	TaskTooSmall bool `json:"task_too_small,omitempty"`
	ReviewRows   int  `json:"review_rows"`
}

// Try is an eval.JudgeTry as users see it.
type Try struct {
	ID     int64        `json:"id"`
	Kind   eval.TryKind `json:"kind"`
	Status eval.Status  `json:"status"`
	Cause  text.Public  `json:"cause,omitzero"`
	Model  string       `json:"model"`
	Prompt string       `json:"prompt,omitempty"`
	// Unchanged says that the judge is the task's own.
	Unchanged bool `json:"unchanged,omitempty"`
	// Proposed is the prompt that a proposal came up with.
	Proposed string `json:"proposed,omitempty"`
	// Done and Total count outputs.
	Done  int        `json:"done"`
	Total int        `json:"total"`
	Usage eval.Usage `json:"usage"`
	// Comparison sets the judge against the task's own, once a try on either half has succeeded.
	Comparison *report.JudgeComparison `json:"comparison,omitempty"`
	CreatedAt  time.Time               `json:"created_at,omitzero"`
}

// TaskJudge stands for the task's own judge, in place of the ID of a try.
const TaskJudge = -1

// Overview shows the judge of the try with an ID, or given 0 that of the newest. It lists at most limit
// disagreements, from offset on.
func (s *Session) Overview(ctx context.Context, id int64, offset, limit int) (o *Overview, err error) {
	chosen, err := s.try(id)
	if err != nil {
		return nil, err
	}
	o = &Overview{
		MetricName: s.Metric, Prompt: chosen.Scorer.Prompt, Model: chosen.Scorer.Model, Chosen: chosen.ID,
		TuningLabels: len(s.halves.tuning), HeldBackLabels: len(s.halves.heldBack), Shortage: s.shortage(),
	}
	if id > 0 && chosen.Proposed != "" {
		o.Prompt = chosen.Proposed
	}
	if o.HeldBackUses, err = s.HeldBackUses(ctx); err != nil || o.Shortage != nil {
		return o, err
	}
	for _, try := range s.tries {
		if try.Kind == eval.TryDraft {
			continue
		}
		shown, err := s.describe(ctx, try)
		if err != nil {
			return nil, err
		}
		if o.Tries = append(o.Tries, shown); try.Kind == eval.TryHeldBack && shown.Comparison != nil &&
			try.Scorer.Prompt == o.Prompt && try.Scorer.Model == o.Model && o.HeldBack == nil {
			o.HeldBack = &shown
		}
	}
	return o, s.addDisagreements(ctx, o, s.tuningTry(o.Prompt, o.Model), offset, limit)
}

func (s *Session) try(id int64) (eval.JudgeTry, error) {
	i := slices.IndexFunc(s.tries, func(t eval.JudgeTry) bool { return id == 0 || t.ID == id })
	switch {
	case i >= 0:
		return s.tries[i], nil
	case id > 0:
		return eval.JudgeTry{}, eval.ErrNotFound
	}
	return s.ownTry(), nil
}

// tuningTry returns the finished try of a judge on the tuning half. For a judge that has none, it returns the newest
// of any judge, which is the one that was being improved.
func (s *Session) tuningTry(prompt, model string) eval.JudgeTry {
	finished := append(slices.DeleteFunc(slices.Clone(s.tries), func(t eval.JudgeTry) bool {
		return t.Kind != eval.TryTuning || t.Status != eval.Succeeded || s.isOwn(t)
	}), s.ownTry())
	return finished[max(0, slices.IndexFunc(finished, func(t eval.JudgeTry) bool {
		return t.Scorer.Prompt == prompt && t.Scorer.Model == model
	}))]
}

func (s *Session) describe(ctx context.Context, try eval.JudgeTry) (Try, error) {
	t := Try{
		ID: try.ID, Kind: try.Kind, Status: try.Status, Cause: text.Public{Message: try.Cause}, Model: try.Scorer.Model,
		Prompt: try.Scorer.Prompt, Unchanged: s.isOwn(try), Proposed: try.Proposed, Total: len(try.Outputs), Usage: try.Usage,
		CreatedAt: try.CreatedAt.UTC(),
	}
	if try.Kind == eval.TryProposal {
		t.Model = try.CalledModel()
		return t, nil
	}
	if try.Status == eval.Succeeded {
		c, err := s.compare(ctx, try)
		t.Done, t.Comparison = t.Total, &c
		return t, err
	}
	verdicts, err := s.verdicts(ctx, try)
	for _, key := range try.Outputs {
		if verdicts[key].Settled() {
			t.Done++
		}
	}
	return t, err
}

func (s *Session) addDisagreements(ctx context.Context, o *Overview, try eval.JudgeTry, offset, limit int) error {
	shown, err := s.describe(ctx, try)
	if err != nil {
		return err
	}
	labels, err := s.disagreeing(ctx, try)
	if err != nil {
		return err
	}
	o.Tuning, o.AllDisagreements = &shown, len(labels)
	for _, label := range s.halves.tuning {
		if s.withheld[label.Position] {
			o.Withheld++
		}
	}
	for _, label := range labels[min(offset, len(labels)):min(offset+limit, len(labels))] {
		d, l, err := s.disagreement(ctx, try, label)
		if err != nil {
			return err
		}
		d.Example = score.Shows(o.Prompt, l.Row.Query(), l.Output)
		o.Disagreements = append(o.Disagreements, d)
	}
	return nil
}

func (s *Session) shortage() *Shortage {
	const spare = 10
	h := s.halves
	if h.needed == 0 {
		return nil
	}
	shortage := &Shortage{Labelled: h.labelled, Needed: h.needed}
	unlabelled := h.questions - h.labelled
	if shortage.TaskTooSmall = unlabelled < h.needed; !shortage.TaskTooSmall && !s.IsPairwise() {
		answered := 0
		for position := range s.Task.Frozen.Rows {
			if slices.ContainsFunc(s.measures[0], func(variant []eval.Measure) bool { return variant[position].Is(eval.Answered) }) {
				answered++
			}
		}
		// A review draws from all rows, so some of its sample has labels already.
		shortage.ReviewRows = min((h.needed+spare)*h.questions/unlabelled, answered, store.MaxQueueRows)
	}
	return shortage
}

// Words says what is missing.
func (s *Shortage) Words() text.Message {
	return text.Plural(s.Needed, "People must score at least %d more question on this metric. They have scored %d so far.",
		"People must score at least %d more questions on this metric. They have scored %d so far.", text.Count(s.Labelled))
}
