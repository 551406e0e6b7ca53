package eval_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"assay/eval"
)

func templateFixture() (eval.Scope, eval.Case) {
	header := eval.NewHeader(
		[]string{"Question", "Best Answer", "output", "地区"},
		eval.Roles{Query: "Question", Reference: "Best Answer", Output: "output"},
	)
	return eval.Scope{Header: header, Output: true, Passages: true}, eval.Case{
		Row:      eval.Row{Header: header, Cells: []string{"Why & when?", "See {{output}}", "recorded", "华东"}},
		Output:   "live",
		Passages: []string{"one", "two"},
	}
}

func TestTemplateRenders(t *testing.T) {
	scope, c := templateFixture()
	for text, want := range map[string]string{
		"":                                       "",
		"Q: {{query}}":                           "Q: Why & when?",
		"{{ Query }}{{question}}":                "Why & when?Why & when?",
		"{{reference}}|{{best_answer}}":          "See {{output}}|See {{output}}",
		"{{output}}":                             "live",
		"{{地区}}":                                 "华东",
		"{{passages}}":                           "[1] one\n\n[2] two",
		`{"a":{"b":{{output}}}}`:                 `{"a":{"b":live}}`,
		"{{!name}} {{output}} {{! a.b }}{{!!x}}": "{{name}} live {{ a.b }}{{!x}}",
		"{{{output}}}":                           "{live}",
		"{{}} {{ \n}} {output} {{":               "{{}} {{ \n}} {output} {{",
	} {
		template, err := eval.ParseTemplate(text, scope)
		if err != nil {
			t.Errorf("ParseTemplate(%q): %v", text, err)
		} else if got := template.Render(c, nil); got != want {
			t.Errorf("%q rendered as %q, want %q", text, got, want)
		}
	}
}

func TestTemplateEscapesValuesAlone(t *testing.T) {
	scope, c := templateFixture()
	template, err := eval.ParseTemplate("/ask?a=b&q={{query}}", scope)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := template.Render(c, url.QueryEscape), "/ask?a=b&q=Why+%26+when%3F"; got != want {
		t.Errorf("rendered as %q, want %q", got, want)
	}
}

func TestTemplateRefusesWhatTheScopeLacks(t *testing.T) {
	scope, _ := templateFixture()
	scope.Output, scope.Passages = false, false
	for _, name := range []string{"qeury", "output", "passages", "output_a"} {
		_, err := eval.ParseTemplate("{{"+name+"}}", scope)
		want := "There is no variable {{" + name + "}} here. " +
			"You can use {{query}}, {{reference}}, {{Question}}, {{Best Answer}}, {{地区}}. To keep it as text, write {{!" + name + "}}."
		if problems := eval.ProblemsIn(err); problems.For("").String() != want {
			t.Errorf("{{%s}} gave %v, want %s", name, err, want)
		}
	}
}

func TestTemplateKnowsItsVariables(t *testing.T) {
	scope, _ := templateFixture()
	const text = "{{ Best Answer }} {{output}} {{Best Answer}}"
	template, err := eval.ParseTemplate(text, scope)
	if err != nil {
		t.Fatal(err)
	}
	if !template.Uses(eval.VarReference) || template.Uses(eval.VarPassages) || template.Constant() {
		t.Error("the template should use the reference, by its header, and no passages")
	}
	if got, want := eval.VariablesIn(text), []string{"Best Answer", "output"}; !slices.Equal(got, want) {
		t.Errorf("VariablesIn = %q, want %q", got, want)
	}
}

// FuzzTemplate checks that a cell is only ever copied: what it holds never changes the rest of the result.
func FuzzTemplate(f *testing.F) {
	f.Add("a {{query}} b {{ 地区 }}{{{output}}}", "{{reference}}")
	f.Add("{{nothing}} {{", "}}")
	f.Fuzz(func(t *testing.T, text, cell string) {
		scope, c := templateFixture()
		template, err := eval.ParseTemplate(text, scope)
		if err != nil && eval.ProblemsIn(err) == nil {
			t.Fatalf("%q gave an error that is not for users: %v", text, err)
		}
		const mark = "\x00"
		if err != nil || strings.Contains(text, mark) {
			return
		}
		if template.Constant() && template.Render(c, nil) != text {
			t.Errorf("%q has no variables, yet changed", text)
		}
		c.Row.Cells[0] = mark
		want := strings.ReplaceAll(template.Render(c, nil), mark, cell)
		c.Row.Cells[0] = cell
		if got := template.Render(c, nil); got != want {
			t.Errorf("%q with %q rendered as %q, want %q", text, cell, got, want)
		}
	})
}
