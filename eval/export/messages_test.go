package export

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/internal/fixture"
	"assay/eval/text"
)

// messagesEverywhere is a task with one message in each place where one is stored. It reads "Kept 1,200 apart."
func messagesEverywhere() *fixture.Results {
	said := text.New("Kept %d apart.", text.Count(1200))
	x := fixture.Random(rand.New(rand.NewPCG(1, 1)), 30, 3)
	x.Task.Cause, x.Task.Frozen.Notes, x.Task.Kept.Outputs = said, []text.Message{said}, 1
	for _, line := range x.Rows {
		for _, result := range line.Results {
			if result.Output != nil && !result.Output.Error.IsZero() {
				result.Output.Error = said
			}
			for name, verdict := range result.Verdicts {
				for i := range verdict.Scores {
					verdict.Scores[i].Reason = said
				}
				if verdict.Preference != nil {
					verdict.Preference.Reason = said
				}
				if !verdict.Error.IsZero() {
					verdict.Error = said
				}
				verdict.Detail = &eval.Detail{Lists: []eval.StatementList{
					{Title: said, Statements: []eval.Statement{{Text: "A claim.", Checks: []eval.Check{{Label: said}}}}},
				}}
				result.Verdicts[name] = verdict
			}
		}
	}
	return x
}

// everyFile returns the text of all that is written of a task. For a workbook, that is its XML.
func everyFile(ctx context.Context, t *testing.T, x *fixture.Results) map[string]string {
	t.Helper()
	summary := summarize(t, x)
	var terminal strings.Builder
	if err := WriteText(ctx, &terminal, summary); err != nil {
		t.Fatal(err)
	}
	files := map[string]string{"summary": eval.JSONText(summary), "terminal": terminal.String()}
	for _, format := range eval.Formats {
		var file bytes.Buffer
		if err := Write(ctx, &file, format, x.Task, summary, x, ""); err != nil {
			t.Fatal(err)
		}
		files[string(format)] = file.String()
	}
	for _, format := range eval.SummaryFormats {
		var file strings.Builder
		if err := WriteSummary(ctx, &file, format, Report{Summary: summary}); err != nil {
			t.Fatal(err)
		}
		files[string(format)] = file.String()
	}
	files["xlsx"] = unzipped(t, files["xlsx"])
	return files
}

func unzipped(t *testing.T, data string) string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	for _, file := range archive.File {
		part, err := file.Open()
		if err == nil {
			_, err = io.Copy(&all, part)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return all.String()
}

func TestNoStoredFormOfAMessageReachesAFile(t *testing.T) {
	// A stored message shows its format's verbs, or the record separator as it is, in JSON or in a sheet.
	stored := regexp.MustCompile(`(?i)%[ds[!]|\x1e|\\u001e|_x001e_`)
	// One without arguments has no verb. Of what these files hold, only these keys have a list of one string.
	alone := regexp.MustCompile(`("\w+":)?\["[^"]*"\]`)
	lists := map[string]bool{`"passages":`: true, `"tags":`: true, `"lines":`: true}
	for name, content := range everyFile(t.Context(), t, messagesEverywhere()) {
		if at := stored.FindStringIndex(content); at != nil {
			t.Errorf("%s holds %q", name, content[max(0, at[0]-60):at[1]])
		}
		for _, list := range alone.FindAllStringSubmatch(content, -1) {
			if !lists[list[1]] {
				t.Errorf("%s holds %s", name, list[0])
			}
		}
		if !strings.Contains(content, "Kept 1,200 apart.") {
			t.Errorf("%s lacks the message's words", name)
		}
	}
}

func TestOnlyFilesForPeopleAreInTheReadersLanguage(t *testing.T) {
	const german = `{"messages": {"Kept %d apart.": "%d getrennt."}}`
	ctx := text.WithLanguage(t.Context(), text.NewLanguage("de", func() io.Reader { return strings.NewReader(german) }))
	for name, content := range everyFile(ctx, t, messagesEverywhere()) {
		forPrograms := name == "summary" || name == "jsonl"
		if strings.Contains(content, "Kept 1,200") != forPrograms || strings.Contains(content, "1.200 getrennt.") == forPrograms {
			t.Errorf("%s is in the wrong language", name)
		}
	}
}
