package score

import (
	"context"
	"encoding/json"

	"assay/eval"
	"assay/eval/text"
)

var ragKind = Kind{
	Name: eval.ScorerRAG, Title: text.New("RAG metrics"), Hint: text.New("Is retrieval or generation at fault?"), Icon: "search",
	Keys: []Key{
		modelKey, paramsKey,
		{Name: "references", Type: Text, Label: text.New("Ignore the references"), Setting: text.New("References")},
	},
	OnlyOnce: text.New("A task can have the RAG metrics only once."), Meanings: ragMeanings, Overall: eval.MetricComprehensive,
	Diagnoses: Diagnoses{
		List: []eval.Diagnosis{
			eval.DiagnosisMissed, eval.DiagnosisInvented, eval.DiagnosisLeftOut, eval.DiagnosisRefused,
			eval.DiagnosisNotRefused, eval.DiagnosisFine,
		},
		Title: text.New("Where the RAG pipeline fails"), Column: "diagnosis",
		Lead: text.New("If retrieval failed, the passages lacked what was needed: look at the documents and the search. " +
			"If generation failed, the answer did not make good use of them: look at the prompt and the model."),
	},
	sheet: func(eval.Scorer) Sheet { return Sheet{Name: "Claims", Checks: []string{"in passages", "in output"}} },
	Calls: 2, check: checkRAG, build: newRAG, columns: ragColumns,
	readsPassages:     func(eval.Scorer) bool { return true },
	usesReferenceList: func(spec eval.Scorer, _ eval.Scope) bool { return spec.References == "" },
}

func ragColumns(spec eval.Scorer, header *eval.Header) []string {
	columns := append(header.InputColumns(), header.Roles.Answerable)
	if spec.References == eval.ReferencesIgnore {
		return columns
	}
	return append(columns, header.Roles.Reference)
}

func checkRAG(_ context.Context, spec *eval.Scorer, env Env) ([]eval.Metric, error) {
	var problems eval.Problems
	if spec.Name != "" && spec.Name != eval.NameRAG {
		problems.Add("name", "The RAG scorer is always named rag, and its metrics have fixed names. Leave the name out.")
	}
	spec.Name = eval.NameRAG
	if spec.References != "" && spec.References != eval.ReferencesIgnore {
		problems.Add("references", "Write references: ignore to score without references, or leave the key out.")
	}
	if env.Scope.Header.Roles.Reference == "" {
		spec.References = eval.ReferencesIgnore
	}
	if !env.Scope.Passages {
		problems.Add("kind", "The RAG metrics need the passages behind each output. "+
			"Use a set with a passages column, or an application that retrieves them.")
	}
	return ragMetrics(spec.References == ""), problems.Err()
}

// rag has a judge report on an output in two calls, or more if it is very long, and computes the metrics from the reports.
// A call's instructions are in the system message, where providers can cache them, and the row is in the user's.
type rag struct {
	// question writes the start of every user's message. reference is nil if references are ignored.
	question, reference *prompt
	grounding           question[eval.RAGDetail]
	retrieval           question[retrievalReport]
	// faithfulnessOnly spares the call about retrieval, which a check on planted faults does not use.
	faithfulnessOnly bool
}

func newRAG(spec eval.Scorer, env Env) (Scorer, error) {
	r := &rag{grounding: ragQuestion[eval.RAGDetail](spec, env, "grounding", "sentences", groundingSchema())}
	r.faithfulnessOnly = len(env.Metrics) == 1 && env.Metrics[0].Name == eval.MetricFaithfulness
	name := "relevance"
	var err error
	if spec.References == "" {
		if r.reference, err = parsePrompt("{{reference}}", env.Scope); err != nil {
			return nil, err
		}
		name, r.reference.anyNote = "retrieval", promptText("rag/reference_any")
	}
	r.retrieval = ragQuestion[retrievalReport](spec, env, name, "useful_passages", retrievalSchema(r.reference != nil))
	r.question, err = parsePrompt(promptText("rag/question"), env.Scope)
	return r, err
}

func ragQuestion[T any](spec eval.Scorer, env Env, name, key string, schema json.RawMessage) question[T] {
	return question[T]{
		client: env.Model(spec.Model), params: judgeParams(spec.Params), language: env.Language,
		system: promptText("rag/" + name), form: promptText("rag/" + name + "_form"), key: key, schema: schema,
	}
}

func (r *rag) Metrics() []eval.Metric { return ragMetrics(r.reference != nil) }

func (r *rag) Score(ctx context.Context, c eval.Case, memo Memo) (eval.Verdict, error) {
	if eval.Blank(c.Output) && len(c.ToolCalls) > 0 {
		// Calls alone claim nothing, and are no refusal either.
		return SkipAll(r), nil
	}
	row, err := r.newRow(c)
	if err != nil {
		return eval.Verdict{}, err
	}
	report := ragReport{passages: len(c.Passages), references: r.reference != nil, unanswerable: row.unanswerable}
	if report.RAGDetail, err = r.checkOutput(ctx, row, memo); err != nil {
		return eval.Verdict{}, err
	}
	if r.faithfulnessOnly {
		value, reason := report.faithfulness()
		return single(eval.Metric{Name: eval.MetricFaithfulness}, value, reason), nil
	}
	switch {
	case report.unanswerable: // there was nothing to retrieve
	case report.references:
		err = r.checkFacts(ctx, row, memo, &report.RAGDetail)
	default:
		err = r.checkRelevance(ctx, row, &report.RAGDetail)
	}
	if err != nil {
		return eval.Verdict{}, err
	}
	return report.verdict(), nil
}
