package score

import (
	"context"
	"math"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/llm"
	"assay/eval/text"
)

var similarityKind = Kind{
	Name: eval.ScorerSimilarity, Title: text.New("Similarity"), Hint: text.New("Close in meaning to the reference?"), Icon: "compare",
	Keys: []Key{
		{
			Name: "model", Type: Model, Label: text.New("Embedding model"), Setting: text.New("Model"),
			Hint:     text.New("It scores the topic and the wording. A wrong number or a missing “not” barely lowers the score."),
			Required: text.New("Choose an embedding model."),
		},
		passKey,
	},
	Offered: func(scope eval.Scope) bool { return scope.Header.Roles.Reference != "" },
	Calls:   1, Embeds: true, check: checkSimilarity,
	build: func(spec eval.Scorer, env Env) (Scorer, error) {
		return embeddingScorer{similarityMetric(spec), env.Model(spec.Model)}, nil
	},
	columns:           func(_ eval.Scorer, header *eval.Header) []string { return []string{header.Roles.Reference} },
	usesReferenceList: func(eval.Scorer, eval.Scope) bool { return true },
}

func checkSimilarity(_ context.Context, spec *eval.Scorer, env Env) ([]eval.Metric, error) {
	var problems eval.Problems
	if env.Scope.Header.Roles.Reference == "" {
		problems.Add("kind", "The similarity scorer compares each output with its reference, but the set has no reference column.")
	}
	if spec.Pass != nil && !(0 <= *spec.Pass && *spec.Pass <= 1) {
		problems.Add("pass", "The pass mark must be between 0 and 1.")
	}
	return []eval.Metric{similarityMetric(*spec)}, problems.Err()
}

func similarityMetric(spec eval.Scorer) eval.Metric {
	return eval.Metric{Name: spec.Name, Scorer: spec.Name, Max: 1, Pass: spec.Pass}
}

// embeddingScorer gives the cosine between the embeddings of an output and of the nearest right answer.
type embeddingScorer struct {
	metric eval.Metric
	client *llm.Client
}

func (s embeddingScorer) Metrics() []eval.Metric { return []eval.Metric{s.metric} }

func (s embeddingScorer) Score(ctx context.Context, c eval.Case, _ Memo) (eval.Verdict, error) {
	answers := acceptableAnswers(c.Row)
	switch output := strings.TrimSpace(c.Output); {
	case output == "" && len(c.ToolCalls) > 0:
		return eval.Verdict{Skipped: []string{s.metric.Name}}, nil
	case len(answers) == 0:
		return eval.Verdict{}, errNoReference
	case slices.ContainsFunc(answers, func(answer string) bool { return strings.TrimSpace(answer) == output }):
		return single(s.metric, 1, text.New("The output is the same as the reference.")), nil
	}
	vectors, err := s.client.Embed(ctx, append([]string{c.Output}, answers...))
	if err != nil {
		return eval.Verdict{}, err
	}
	cosines := make([]float64, len(answers))
	for i := range answers {
		if cosines[i] = cosine(vectors[0], vectors[i+1]); math.IsNaN(cosines[i]) {
			return eval.Verdict{}, text.Errorf("The model gave an embedding of nothing but zeros, which cannot be compared.")
		}
	}
	best := slices.Max(cosines)
	var reason text.Message
	if len(answers) > 1 {
		reason = text.New("The nearest right answer is %s.", quote(answers[slices.Index(cosines, best)]))
	}
	// Later digits change with how a server batches its work, and would pass for a difference between two runs.
	return single(s.metric, math.Round(max(0, best)*1e4)/1e4, reason), nil
}

// cosine takes two vectors of one length. It is NaN if either is all zeros.
func cosine(a, b []float32) float64 {
	var product, squaresA, squaresB float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		product, squaresA, squaresB = product+x*y, squaresA+x*x, squaresB+y*y
	}
	return product / math.Sqrt(squaresA*squaresB)
}
