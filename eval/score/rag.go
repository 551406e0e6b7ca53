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
			eval.DiagnosisMissed, eval.DiagnosisInvented, eval.DiagnosisLeftOut, eval.DiagnosisRefused, eval.DiagnosisFine,
		},
		Title: text.New("Where the RAG pipeline fails"), Column: "diagnosis",
		Lead: text.New("If retrieval failed, the passages lacked what was needed: look at the documents and the search. " +
			"If generation failed, the answer did not make good use of them: look at the prompt and the model."),
	},
	Sheet: Sheet{Name: "Claims", Checks: []string{"in passages", "in output"}},
	Calls: 2, check: checkRAG, build: newRAG,
	readsPassages:     func(eval.Scorer) bool { return true },
	usesReferenceList: func(spec eval.Scorer, _ eval.Scope) bool { return spec.References == "" },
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

// rag has a judge report on an output in two calls, and computes the metrics from what it reports.
type rag struct {
	references           bool
	grounding, retrieval ragCall
}

// ragCall has its instructions in the system message, where providers can cache them, and the row in the user's.
type ragCall struct {
	question[eval.RAGDetail]
	row *prompt
}

func newRAG(spec eval.Scorer, env Env) (Scorer, error) {
	r := &rag{references: spec.References == ""}
	var err error
	if r.grounding, err = newRAGCall(spec, env, "grounding", "claims", groundingSchema()); err != nil {
		return nil, err
	}
	name := "relevance"
	if r.references {
		name = "retrieval"
	}
	r.retrieval, err = newRAGCall(spec, env, name, "useful_passages", retrievalSchema(r.references))
	return r, err
}

func newRAGCall(spec eval.Scorer, env Env, name, key string, schema json.RawMessage) (ragCall, error) {
	row, err := parsePrompt(promptText("rag/"+name+"_row"), env.Scope)
	if err != nil {
		return ragCall{}, err
	}
	row.anyNote = promptText("rag/reference_any")
	return ragCall{row: row, question: question[eval.RAGDetail]{
		client: env.Model(spec.Model), params: judgeParams(spec.Params),
		system: promptText("rag/" + name), form: promptText("rag/" + name + "_form"), key: key, schema: schema,
	}}, nil
}

func (r *rag) Metrics() []eval.Metric { return ragMetrics(r.references) }

func (r *rag) Score(ctx context.Context, c eval.Case, memo Memo) (eval.Verdict, error) {
	// Both are rendered first, so that a row which cannot be scored costs nothing.
	groundingRow, err := r.grounding.row.render(c)
	if err != nil {
		return eval.Verdict{}, err
	}
	retrievalRow, err := r.retrieval.row.render(c)
	if err != nil {
		return eval.Verdict{}, err
	}
	report := ragReport{passages: len(c.Passages), references: r.references}
	if report.RAGDetail, err = r.grounding.askOnce(ctx, memo, "grounding", groundingRow, report.withGrounding); err != nil {
		return eval.Verdict{}, err
	}
	// With neither passages nor a reference, the second call has nothing to find.
	if report.passages > 0 || r.references {
		if report.RAGDetail, err = r.retrieval.ask(ctx, retrievalRow, report.withRetrieval); err != nil {
			return eval.Verdict{}, err
		}
	}
	return report.verdict(), nil
}
