//go:build linux

package main

import (
	"fmt"
	"net/url"
	"time"

	"github.com/tidwall/gjson"
)

// documents times each kind of file, from the start of its upload until a search finds its last paragraph.
func (b *bench) documents() {
	const small, large = 20, 5000
	s := b.serve()
	defer s.stop()
	// Timed apart, because a data directory's first PDF compiles PDFium.
	s.readDocument("first.pdf", pdfOf, small)
	for _, format := range []struct {
		extension string
		fileOf    func([]paragraph) []byte
	}{{"pdf", pdfOf}, {"docx", docxOf}, {"html", htmlOf}} {
		s.readDocument("small."+format.extension, format.fileOf, small)
		base, document := s.readDocument("large."+format.extension, format.fileOf, large)
		p95("its knowledge base's page", pageTarget, func(int) { s.get("/knowledge/%d", base) })
		p95("its own page", pageTarget, func(int) { s.get("/knowledge/%d/documents/%d", base, document) })
	}
}

// readDocument gives the file a knowledge base of its own, so that the search indexes and finds nothing else.
func (s *server) readDocument(name string, fileOf func([]paragraph) []byte, count int) (base, document int64) {
	base, content := s.addKnowledgeBase(name), fileOf(paragraphs(count))
	within(fmt.Sprintf("%s, %d paragraphs, %d KiB, until searchable", name, count, len(content)>>10), timed(func() {
		s.addDocument(base, name, content)
		last := marker(count - 1)
		find(last, s.post(fmt.Sprintf("/knowledge/%d/search", base), url.Values{"query": {last}}))
	}), 0)
	document = gjson.Get(s.get("/api/v1/knowledge-bases/%d/documents", base), "items.0.id").Int()
	text := gjson.Get(s.get("/api/v1/knowledge-bases/%d/documents/%d", base, document), "text").Str
	expect("paragraphs read from "+name, int64(len(anyMarker.FindAllString(text, -1))), int64(count))
	return base, document
}

func (p *person) addKnowledgeBase(name string) int64 {
	return p.api("/knowledge-bases", fmt.Sprintf(`{"name": %q}`, name)).Get("id").Int()
}

// addDocument uploads a file through the page, and returns once it has been read.
func (p *person) addDocument(base int64, name string, content []byte) {
	p.upload(fmt.Sprintf("/knowledge/%d/upload", base), name, content)
	if reading := p.untilRead(base); reading.Get("added").Int() != 1 {
		check(fmt.Errorf("%s was not read: %s", name, reading.Raw))
	}
}

// untilRead waits until no upload to a knowledge base is left to read, and returns what became of them.
func (p *person) untilRead(base int64) gjson.Result {
	return p.poll(10*time.Millisecond, fmt.Sprintf("/api/v1/knowledge-bases/%d/reading", base), func(reading gjson.Result) bool {
		return reading.Get("waiting").Int() == 0
	})
}
