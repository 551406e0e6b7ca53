//go:build linux

package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// paragraph is held as lines, because a PDF places each line by itself. Its words need no escaping in any format.
type paragraph []string

func (p paragraph) String() string { return strings.Join(p, " ") }

// marker is the word that ends one paragraph, and is in no other.
func marker(number int) string { return fmt.Sprint("part", number) }

var anyMarker = regexp.MustCompile(`part\d+`)

// paragraphs have about 400 characters each. They are in English, since a PDF in Chinese would need a font of its own.
func paragraphs(count int) []paragraph {
	const lines, lineLength = 5, 80
	all := make([]paragraph, count)
	for i := range all {
		for line := range lines {
			all[i] = append(all[i], strings.TrimSpace(prose(uint64(i*lines+line), lineLength, false)))
		}
		all[i][lines-1] += " " + marker(i) + "."
	}
	return all
}

func htmlOf(paragraphs []paragraph) []byte {
	page := []byte(`<!doctype html><title>Manual</title><nav><a href="/">Home</a></nav><main><h1>Manual</h1>`)
	for _, p := range paragraphs {
		page = fmt.Appendf(page, "<p>%s</p>\n", p)
	}
	return append(page, "</main>"...)
}

// docxOf writes only the two parts of a Word file that its text needs.
func docxOf(paragraphs []paragraph) []byte {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	must(io.WriteString(must(archive.Create("_rels/.rels")),
		`<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
		<Relationship Id="rId1" Target="word/document.xml"
			Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/>
		</Relationships>`))
	body := must(archive.Create("word/document.xml"))
	must(io.WriteString(body, `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>`))
	for _, p := range paragraphs {
		must(fmt.Fprintf(body, "<w:p><w:r><w:t>%s</w:t></w:r></w:p>", p))
	}
	must(io.WriteString(body, "</w:body></w:document>"))
	check(archive.Close())
	return content.Bytes()
}

// pdfFile takes the number of pages, the references to them, and their objects. PDFium rebuilds the index that it lacks.
const pdfFile = `%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>>> endobj
3 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>> endobj
%strailer <</Root 1 0 R>>
%%%%EOF`

func pdfOf(paragraphs []paragraph) []byte {
	const perPage, firstID = 8, 4
	var references, objects strings.Builder
	pages := slices.Collect(slices.Chunk(paragraphs, perPage))
	for i, page := range pages {
		id, commands := firstID+2*i, drawPage(page)
		fmt.Fprintf(&references, "%d 0 R ", id)
		fmt.Fprintf(&objects, "%d 0 obj <</Type/Page/Parent 2 0 R/Contents %d 0 R>> endobj\n", id, id+1)
		fmt.Fprintf(&objects, "%d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", id+1, len(commands), commands)
	}
	return fmt.Appendf(nil, pdfFile, len(pages), &references, &objects)
}

// drawPage keeps out of the margins, where a line could be dropped as a running head.
func drawPage(paragraphs []paragraph) string {
	const top, lineHeight, gap = 700, 12, 10
	var commands strings.Builder
	y := top
	for _, p := range paragraphs {
		for _, line := range p {
			fmt.Fprintf(&commands, "BT /F 10 Tf 50 %d Td (%s) Tj ET\n", y, line)
			y -= lineHeight
		}
		y -= gap
	}
	return commands.String()
}
