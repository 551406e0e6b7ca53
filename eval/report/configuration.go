package report

import (
	"cmp"
	"maps"
	"slices"

	"assay/eval"
	"assay/eval/score"
	"assay/eval/text"
)

// Section describes one part of a task's frozen spec: its sets, a variant, a scorer or a model.
type Section struct {
	Title    text.Public `json:"title"`
	Settings []Setting   `json:"settings"`
}

// Setting is one line of a Section. Its value may run to several lines, as a prompt does.
type Setting struct {
	Name  text.Public `json:"name"`
	Value text.Public `json:"value"`
}

func worded(name, value text.Message) Setting { return Setting{public(name), public(value)} }

// given is a setting whose value is shown as the task has it.
func given(name text.Message, value string) Setting { return worded(name, text.Verbatim(value)) }

// section leaves out the settings that have no value.
func section(title text.Message, settings ...Setting) Section {
	s := Section{Title: public(title)}
	for _, setting := range settings {
		if !setting.Value.IsZero() {
			s.Settings = append(s.Settings, setting)
		}
	}
	return s
}

func configuration(f *eval.Frozen) []Section {
	sections := []Section{setsSection(f)}
	for _, variant := range f.Variants {
		sections = append(sections, variantSection(variant))
	}
	for _, scorer := range f.Scorers {
		sections = append(sections, scorerSection(scorer))
	}
	if j := f.Judge; j != nil {
		sections = append(sections, section(text.New("Pairwise judge"),
			given(text.New("Model"), j.Model),
			given(text.New("Parameters"), paramsText(j.Params)),
			worded(text.New("Template"), score.TemplateLabel(j.Template)),
			given(text.New("Prompt"), j.Prompt),
		))
	}
	for _, name := range slices.Sorted(maps.Keys(f.Models)) {
		sections = append(sections, modelSection(name, f))
	}
	return sections
}

func modelSection(name string, f *eval.Frozen) Section {
	m := f.Models[name]
	return section(text.New("Model %s", name),
		given(text.New("Model name"), m.Model),
		given(text.New("Base URL"), publicURL(m.BaseURL)),
		given(text.New("Parameters"), paramsText(m.Parameters())),
		given(text.New("Query prefix"), m.QueryPrefix),
		given(text.New("Passage prefix"), m.PassagePrefix),
		given(text.New("Price of 1M input tokens"), optionalText(m.InputPrice)),
		given(text.New("Price of 1M cached input tokens"), optionalText(m.CachedInputPrice)),
		given(text.New("Price of 1M output tokens"), optionalText(m.OutputPrice)),
	)
}

func setsSection(f *eval.Frozen) Section {
	var settings []Setting
	for _, set := range f.Sets {
		settings = append(settings, worded(text.New("Set"), text.Plural(set.Rows, "%[2]s (%[1]d row)", "%[2]s (%[1]d rows)", set.File)))
	}
	if f.Rows < f.SetRows() {
		settings = append(settings, worded(text.New("Sample"),
			text.Plural(f.Rows, "%d row at random, seed %d", "%d rows at random, seed %d", f.Seed)))
	}
	if f.RepeatCount() > 1 {
		settings = append(settings, worded(text.New("Repeats"), text.New("Each row is asked %d times", f.RepeatCount())))
	}
	settings = append(settings,
		given(text.New("Query column"), f.Roles.Query),
		given(text.New("Reference column"), f.Roles.Reference),
		worded(text.New("References that are lists"), listMeanings[f.ReferenceList]))
	for _, key := range slices.Sorted(maps.Keys(f.Labels)) {
		settings = append(settings, given(text.New("Labels for %s", eval.MetricLabel(key)), f.Labels[key]))
	}
	return section(text.New("Sets"), settings...)
}

var appKinds = map[eval.AppKind]text.Message{
	eval.AppPrompt: text.New("prompt@@kind"), eval.AppHTTP: text.New("http@@kind"), eval.AppRecorded: text.New("recorded@@kind"),
}

// variantSection names an application's headers without their values, in case one holds a credential.
func variantSection(variant eval.Variant) Section {
	a := variant.App
	settings := []Setting{
		given(text.New("Application"), a.Name),
		worded(text.New("Kind"), appKinds[a.Kind]),
		given(text.New("Model"), a.Model),
		given(text.New("Parameters"), paramsText(a.Params)),
		given(text.New("System prompt"), a.System),
		given(text.New("Prompt"), a.Prompt),
		given(text.New("Tools"), a.ToolsText()),
		given(text.New("Output column"), a.Column),
		given(text.New("Passages column"), a.PassagesColumn),
		given(text.New("Tool calls column"), a.ToolCallsColumn),
		given(text.New("Preset"), a.Preset),
		given(text.New("Method"), a.Method),
		given(text.New("URL"), publicURL(a.URL)),
		worded(text.New("Headers"), text.Commas(slices.Sorted(maps.Keys(a.Headers)))),
		given(text.New("Body"), a.Body),
		given(text.New("Answer path"), a.AnswerPath),
		given(text.New("Passages path"), a.PassagesPath),
		given(text.New("Sources path"), a.SourcesPath),
		given(text.New("Tool calls path"), a.ToolCallsPath),
		given(text.New("Stream events"), a.Events),
		given(text.New("Conversation ID path"), a.ConversationIDPath),
		given(text.New("Answer events"), a.AnswerEvents),
	}
	if k := a.Knowledge; k != nil {
		settings = append(settings,
			given(text.New("Knowledge base"), k.Name+k.Path),
			worded(text.New("Passages retrieved"), text.New("%d", text.Count(k.TopK))),
			given(text.New("Embedding model"), k.EmbeddingModel))
	}
	return section(text.New("Variant %s", eval.VariantLabel(variant.Name)), settings...)
}

// scorerSection lists a scorer's keys by their type, which puts the long values last.
func scorerSection(s eval.Scorer) Section {
	kind := score.KindOf(s.Kind)
	settings, keys := []Setting{worded(text.New("Kind"), kind.Title.Spelled(string(s.Kind)))}, slices.Clone(kind.Keys)
	slices.SortStableFunc(keys, func(a, b score.Key) int { return cmp.Compare(a.Type, b.Type) })
	for _, key := range keys {
		if !key.Setting.IsZero() {
			for _, line := range settingLines(key, key.In(s)) {
				settings = append(settings, worded(key.Setting, line))
			}
		}
	}
	return section(text.New("Scorer %s", eval.StepLabel(s.Name)), settings...)
}

var listMeanings = map[eval.ReferenceList]text.Message{
	eval.ReferenceAny:   text.New("Any one item is a right answer"),
	eval.ReferenceWhole: text.New("The whole list is one answer"),
}
