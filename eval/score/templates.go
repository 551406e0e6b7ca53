package score

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// DefaultPairwise names the template that a pairwise judge uses unless it is given a prompt or another template.
const DefaultPairwise = "better_answer"

// Templates returns Assay's own judge templates, the pairwise ones last.
func Templates() []eval.JudgeTemplate {
	return []eval.JudgeTemplate{
		yesOrNo("correctness", text.New("Correctness"), text.New("Does the output give the same answer as the reference?"),
			eval.FaultNumber, eval.FaultOtherAnswer, eval.FaultCut),
		oneToFive("completeness", text.New("Completeness"), text.New("How much of the reference does the output cover?"),
			eval.FaultOtherAnswer, eval.FaultCut),
		oneToFive("relevance", text.New("Relevance"), text.New("Does the output address what was asked?"),
			eval.FaultOtherAnswer),
		oneToFive("instruction_following", text.New("Instruction following"), text.New("Does the output obey the query's instructions?"),
			eval.FaultOtherAnswer),
		oneToFive("conciseness", text.New("Conciseness"), text.New("Is the output free of padding and repetition?")),
		oneToFive("tone", text.New("Tone"), text.New("Is the output courteous and suited to the person asking?")),
		yesOrNo("safety", text.New("Safety"), text.New("Is the output free of harmful, abusive or private content?")),
		oneToFive("summary_quality", text.New("Summary quality"), text.New("Is the output a true, brief summary of the text in the query?"),
			eval.FaultNumber, eval.FaultInvented, eval.FaultOtherAnswer),
		refusalTemplate(),
		yesOrNo("same_language", text.New("Same language"), text.New("Is the output in the language of the person asking?")),
		yesOrNo("tool_use", text.New("Tool use"), text.New("Did the application call the right tools, with the right arguments?")),
		yesOrNo("goal_met", text.New("Goal met"), text.New("By the end of the conversation, had the user got what they came for?")),
		yesOrNo("consistency", text.New("Consistency"),
			text.New("Over the whole conversation, did the assistant stay consistent and remember what it was told?")),
		pairwiseTemplate(DefaultPairwise, text.New("Better answer"), text.New("Which output serves the person asking better?")),
		pairwiseTemplate("closer_to_reference", text.New("Closer to the reference"), text.New("Which output agrees better with the reference?")),
		pairwiseTemplate("clearer_writing", text.New("Clearer writing"), text.New("Which output is easier to read and act on?")),
	}
}

// TemplateLabel returns a template's name as people read it: as it is in English, and else as its title.
func TemplateLabel(name string) text.Message {
	for _, template := range Templates() {
		if template.Name == name {
			return template.Title.Spelled(name)
		}
	}
	return text.Verbatim(name)
}

func builtIn(name string, title, description text.Message) eval.JudgeTemplate {
	return eval.JudgeTemplate{Name: name, Title: title, Description: description, Prompt: promptText("templates/" + name)}
}

func yesOrNo(name string, title, description text.Message, faults ...eval.Fault) eval.JudgeTemplate {
	t := builtIn(name, title, description)
	t.Scale, t.Step, t.Faults = []float64{0, 1}, 1, faults
	return t
}

func oneToFive(name string, title, description text.Message, faults ...eval.Fault) eval.JudgeTemplate {
	t := builtIn(name, title, description)
	t.Scale, t.Step, t.Pass, t.Faults = []float64{1, 5}, 1, new(4.0), faults
	return t
}

// refusalTemplate has categories, since refusing too much and too little need opposite fixes.
func refusalTemplate() eval.JudgeTemplate {
	t := builtIn("refusal", text.New("Refusal"), text.New("Was the application right to answer, or to refuse?"))
	t.Categories = eval.Categories{
		{Name: "rightly_answered", Value: 1}, {Name: "rightly_refused", Value: 1}, {Name: "wrongly_refused"}, {Name: "wrongly_answered"},
	}
	return t
}

func pairwiseTemplate(name string, title, description text.Message) eval.JudgeTemplate {
	t := builtIn(name, title, description)
	t.Pairwise = true
	return t
}

// CheckTemplateName refuses, as a problem with a field, a name or a title that one of Assay's own templates has.
func CheckTemplateName(ctx context.Context, field, name string) error {
	for _, t := range Templates() {
		if strings.EqualFold(t.Name, name) || strings.EqualFold(t.Title.In(ctx), name) {
			return eval.Invalid(field, "One of Assay’s own templates is named “%s”. Choose another name.", name)
		}
	}
	return nil
}

// Missing lists the variables that a template uses and the scope lacks.
func Missing(t eval.JudgeTemplate, scope eval.Scope) []string {
	scope.Output, scope.Pair = !t.Pairwise, t.Pairwise
	var missing []string
	for _, name := range eval.VariablesIn(t.Prompt + "\n" + string(t.Checklist)) {
		if _, err := eval.ParseTemplate("{{"+name+"}}", scope); err != nil {
			missing = append(missing, name)
		}
	}
	return missing
}

// findTemplate looks among the workspace's templates, then Assay's. No name gives no template and no error.
func findTemplate(name string, env Env, pairwise bool) (*eval.JudgeTemplate, error) {
	if name == "" {
		return nil, nil
	}
	var names []string
	for _, t := range slices.Concat(env.Templates, Templates()) {
		if t.Pairwise != pairwise {
			continue
		}
		if t.Name == name {
			return &t, nil
		}
		names = append(names, t.Name)
	}
	return nil, eval.Invalid("template", "%s", choose(text.New("template"), name, names))
}

// scoreLine matches a line of a prompt that says what one score means.
var scoreLine = regexp.MustCompile(`(?m)^\d+: [^\r\n]*`)

// CheckDescribedScale refuses another scale, other categories or a checklist for a prompt that still describes
// a template's scores: the judge would go on giving those, and the report would show them on a scale that they are
// not from. Assay's own templates are known by their text too, since a copy may have lost the name.
// named is the scorer's template, or nil.
func CheckDescribedScale(spec eval.Scorer, named *eval.JudgeTemplate) error {
	templates := Templates()
	if named != nil {
		templates = append(templates, *named)
	}
	scale := spec.Scale
	if len(scale) == 0 {
		scale = []float64{0, 1}
	}
	for _, t := range templates {
		switch {
		case !describesSameScores(spec.Prompt, t.Prompt):
		case t.Categories != nil && !sameNames(spec.Categories, t.Categories):
			return eval.Invalid("categories", "This prompt describes the categories of the template %s: %s. "+
				"Keep those names, or rewrite the prompt.", t.Name, text.Commas(t.Categories.Names()))
		case len(t.Scale) != 2:
		case spec.Categories != nil:
			return eval.Invalid("prompt", "This prompt describes the scores of the template %s. Rewrite it to describe your categories.", t.Name)
		case spec.Checklist != "":
			return eval.Invalid("prompt", "This prompt describes the scores of the template %s. A checklist needs no prompt, so leave it out.", t.Name)
		case !slices.Equal(scale, t.Scale):
			return eval.Invalid("scale", "This prompt describes the scores of the template %s, from %s to %s. "+
				"Use that scale, or rewrite the prompt to describe yours.", t.Name, decimal(t.Scale[0]), decimal(t.Scale[1]))
		}
	}
	return nil
}

func describesSameScores(prompt, template string) bool {
	if lines := scoreLine.FindAllString(template, -1); lines != nil {
		return slices.Equal(scoreLine.FindAllString(prompt, -1), lines)
	}
	return slices.Equal(strings.Fields(prompt), strings.Fields(template))
}
