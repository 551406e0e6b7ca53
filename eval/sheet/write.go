package sheet

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"iter"
	"strings"
)

const (
	schemas       = "http://schemas.openxmlformats.org/"
	mainNamespace = schemas + "spreadsheetml/2006/main"
	relationTypes = schemas + "officeDocument/2006/relationships"
	contentTypes  = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	openRelations = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
)

// plainParts is a workbook of one sheet, less that sheet.
var plainParts = [][2]string{
	{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + contentTypes + `sheet.main+xml"/>` +
		`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + contentTypes + `worksheet+xml"/></Types>`},
	{"_rels/.rels", openRelations +
		`<Relationship Id="rId1" Type="` + relationTypes + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
	{"xl/workbook.xml", `<workbook xmlns="` + mainNamespace + `" xmlns:r="` + relationTypes + `">` +
		`<sheets><sheet name="Set" sheetId="1" r:id="rId1"/></sheets></workbook>`},
	{"xl/_rels/workbook.xml.rels", openRelations +
		`<Relationship Id="rId1" Type="` + relationTypes + `/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`},
}

// Write writes a plain workbook, all text, that Open reads back cell for cell.
// It does not use excelize, which cuts a cell at 32,767 characters.
func Write(w io.Writer, columns []string, rows iter.Seq2[[]string, error]) error {
	archive := zip.NewWriter(w)
	for _, part := range plainParts {
		entry, err := archive.Create(part[0])
		if err == nil {
			_, err = io.WriteString(entry, xml.Header+part[1])
		}
		if err != nil {
			return fmt.Errorf("write the workbook: %w", err)
		}
	}
	entry, err := archive.Create("xl/worksheets/sheet1.xml")
	if err != nil {
		return fmt.Errorf("write the workbook: %w", err)
	}
	// A bufio.Writer keeps its first error for Flush.
	out := bufio.NewWriter(entry)
	fmt.Fprintf(out, `%s<worksheet xmlns="%s"><sheetFormatPr defaultColWidth="40" defaultRowHeight="15"/><sheetData>`,
		xml.Header, mainNamespace)
	number := 1
	writeRow(out, number, columns)
	for cells, err := range rows {
		if err != nil {
			return err
		}
		number++
		writeRow(out, number, cells)
	}
	fmt.Fprint(out, `</sheetData></worksheet>`)
	if err := out.Flush(); err != nil {
		return fmt.Errorf("write the workbook: %w", err)
	}
	return archive.Close()
}

func writeRow(out io.Writer, number int, cells []string) {
	fmt.Fprintf(out, `<row r="%d">`, number)
	for i, cell := range cells {
		if cell != "" {
			fmt.Fprintf(out, `<c r="%s%d" t="inlineStr"><is><t xml:space="preserve">%s</t></is></c>`,
				letter(i), number, escape(cell))
		}
	}
	fmt.Fprint(out, `</row>`)
}

// escape spells text for a workbook's XML. What XML cannot hold becomes _xHHHH_.
func escape(text string) string {
	var out strings.Builder
	for i, r := range text {
		switch {
		case r == '&':
			out.WriteString("&amp;")
		case r == '<':
			out.WriteString("&lt;")
		case r == '>':
			out.WriteString("&gt;")
		case r < ' ' && r != '\n' && r != '\t', r == 0xFFFE, r == 0xFFFF, r == '_' && strings.HasPrefix(text[i:], "_x"):
			fmt.Fprintf(&out, "_x%04X_", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
