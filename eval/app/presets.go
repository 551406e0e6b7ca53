package app

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/text"
)

// Preset fills in an HTTP application for a known product.
type Preset struct {
	Name, Title, ExampleURL string
	// Hint is left out of the JSON for scripts, which need it in the reader's language.
	Hint text.Message `json:"-"`
	// NeedsChatID says that the application must have a chat_id, and TakesAppID that it may have an app_id.
	NeedsChatID, TakesAppID bool
	// Fields are what the preset fills in where the user gives nothing.
	Fields eval.HTTP

	// path completes a URL that stops short of it.
	path string
	// continues is how the product goes on with a conversation.
	continues continuation
	// check finishes an application whose fields have been filled in, and reports what the product would not take.
	check func(spec *eval.HTTP) eval.Problems
	// events is the shape of the product's streams, if it is the same in every release.
	events string
	// marksEnd says that every whole stream has an end that read recognises.
	marksEnd bool
	// failed finds the product's own ways of reporting an error under HTTP 200.
	failed func(document gjson.Result) bool
	// explain returns the attempt's error for one that the general rules would misread, under any status; or else nil.
	explain func(document gjson.Result) error
	// read takes in each document or event.
	read func(r *reply, event string, document gjson.Result) error
	// cleanAnswer takes out what the product adds to an answer, and finds the errors that it sends as one.
	cleanAnswer func(r *reply, answer string) (string, error)
	// passagesAdvice tells how to make the product send its passages.
	passagesAdvice text.Message
}

func (p Preset) explainError(body string) error {
	if p.explain == nil {
		return nil
	}
	return p.explain(gjson.Parse(body))
}

// Presets lists the products that Assay knows.
var Presets = []Preset{dify, difyWorkflow, ragflow, fastGPT, anythingLLM}

func findPreset(name string) (Preset, bool) {
	i := slices.IndexFunc(Presets, func(p Preset) bool { return strings.EqualFold(p.Name, name) })
	if i < 0 {
		return Preset{}, false
	}
	return Presets[i], true
}

func applyPreset(spec *eval.HTTP) (problems eval.Problems) {
	if spec.Preset == "" {
		return nil
	}
	preset, found := findPreset(spec.Preset)
	if !found {
		var names []string
		for _, p := range Presets {
			names = append(names, p.Name)
		}
		problems.Add("preset", "The preset must be one of: %s.", text.Commas(names))
		return problems
	}
	if preset.Name == dify.Name && strings.Contains(spec.URL, "/workflows/") {
		preset = difyWorkflow
		dropDefaults(spec, dify.Fields)
	}
	spec.Preset = preset.Name
	if u, err := url.Parse(spec.URL); err == nil && u.Host != "" && u.RawQuery == "" && preset.path != "" {
		if rest, short := strings.CutPrefix(preset.path, strings.TrimRight(u.Path, "/")+"/"); short {
			spec.URL = strings.TrimRight(spec.URL, "/") + "/" + rest
		}
	}
	fields := preset.Fields
	spec.Method, spec.AnswerPath = cmp.Or(spec.Method, fields.Method), cmp.Or(spec.AnswerPath, fields.AnswerPath)
	spec.PassagesPath, spec.UsagePath = cmp.Or(spec.PassagesPath, fields.PassagesPath), cmp.Or(spec.UsagePath,
		fields.UsagePath)
	if eval.Blank(spec.Body) {
		spec.Body = fields.Body
	}
	if preset.check != nil {
		return preset.check(spec)
	}
	return nil
}

// dropDefaults empties the fields that hold what a preset filled in.
func dropDefaults(spec *eval.HTTP, defaults eval.HTTP) {
	for field, value := range map[*string]string{
		&spec.Body: defaults.Body, &spec.AnswerPath: defaults.AnswerPath,
		&spec.PassagesPath: defaults.PassagesPath, &spec.UsagePath: defaults.UsagePath,
	} {
		if *field == value {
			*field = ""
		}
	}
}
