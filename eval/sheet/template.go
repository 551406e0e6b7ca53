package sheet

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/xuri/excelize/v2"

	"assay/eval"
	"assay/eval/text"
)

// TemplateKind names a workbook to start a set from.
type TemplateKind string

// The templates.
const (
	// TemplateBasic has the columns query and reference_output.
	TemplateBasic TemplateKind = "basic"
	// TemplateRAG has the columns question, standard_answer, recall_docs and model_answer.
	TemplateRAG TemplateKind = "rag"
	// TemplateConversation has the columns conversation, query and reference_output.
	TemplateConversation TemplateKind = "conversation"
)

// templateRows returns a template's header and examples, or nil for an unknown kind.
// The columns get their roles by the headers, so a header's translation must be one that roles.go knows, or the English.
func templateRows(ctx context.Context, kind TemplateKind) [][]string {
	returns := []string{text.T(ctx, "How long do I have to return an order?"), text.T(ctx, "30 days from delivery.")}
	address := []string{text.T(ctx, "Can I change the address after paying?"), text.T(ctx, "Yes, until the order has shipped.")}
	query, reference := text.T(ctx, "query@@header"), text.T(ctx, "reference_output@@header")
	switch kind {
	case TemplateBasic:
		return [][]string{{query, reference}, returns, address}
	case TemplateConversation:
		first, second := text.T(ctx, "returns"), text.T(ctx, "address")
		return [][]string{
			{text.T(ctx, "conversation@@header"), query, reference},
			{first, returns[0], returns[1]},
			{first, text.T(ctx, "And what does that cost?"), text.T(ctx, "Nothing: returns are free.")},
			{second, address[0], address[1]},
			{second, text.T(ctx, "Mine left yesterday. Can I still do it?"), text.T(ctx, "No, because it has shipped.")},
		}
	case TemplateRAG:
		return [][]string{
			{
				text.T(ctx, "question@@header"), text.T(ctx, "standard_answer@@header"),
				text.T(ctx, "recall_docs@@header"), text.T(ctx, "model_answer@@header"),
			},
			append(returns,
				text.T(ctx, "Orders can be returned within 30 days of delivery.\n\nRefunds go back to the card that paid."),
				text.T(ctx, "You have 30 days from the day it is delivered.")),
			append(address,
				text.T(ctx, "The delivery address can be edited until the order ships.\n\nMost orders ship within two working days."),
				text.T(ctx, "Yes, as long as your order has not shipped yet.")),
		}
	}
	return nil
}

// WriteTemplate writes a workbook with a header and example rows. An unknown kind is eval.ErrNotFound.
func WriteTemplate(ctx context.Context, w io.Writer, kind TemplateKind) error {
	rows := templateRows(ctx, kind)
	if rows == nil {
		return fmt.Errorf("template %q: %w", kind, eval.ErrNotFound)
	}
	const textFormat = 49
	name := text.T(ctx, "Set")
	file := excelize.NewFile()
	defer file.Close()
	// Text columns keep a spreadsheet program from turning 007 or 1/2 into something else as it is typed.
	body, bodyErr := file.NewStyle(&excelize.Style{
		NumFmt: textFormat, Alignment: &excelize.Alignment{Vertical: "top", WrapText: true},
	})
	head, headErr := file.NewStyle(&excelize.Style{
		NumFmt: textFormat, Alignment: &excelize.Alignment{Vertical: "center"},
		Font: &excelize.Font{Bold: true, Color: "FFFFFF", Family: "Calibri", Size: 11},
		Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"1F3A5F"}},
	})
	last := letter(len(rows[0]) - 1)
	err := errors.Join(bodyErr, headErr,
		file.SetSheetName("Sheet1", name),
		file.SetColStyle(name, "A:"+last, body),
		file.SetColWidth(name, "A", last, 48),
		file.SetRowHeight(name, 1, 24),
		file.SetPanes(name, &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
	)
	for i, row := range rows {
		err = errors.Join(err, file.SetSheetRow(name, fmt.Sprint("A", i+1), &row))
	}
	if err := errors.Join(err, file.SetCellStyle(name, "A1", last+"1", head)); err != nil {
		return fmt.Errorf("build the template: %w", err)
	}
	return file.Write(w)
}
