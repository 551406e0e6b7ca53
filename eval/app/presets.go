package app

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// Preset fills in an HTTP application for a known product.
type Preset struct {
	Name, Title, ExampleURL, Hint string
	// NeedsChatID says that the application must have a chat_id.
	NeedsChatID bool
	// Fields are what the preset fills in where the user gives nothing.
	Fields eval.HTTP

	// path completes a URL that stops short of it.
	path string
	// wrongURL reports an address of the product's that would give answers to something else.
	wrongURL func(address string) error
	// marksEnd says that every whole stream has an end that read recognises.
	marksEnd bool
	// These find the product's own ways of reporting an error under HTTP 200: in a document, and as the answer.
	failed, refusedKey func(document gjson.Result) bool
	failedIn           func(answer string) bool
	// read takes in a document or event that the paths alone would misread, and reports whether it did.
	read func(r *reply, event string, document gjson.Result) bool
}

// Presets lists the products that Assay knows.
var Presets = []Preset{dify, ragflow, fastGPT, anythingLLM}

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
		problems.Add("preset", "The preset must be one of: %s.", strings.Join(names, ", "))
		return problems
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
	if blank(spec.Body) {
		spec.Body = fields.Body
	}
	if preset.wrongURL != nil {
		problems.Nest("url", preset.wrongURL(spec.URL))
	}
	if preset.NeedsChatID && spec.ChatID == "" && (spec.Body == fields.Body || !strings.Contains(spec.Body, varChatID)) {
		problems.Add("chat_id", "Enter the chat assistant's ID. Without it %s answers from the bare model.", preset.Title)
	}
	return problems
}
