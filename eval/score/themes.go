package score

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"assay/eval"
	"assay/eval/llm"
	"assay/eval/text"
)

const (
	// FailuresPerCall is how many failures one call gives their themes.
	FailuresPerCall = 8
	// NamingFailures and namingBytes limit the failures from which the themes are named. Together with
	// failureLength, the characters kept of each text, that fits a model with a context of 8,000 tokens.
	NamingFailures, namingBytes = 60, 20_000
	failureLength               = 400
	descriptionLength           = 300
)

// DescribeFailure writes what a model reads of a failing output. It holds nothing that people said of the output.
func DescribeFailure(f *eval.Frozen, line eval.Line, variant int) string {
	result, primary := line.Results[variant], f.Metrics[f.MetricIndex(f.Primary)]
	ctx := text.WithLanguage(context.Background(), text.LanguageOrEnglish(f.Language))
	var b strings.Builder
	add := func(name, value string) {
		if !eval.Blank(value) || name == "output" {
			b.WriteString(fenced(name, eval.Shorten(value, failureLength)))
		}
	}
	add("query", line.Row.Query())
	add("reference", line.Row.Reference())
	if result.Output != nil {
		add("output", eval.WithCalls(result.Output.Text, result.Output.ToolCalls))
	}
	// The reason for an overall score only lists its parts, so those of the parts that fell short come too.
	for _, metric := range f.Metrics {
		if given, ok := result.Score(metric); ok && metric.Scorer == primary.Scorer && given.Value < metric.Max {
			add("reason", given.Reason.In(ctx))
		}
	}
	return b.String()
}

// NamingRequest writes the request for NameThemes from the first of some described failures.
func NamingRequest(failures []string) string {
	size := 0
	for i, failure := range failures {
		if size += len(failure); i == NamingFailures || size > namingBytes && i > 0 {
			return numberedCases(failures[:i])
		}
	}
	return numberedCases(failures)
}

func numberedCases(failures []string) string {
	var b strings.Builder
	for i, failure := range failures {
		fmt.Fprintf(&b, "Case %d\n%s\n", i+1, failure)
	}
	return b.String()
}

// NameThemes sends a NamingRequest. The themes come back in the language with that tag.
func NameThemes(ctx context.Context, client *llm.Client, language, request string) (eval.Themes, error) {
	q := question[eval.Themes]{
		client: client, params: judgeParams(nil), system: promptText("themes_name"), key: "themes", language: language,
		schema: objectSchema(field{"themes", listSchema(objectSchema(field{"description", stringSchema}, field{"name", stringSchema}))}),
	}
	return q.ask(ctx, request, readThemes)
}

func readThemes(verdict json.RawMessage) (themes eval.Themes, _ error) {
	var reply struct {
		Themes []struct{ Name, Description scalar }
	}
	if err := decodeVerdict(verdict, &reply); err != nil {
		return nil, err
	}
	for _, t := range reply.Themes {
		name := eval.ThemeName(string(t.Name))
		if name == "" || len([]rune(name)) > eval.MaxThemeName {
			return nil, text.Errorf("each theme needs a name of at most %d characters", eval.MaxThemeName)
		}
		// A name that is given twice, or "other", adds no choice.
		if themes.Find(name) == eval.NoTheme {
			themes = append(themes, eval.Theme{Name: name, Description: eval.Shorten(string(t.Description), descriptionLength)})
		}
	}
	if len(themes) == 0 || len(themes) > eval.MaxThemes {
		return nil, text.Errorf("it has %d themes, and must have from 1 to %d", len(themes), eval.MaxThemes)
	}
	return themes, nil
}

// AssignThemes returns a theme, or eval.OtherTheme, for each of some described failures.
func AssignThemes(ctx context.Context, client *llm.Client, themes eval.Themes, failures []string) ([]eval.ThemeNumber, error) {
	names, err := json.Marshal(themes.Names())
	if err != nil {
		return nil, err
	}
	entry := objectSchema(field{"n", integerSchema}, field{"fault", stringSchema}, field{"theme", `{"type":"string","enum":` + string(names) + `}`})
	q := question[[]eval.ThemeNumber]{
		client: client, params: judgeParams(nil), system: promptText("themes_assign"), key: "cases",
		schema: objectSchema(field{"cases", listSchema(entry)}),
	}
	// The themes are data too, since a model wrote them from the rows.
	var list strings.Builder
	for _, theme := range themes {
		fmt.Fprintf(&list, "- \"%s\": %s\n", theme.Name, theme.Description)
	}
	return q.ask(ctx, fenced("themes", list.String())+"\n"+numberedCases(failures), func(verdict json.RawMessage) ([]eval.ThemeNumber, error) {
		return readAssignments(verdict, themes, len(failures))
	})
}

func readAssignments(verdict json.RawMessage, themes eval.Themes, cases int) ([]eval.ThemeNumber, error) {
	var reply struct{ Cases []struct{ N, Theme scalar } }
	if err := decodeVerdict(verdict, &reply); err != nil {
		return nil, err
	}
	incomplete := text.Errorf("it must have one entry for each case from 1 to %d", cases)
	if len(reply.Cases) != cases {
		return nil, incomplete
	}
	given := make([]eval.ThemeNumber, cases)
	for _, entry := range reply.Cases {
		number, _ := entry.N.number()
		n := int(number)
		if float64(n) != number || n < 1 || n > cases || given[n-1] != eval.NoTheme {
			return nil, incomplete
		}
		if given[n-1] = themes.Find(string(entry.Theme)); given[n-1] == eval.NoTheme {
			return nil, text.Errorf("the theme of case %d must be one of %s", n, text.Commas(themes.Names()))
		}
	}
	return given, nil
}
