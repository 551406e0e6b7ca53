package themes

import (
	"context"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/score"
	"assay/eval/text"
	"assay/jobs/tuning"
)

// Overview is all that the page and the API show of a variant's themes.
type Overview struct {
	Variant string `json:"variant"`
	// Failures counts the failing rows. Of those, Read have a theme or are "other", the model gave no usable reply for
	// Errors, and Pending wait their turn. The rest were not chosen. People have moved Corrected to another theme.
	Failures  int `json:"failures"`
	Read      int `json:"read"`
	Errors    int `json:"errors"`
	Pending   int `json:"pending"`
	Corrected int `json:"corrected"`
	// Error is one of the Errors.
	Error  text.Public         `json:"error,omitzero"`
	Themes []report.ThemeGroup `json:"themes"`

	// Status, Cause, Model and Spent are zero until a search has started.
	Status eval.Status   `json:"status,omitempty"`
	Cause  text.Public   `json:"cause,omitzero"`
	Model  string        `json:"model,omitempty"`
	Spent  *report.Usage `json:"spent,omitempty"`

	// Obstacle says why nothing can start. Otherwise Next is the request with its defaults, and Cost what it would spend.
	Obstacle text.Public `json:"obstacle,omitzero"`
	Next     Request     `json:"next,omitzero"`
	Cost     tuning.Cost `json:"cost"`
}

// Overview describes the themes, and prices a request. It calls nothing.
func (s *Session) Overview(ctx context.Context, request Request) (o Overview, err error) {
	o = Overview{
		Variant: s.Results.Task().Frozen.Variants[s.Variant].Name, Failures: len(s.failures),
		Status: s.search.Status, Cause: text.Public{Message: s.search.Cause}, Model: s.search.Model.Name,
	}
	if s.search.ID != 0 {
		o.Spent = new(report.NewUsage(s.search.Usage))
	}
	s.count(&o)
	if o.Themes, err = s.failed.ByTheme(ctx, s.search); err != nil {
		return o, err
	}
	if o.Obstacle.Message = s.obstacle(); !o.Obstacle.IsZero() || o.Status == eval.Running {
		return o, nil
	}
	o.Next = s.withDefaults(request)
	o.Cost, err = s.cost(ctx, o.Next)
	return o, err
}

// LastCap returns the cap of the latest start.
func (s *Session) LastCap() eval.Cap { return s.search.Cap }

func (s *Session) count(o *Overview) {
	for _, key := range s.failures {
		switch row, chosen := s.search.Row(key.Position); {
		case row.Corrected != eval.NoTheme:
			o.Read, o.Corrected = o.Read+1, o.Corrected+1
		case row.Given != eval.NoTheme:
			o.Read++
		case !row.Error.IsZero():
			o.Errors, o.Error.Message = o.Errors+1, row.Error
		case chosen:
			o.Pending++
		}
	}
}

const (
	// About how many tokens the instructions take, the list of themes, and the reply on one failure.
	instructionTokens, themeTokens, entryTokens = 200, 200, 25
)

// cost goes by the length of the first failures to be read. Failures with the very same text are read once, which it
// does not look for, so it can count more calls than are made.
func (s *Session) cost(ctx context.Context, request Request) (tuning.Cost, error) {
	outputs, err := s.unread(request)
	if err != nil || len(outputs) == 0 {
		return tuning.Cost{}, err
	}
	var sample []string
	bytes := 0
	for _, key := range outputs[:min(len(outputs), score.NamingFailures)] {
		line, err := s.Results.LineAt(ctx, key.Position, key.Repeat)
		if err != nil {
			return tuning.Cost{}, err
		}
		described := score.DescribeFailure(s.Results.Task().Frozen, line, s.Variant)
		sample, bytes = append(sample, described), bytes+len(described)
	}
	calls := (len(outputs) + score.FailuresPerCall - 1) / score.FailuresPerCall
	input := calls*(instructionTokens+themeTokens) + len(outputs)*bytes/len(sample)/eval.BytesPerToken
	output := len(outputs) * entryTokens
	if s.search.Themes == nil {
		calls, output = calls+1, output+themeTokens
		input += instructionTokens + len(score.NamingRequest(sample))/eval.BytesPerToken
	}
	return tuning.NewCost(s.model(request.Model), calls, input/calls, output/calls), nil
}
