//go:build linux

package main

import (
	"fmt"
	"net/url"
	"strings"
	"time"
)

const gradedTask = `name: "%[1]s %[2]s"
sets: [%[1]q]
app: {kind: recorded}
scorers: [{name: graded, kind: rule, rules: [{op: %[2]s, value: "{{reference}}"}]}]
`

const twoColumnsTask = `sets: [%q]
name: %[1]q
app: {kind: recorded}
compare: {variants: [{name: other, app: {column: other}}]}
`

// longCells gives each pair a task of its own, so a rule's time includes starting the task and storing it.
// The two texts have nothing in common but their words, which is the slowest case.
func (b *bench) longCells() {
	const length, target = 30_000, 100 * time.Millisecond
	s := b.serve()
	defer s.stop()
	for _, language := range []string{"English", "Chinese"} {
		chinese := language == "Chinese"
		set := s.addSet(language+".xlsx", workbookOf([][]any{
			{"query", "reference", "output", "other"},
			{"Why?", prose(1, length, chinese), prose(2, length, chinese), prose(1, length, chinese)},
		}))
		for _, op := range []string{"edit_similarity", "token_f1", "rouge_l", "bleu", "chrf"} {
			within(op+", 30,000 characters of "+language, timed(func() { s.finish(fmt.Sprintf(gradedTask, set, op)) }), target)
		}
		task := s.finish(fmt.Sprintf(twoColumnsTask, set))
		within("word differences, likewise", timed(func() {
			find("<ins", s.get("/tasks/%d/rows/0?differences=true", task))
		}), target)
	}
}

// knowledge has so few different words that each is in most passages, which is the slowest case.
func (b *bench) knowledge() {
	const documents, passagesEach, target = 20, 1000, 20 * time.Millisecond
	s := b.serve()
	defer s.stop()
	id := s.addKnowledgeBase("manuals")
	base := fmt.Sprint("/knowledge/", id)
	within("upload 20,000 passages", timed(func() {
		for document := range documents {
			var text strings.Builder
			for i := document * passagesEach; i < (document+1)*passagesEach; i++ {
				fmt.Fprintf(&text, "%s %s.\n\n", prose(uint64(i), 400, inChinese(i)), marker(i))
			}
			s.upload(base+"/upload", fmt.Sprint(document, ".txt"), []byte(text.String()))
		}
		s.untilRead(id)
	}), 0)
	search := func(query string) { find(anyMarker.String(), s.post(base+"/search", url.Values{"query": {query}})) }
	within("first search, which builds the index", timed(func() { search("refund") }), 0)
	p95("search for a rare word", target, func(turn int) { search(marker(turn * 400)) })
	p95("search for an English question", target, func(turn int) { search(prose(uint64(turn), 60, false)) })
	p95("search for a Chinese question", target, func(turn int) { search(prose(uint64(turn), 20, true)) })
}
