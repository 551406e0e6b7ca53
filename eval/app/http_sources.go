package app

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// listItem is one item of the list that a path runs through, with what the rest of the path matches in it.
type listItem struct{ whole, value gjson.Result }

// items returns an entry for each item of a path's last list, even where the rest of the path matches nothing.
// That keeps two paths in step, which their plain matches are not once an item lacks a key.
func (p path) items(document gjson.Result) (items []listItem) {
	list, rest := p, path("")
	if at := strings.LastIndex(string(p), "#."); at >= 0 {
		list, rest = p[:at+1], p[at+2:]
		if list == "#" || strings.HasSuffix(string(list), ".#") { // and not the end of a query, such as #(score>0)#
			list = list.parent()
		}
	}
	var add func(gjson.Result)
	add = func(item gjson.Result) {
		if !item.IsArray() {
			items = append(items, listItem{item, rest.in(item)})
			return
		}
		for _, inner := range item.Array() {
			add(inner)
		}
	}
	add(list.in(document))
	return items
}

// sourcesAt returns the source of each of the passages that a path has matched, or nil if they are not known.
// They are at the sources path, item for item. Without one, a preset's are beside the passages' text.
func (r *reply) sourcesAt(at path, document gjson.Result, passages []string) []eval.Source {
	if len(passages) == 0 || r.Preset == "" && r.SourcesPath == "" {
		return nil
	}
	items := at.items(document)
	var named []listItem
	if r.SourcesPath != "" {
		if named = parsePath(r.SourcesPath).items(document); len(named) != len(items) {
			return nil
		}
	}
	var texts []string
	var sources []eval.Source
	for i, item := range items {
		var source eval.Source
		if named != nil {
			source = eval.ReadSource(named[i].value)
		} else if item.whole.IsObject() {
			source = presetSource(item.whole)
		}
		own, _ := path("@this").passages(gjson.Parse("[" + item.value.Raw + "]"))
		texts, sources = append(texts, own...), append(sources, slices.Repeat([]eval.Source{source}, len(own))...)
	}
	// A path may reorder or drop what its items hold, and a passage must never get the source of another.
	if !slices.Equal(texts, passages) {
		return nil
	}
	return sources
}

// presetSource reads the source in one of a known product's passages.
func presetSource(passage gjson.Result) eval.Source {
	source := eval.ReadSource(passage)
	// RAGFlow lists the boxes that a passage of a PDF covers, each with its page first. For other files the numbers
	// only count the passages. A passage that runs over several pages has no one page.
	pages := passage.Get("positions.#.0").Array()
	if len(pages) > 0 && strings.EqualFold(filepath.Ext(source.Document), ".pdf") &&
		!slices.ContainsFunc(pages, func(page gjson.Result) bool { return page.Int() != pages[0].Int() }) {
		source.Page = max(0, int(pages[0].Int()))
	}
	return source
}

// HasSources reports whether the passages of a checked application, if it has any, can say where they are from.
// Whether those recorded in a set do is known only row by row.
func HasSources(spec eval.App) bool {
	return !ReportsPassages(spec) || spec.Preset != "" || spec.SourcesPath != ""
}
