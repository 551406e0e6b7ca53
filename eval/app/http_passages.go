package app

import (
	"slices"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/text"
)

func (r *reply) extractPassages(document gjson.Result) {
	passages, passagesLackText := r.passages.passages(document)
	r.passagesLackText = r.passagesLackText || passagesLackText
	r.addPassages(passages...)
}

// addPassages leaves out those that came earlier, since a stream may repeat them in every event.
func (r *reply) addPassages(passages ...string) {
	earlier := r.output.Passages
	for _, passage := range passages {
		if !slices.Contains(earlier, passage) {
			r.output.Passages = append(r.output.Passages, passage)
			r.passageBytes += len(passage)
		}
	}
}

// hasDetails reports whether a document has anything at the passages path or the usage path.
func (f *format) hasDetails(document gjson.Result) bool {
	return f.passages != "" && document.Get(string(f.passages)).Exists() ||
		f.usage != "" && document.Get(string(f.usage)).Exists()
}

// ReportsPassages reports whether an application's passages are what a service says that it retrieved. An output
// without any is then a miss only if the service is known to send them, which another of its outputs must show.
func ReportsPassages(spec eval.App) bool { return spec.Kind == eval.AppHTTP && spec.PassagesPath != "" }

// PassagesAdvice tells how to make a service send its passages.
func PassagesAdvice(spec eval.App) text.Message {
	if preset, found := findPreset(spec.Preset); found && spec.PassagesPath == preset.Fields.PassagesPath {
		return preset.passagesAdvice
	}
	return text.New("Turn on the service's sources or citations, and check with Try it that their text is at %q "+
		"(passages_path).", spec.PassagesPath)
}

// CheckPassages returns an error for users if a service sent a stub in place of a passage that its model read.
func CheckPassages(spec eval.App, passages []string) error {
	if spec.Preset == anythingLLM.Name && slices.ContainsFunc(passages, isPinnedStub) {
		return text.Errorf("The passages are unavailable: AnythingLLM sends only the first 1,000 characters of a pinned " +
			"document. Unpin the workspace's documents, then start a new task.")
	}
	return nil
}
