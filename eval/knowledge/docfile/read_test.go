package docfile_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/knowledge/docfile"
	"assay/eval/knowledge/extract"
)

func TestMain(m *testing.M) {
	extract.ServeIfWorker()
	m.Run()
}

func readPath(t *testing.T, path string) ([]knowledge.Document, error) {
	t.Helper()
	docs, leftOut, err := docfile.Reader{TempDir: t.TempDir()}.ReadPath(t.Context(), path)
	if leftOut != nil {
		t.Errorf("left out: %v", leftOut)
	}
	return docs, err
}

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestReadPathWalksAFolder(t *testing.T) {
	got, leftOut, err := docfile.Reader{}.ReadPath(t.Context(), folder(t, map[string]string{
		"b.MD": "\xef\xbb\xbfBee", "a/z.txt": "\xff\xfeZ\x00", "logo.png": "\x89PNG", "blank.md": " ",
		".git/x.md": "hidden", "~$faq.xlsx": "lock",
	}))
	want := []knowledge.Document{{Name: "a/z.txt", Text: "Z"}, {Name: "b.MD", Text: "Bee"}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if len(leftOut) != 2 || !strings.Contains(leftOut.Error(), "“blank.md” has no text") || !strings.Contains(leftOut.Error(), "“logo.png”") {
		t.Errorf("left out: %v", leftOut)
	}
}

func TestEachPairOfATableIsOnePassage(t *testing.T) {
	docs, err := readPath(t, filepath.Join(folder(t, map[string]string{
		"faq.csv": "id,Question,Answer\n1,\"Can I\npay cash?\",\"No.\n\n# Cards\n```\nonly\"\n2,Unanswered?,\n3,When?,At nine.\n",
	}), "faq.csv"))
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"Can I pay cash?\nNo.\n # Cards\n ```\nonly", "When?\nAt nine."}
	if got := knowledge.Split(docs[0].Text); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAnAnswerIsNotReplacedByItsCitation(t *testing.T) {
	docs, err := readPath(t, folder(t, map[string]string{"faq.csv": "question,answer,reference\nWhen?,At nine.,Page 4\nWhere?,Here.,\n"}))
	if err != nil || !slices.Equal(knowledge.Split(docs[0].Text), []string{"When?\nAt nine.", "Where?\nHere."}) {
		t.Errorf("got %q, %v", docs, err)
	}
}

func TestEverySheetWithPairsIsReadEvenIfHidden(t *testing.T) {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "faq.xlsx")
	for _, s := range [][]string{
		{"Notes", "Made by", "When", "us", "May"},
		{"English", "question", "answer", "When?", "At nine."},
		{"Chinese", "问题", "答案", "几点？", "九点。"},
		{"Blank form", "question", "answer", "", ""},
	} {
		if _, err := book.NewSheet(s[0]); err != nil {
			t.Fatal(err)
		}
		for cell, row := range map[string][]string{"A1": s[1:3], "A2": s[3:]} {
			if err := book.SetSheetRow(s[0], cell, &row); err != nil {
				t.Fatal(err)
			}
		}
	}
	if err := errors.Join(book.SetSheetVisible("Chinese", false), book.SaveAs(path)); err != nil {
		t.Fatal(err)
	}
	docs, err := readPath(t, path)
	if err != nil || !slices.Equal(knowledge.Split(docs[0].Text), []string{"When?\nAt nine.", "几点？\n九点。"}) {
		t.Errorf("got %q, %v", docs, err)
	}
}

func TestReadPathRefusals(t *testing.T) {
	dir := folder(t, map[string]string{
		"guide.ppt": "%PDF-", "latin.txt": "caf\xe9", "latin.csv": "question,answer\ncaf\xe9,x\n",
		"prices.csv": "item,price\ntea,2\n", "broken.xlsx": "PK\x03\x04", "pictures/.a.png": "", "cut.zip": "PK", "cut.docx": "PK",
		"huge.md": strings.Repeat("x", knowledge.MaxDocumentBytes+1),
	})
	for name, want := range map[string]string{
		"guide.ppt": "Save it as one of these", "latin.txt": "not UTF-8", "latin.csv": "not UTF-8",
		"prices.csv": "a column headed question", "broken.xlsx": "cannot be read", "pictures": "holds no documents",
		"huge.md": "larger than 5 MB", "missing": "no file or folder", "cut.zip": "is not a zip", "cut.docx": "It is damaged",
	} {
		_, err := readPath(t, filepath.Join(dir, name))
		if eval.ProblemsIn(err) == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestAZipIsReadPastItsBadFiles(t *testing.T) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, entry := range []zip.FileHeader{
		{Name: `help\b.html`}, {Name: "../../a.txt"}, {Name: "\xcd\xcb\xbf\xee.txt"}, {Name: "r\x82sum\x82.txt"},
		{Name: "\xb5\xda1\xd5\xc2.txt"}, {Name: "\x82l\x82phant.txt"},
		{Name: "__MACOSX/a.txt"}, {Name: "logo.png"}, {Name: "locked.txt", Flags: 1},
		{Name: "huge.pdf", UncompressedSize64: docfile.MaxFileBytes + 1}, {Name: "spoilt.txt", CRC32: 1},
	} {
		entry.CompressedSize64, entry.UncompressedSize64 = 5, max(entry.UncompressedSize64, 5)
		file, err := archive.CreateRaw(&entry)
		if err == nil {
			_, err = file.Write([]byte("Text."))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(folder(t, map[string]string{"all.zip": packed.String()}), "all.zip")
	docs, leftOut, err := docfile.Reader{}.ReadPath(t.Context(), path)
	want := []knowledge.Document{
		{Name: "a.txt", Text: "Text."}, {Name: "help/b.html", Text: "Text."},
		{Name: "résumé.txt", Text: "Text."}, {Name: "éléphant.txt", Text: "Text."},
		{Name: "第1章.txt", Text: "Text."}, {Name: "退款.txt", Text: "Text."},
	}
	if err != nil || !slices.Equal(docs, want) || len(leftOut) != 4 {
		t.Fatalf("got %q, %v, %v", docs, leftOut, err)
	}
	for i, want := range []string{
		"“huge.pdf” is larger than 50 MB", "“locked.txt” cannot be read. Its zip is protected",
		"“logo.png” cannot be read as a document", "“spoilt.txt” cannot be read. Its zip is damaged",
	} {
		if got := leftOut[i].Message.String(); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMarkdownLosesItsFrontMatterAndComments(t *testing.T) {
	for content, want := range map[string]string{
		"---\r\ntitle: Refunds\r\nweight: 3\r\n---\r\nA week.":       "# Refunds\n\nA week.",
		"---\rweight: 3\r---\rA week.":                               "A week.",
		"+++\ntitle = 'Old'\n+++\n\n# Refunds\n":                     "# Refunds\n",
		"---\nOnly a rule above and below\n---\nText.":               "---\nOnly a rule above and below\n---\nText.",
		"A <!-- or two -->week.\n\n<!--\nDraft.\n\nMore.\n-->\nEnd.": "A week.\n\n\nEnd.",
		"`<!-- a -->`\n\n```\n<!-- b -->\n```\n":                     "`<!-- a -->`\n\n```\n<!-- b -->\n```\n",
		knowledge.PageMark(2) + "\nText.":                            knowledge.PageMark(2) + "\nText.",
	} {
		docs, err := readPath(t, folder(t, map[string]string{"a.md": content}))
		if err != nil || docs[0].Text != want {
			t.Errorf("%q: got %q, %v", content, docs, err)
		}
	}
}
