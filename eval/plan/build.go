package plan

import (
	"io"
	"slices"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/python"
	"assay/eval/score"
	"assay/eval/text"
)

// Plan is a frozen spec's applications and scorers, ready to call.
type Plan struct {
	Frozen *eval.Frozen
	// Apps has an entry for each variant.
	Apps []app.Application
	// Scorers has the instant ones first: they take no time, so their verdicts share a commit with the output.
	Scorers  []Scorer
	Pairwise *score.Pairwise
	// Documents has, by variant, the names in its knowledge base. The caller sets it for the retrieval scorer.
	Documents map[int]eval.DocumentNames
}

// Scorer is a built scorer with its spec.
type Scorer struct {
	score.Scorer
	Spec eval.Scorer
	// Instant is that of its kind.
	Instant bool
}

// Build makes a frozen spec's plan. env needs no Header. The caller must Close the plan.
func Build(frozen *eval.Frozen, env app.Env, runtime *python.Runtime) (*Plan, error) {
	scoreEnv := score.Env{Scope: scopeOf(frozen), Model: env.Model, Python: runtime, Metrics: frozen.Metrics, Language: frozen.Language}
	env.Header = scoreEnv.Scope.Header
	p := &Plan{Frozen: frozen}
	for _, variant := range frozen.Variants {
		application, err := app.New(variant.App, env)
		if err != nil {
			return nil, text.Errorf("build the variant %s: %w", variant.Name, err)
		}
		p.Apps = append(p.Apps, application)
	}
	instants := 0
	for _, spec := range frozen.Scorers {
		scorer, err := score.New(spec, scoreEnv)
		if err != nil {
			return nil, text.Errorf("build the scorer %s: %w", spec.Name, err)
		}
		at, instant := len(p.Scorers), score.KindOf(spec.Kind).Instant
		if instant {
			at, instants = instants, instants+1
		}
		p.Scorers = slices.Insert(p.Scorers, at, Scorer{scorer, spec, instant})
	}
	if frozen.Judge != nil {
		var err error
		if p.Pairwise, err = score.NewPairwise(*frozen.Judge, scoreEnv); err != nil {
			return nil, text.Errorf("build the pairwise judge: %w", err)
		}
	}
	return p, nil
}

// Close stops the scorers' workers.
func (p *Plan) Close() {
	for _, scorer := range p.Scorers {
		if closer, ok := scorer.Scorer.(io.Closer); ok {
			closer.Close()
		}
	}
}

// Calls returns how many calls a task makes if none is retried or spared: to applications, to embed the queries that
// search a knowledge base, and to judges.
func Calls(frozen *eval.Frozen) (apps, embeddings, judges int) {
	for _, variant := range frozen.Variants {
		if variant.App.Kind != eval.AppRecorded {
			apps++
		}
		if k := variant.App.Knowledge; k != nil && k.EmbeddingModel != "" {
			embeddings++
		}
		for _, spec := range frozen.Scorers {
			if kind := score.KindOf(spec.Kind); kind.Judges() {
				judges += kind.Calls
			}
		}
	}
	if frozen.Judge != nil {
		judges += 2 * (len(frozen.Variants) - 1)
	}
	asked := frozen.Rows * frozen.RepeatCount()
	return apps * asked, embeddings * asked, judges * asked
}

// OutputEmbeddings returns how many calls a task makes, beside its Calls, for the scorers that embed each output.
func OutputEmbeddings(frozen *eval.Frozen) (calls int) {
	for _, spec := range frozen.Scorers {
		if kind := score.KindOf(spec.Kind); kind.Embeds {
			calls += kind.Calls * frozen.Outputs()
		}
	}
	return calls
}
