package docfile

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/sheet"
)

// readTable turns a table of questions and answers into Markdown, each question a heading above its answer.
// Of a workbook it reads every sheet that has both columns, hidden ones too.
func readTable(ctx context.Context, path, name string) (string, error) {
	var text strings.Builder
	preview, _ := sheet.ReadPreview(ctx, path, name, sheet.Options{}) // its error comes again below
	if len(preview.AllSheets) == 0 {
		preview.AllSheets = []string{""}
	}
	for _, sheetName := range preview.AllSheets {
		err := appendPairs(ctx, &text, path, name, sheetName)
		if problems := eval.ProblemsIn(err); problems.Has("encoding") {
			return "", notUTF8(name)
		} else if problems != nil {
			return "", eval.Invalid("", "“%s” cannot be read. %s", name, problems[0].Message)
		}
		if err != nil {
			return "", err
		}
	}
	if text.Len() == 0 {
		return "", eval.Invalid("", "“%s” has no questions with answers. "+
			"Give it a column headed question and a column headed answer.", name)
	}
	return text.String(), nil
}

// appendPairs adds nothing for a sheet that is empty or lacks one of the columns.
func appendPairs(ctx context.Context, text *strings.Builder, path, name, sheetName string) error {
	table, err := sheet.Open(path, name, sheet.Options{Sheet: sheetName})
	if problems := eval.ProblemsIn(err); problems.Has("columns.query") || problems.Has("sheet") {
		return nil
	}
	if err != nil {
		return err
	}
	defer table.Close()
	answers := cmp.Or(table.Roles.Reference, table.Roles.Output)
	if eval.Fold(answers) == "reference" && slices.Contains([]string{"answer", "答案"}, eval.Fold(table.Roles.Output)) {
		answers = table.Roles.Output // in a list of answers, a column headed reference says where each is from
	}
	if answers == "" || !table.HasRows() {
		return nil
	}
	row := eval.Row{Header: eval.NewHeader(table.Columns, table.Roles)}
	_, err = table.Read(ctx, func(_ int, cells []string) error {
		row.Cells = append(cells, make([]string, max(len(table.Columns)-len(cells), 0))...)
		if text.WriteString(knowledge.QuestionSection(row.Query(), row.Cell(answers))); text.Len() > knowledge.MaxDocumentBytes {
			return eval.Invalid("", "Its text passes %d MB, the limit for a document.", knowledge.MaxDocumentBytes>>20)
		}
		return nil
	})
	return err
}
