package tuning

import (
	"context"
	"encoding/json"
	"strings"

	"assay/eval"
	"assay/eval/score"
	"assay/eval/text"
)

// SaveTemplate saves the judge of a finished try on the held-back half, with the agreement measured there.
func (s *Session) SaveTemplate(ctx context.Context, tryID int64, name string) (t eval.JudgeTemplate, err error) {
	try, err := s.try(tryID)
	if err != nil || tryID <= 0 || try.Kind != eval.TryHeldBack || try.Status != eval.Succeeded {
		return t, eval.Invalid("try", "Only a finished try on the held-back half can be saved, since that measures its agreement.")
	}
	if !s.HasPrompt() {
		return t, eval.Invalid("try", "This scorer has no prompt, so it cannot be a template. Choose the model in a task instead.")
	}
	name = strings.TrimSpace(name)
	if err := score.CheckTemplateName(ctx, "name", name); err != nil {
		return t, err
	}
	// A template has those keys of a judge that say how it scores, under the same names.
	if err := json.Unmarshal([]byte(eval.JSONText(s.subject.judge(try.Frozen))), &t); err != nil {
		return t, err
	}
	t.Name, t.Title, t.Pairwise = name, text.Verbatim(name), s.IsPairwise()
	if t.Measured, err = s.measure(ctx, try); err != nil {
		return t, err
	}
	t.ID, err = s.workspace.CreateJudgeTemplate(ctx, t)
	return t, err
}

func (s *Session) measure(ctx context.Context, try eval.JudgeTry) (*eval.MeasuredAgreement, error) {
	c, err := s.compare(ctx, try)
	if err != nil || c.After.Labels == 0 {
		return nil, err
	}
	uses, err := s.HeldBackUses(ctx)
	return &eval.MeasuredAgreement{
		Model: try.Scorer.Model, ModelID: try.Frozen.Models[try.Scorer.Model].Model, Labels: c.After.Labels,
		Agreement: *c.After.Mean, Low: *c.After.Low, High: *c.After.High, Uses: uses,
	}, err
}
