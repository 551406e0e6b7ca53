package eval

import (
	"strings"

	"assay/eval/text"
)

// The names that Assay itself gives are keys in files and addresses, so they are stored as they are, and translated
// only where a person reads them.

// VariantLabel returns a variant's name as people read it.
func VariantLabel(name string) text.Message {
	if name == BaselineName {
		return text.New("baseline")
	}
	if task, ok := strings.CutSuffix(name, VariantOfTask("", BaselineName)); ok {
		return text.New("%s (%s)", task, VariantLabel(BaselineName))
	}
	return text.Verbatim(name)
}

// VariantOfTask names a variant where two tasks are compared.
func VariantOfTask(task, variant string) string { return task + " (" + variant + ")" }

// ThemeLabel returns a theme's name as people read it.
func ThemeLabel(name string) text.Message {
	if name == OtherName {
		return text.New("other@@theme")
	}
	return text.Verbatim(name)
}

// MetricLabel returns a metric's name as people read it.
func MetricLabel(name string) text.Message {
	if label, ok := metricLabels[name]; ok {
		return label
	}
	return text.Verbatim(name)
}

// StepLabel returns the name of a step that can give an error, as people read it: the application, or a scorer.
func StepLabel(name string) text.Message {
	switch name {
	case NameApp:
		return text.New("application").Spelled(name)
	case NameRAG:
		return text.New("RAG metrics").Spelled(name)
	}
	return MetricLabel(name)
}

// metricLabels has the metrics of the built-in scorers, and of the judges that are named after a template.
var metricLabels = map[string]text.Message{
	"faithfulness":          text.New("faithfulness@@metric"),
	"context_precision":     text.New("context_precision@@metric"),
	"context_recall":        text.New("context_recall@@metric"),
	"satisfaction":          text.New("satisfaction@@metric"),
	"context_relevance":     text.New("context_relevance@@metric"),
	"credibility":           text.New("credibility@@metric"),
	"comprehensive":         text.New("comprehensive@@metric"),
	"claims_supported":      text.New("claims_supported@@metric"),
	"average_precision":     text.New("average_precision@@metric"),
	"facts_recalled":        text.New("facts_recalled@@metric"),
	"tool_calls":            text.New("tool_calls@@metric"),
	"tool_choice":           text.New("tool_choice@@metric"),
	"hit_rate":              text.New("hit_rate@@metric"),
	"reciprocal_rank":       text.New("reciprocal_rank@@metric"),
	"pairwise":              text.New("pairwise@@metric"),
	"completeness":          text.New("completeness@@metric"),
	"conciseness":           text.New("conciseness@@metric"),
	"consistency":           text.New("consistency@@metric"),
	"correctness":           text.New("correctness@@metric"),
	"goal_met":              text.New("goal_met@@metric"),
	"instruction_following": text.New("instruction_following@@metric"),
	"refusal":               text.New("refusal@@metric"),
	"relevance":             text.New("relevance@@metric"),
	"safety":                text.New("safety@@metric"),
	"same_language":         text.New("same_language@@metric"),
	"summary_quality":       text.New("summary_quality@@metric"),
	"tone":                  text.New("tone@@metric"),
	"tool_use":              text.New("tool_use@@metric"),
}
