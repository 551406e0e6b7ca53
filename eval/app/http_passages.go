package app

import (
	"slices"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/text"
)

func (r *reply) extractPassages(document gjson.Result) {
	r.passagesLackText = r.addPassagesAt(r.passages, document) || r.passagesLackText
}

// addPassagesAt adds the passages that a path matches, and reports a list of items of which none has its last key.
func (r *reply) addPassagesAt(at path, document gjson.Result) (passagesLackText bool) {
	passages, passagesLackText := at.passages(document)
	r.addPassages(passages, r.sourcesAt(at, document, passages))
	return passagesLackText
}

// addPassages leaves out those that came earlier, since a stream may repeat them in every event.
func (r *reply) addPassages(passages []string, sources []eval.Source) {
	earlier := r.output.Passages
	for i, passage := range passages {
		source := eval.SourceAt(sources, i)
		source.Document, source.Heading = r.attempt.Hide(source.Document), r.attempt.Hide(source.Heading)
		switch at := slices.Index(earlier, passage); {
		case at < 0:
			r.output.Passages, r.sources = append(r.output.Passages, passage), append(r.sources, source)
			r.passageBytes += len(passage) + len(source.Document) + len(source.Heading)
		case r.sources[at].Document == "":
			r.sources[at] = source
		}
	}
	r.output.Sources = eval.KnownSources(r.sources)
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
