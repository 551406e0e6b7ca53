package docfile_test

import (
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
)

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
	got, err := docfile.ReadPath(folder(t, map[string]string{
		"b.MD": "\xef\xbb\xbfBee", "a/z.txt": "\xff\xfeZ\x00", "logo.png": "\x89PNG", "blank.md": " ",
		".git/x.md": "hidden", "~$faq.xlsx": "lock",
	}))
	want := []knowledge.Document{{Name: "a/z.txt", Text: "Z"}, {Name: "b.MD", Text: "Bee"}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestEachPairOfATableIsOnePassage(t *testing.T) {
	docs, err := docfile.ReadPath(filepath.Join(folder(t, map[string]string{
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
	docs, err := docfile.ReadPath(path)
	if err != nil || !slices.Equal(knowledge.Split(docs[0].Text), []string{"When?\nAt nine.", "几点？\n九点。"}) {
		t.Errorf("got %q, %v", docs, err)
	}
}

func TestReadPathRefusals(t *testing.T) {
	dir := folder(t, map[string]string{
		"guide.pdf": "%PDF-", "latin.txt": "caf\xe9", "latin.csv": "question,answer\ncaf\xe9,x\n",
		"prices.csv": "item,price\ntea,2\n", "broken.xlsx": "PK\x03\x04", "pictures/a.png": "",
		"huge.md": strings.Repeat("x", knowledge.MaxDocumentBytes+1),
	})
	for name, want := range map[string]string{
		"guide.pdf": "Save it as one of these", "latin.txt": "not UTF-8", "latin.csv": "not UTF-8",
		"prices.csv": "a column headed question", "broken.xlsx": "cannot be read", "pictures": "holds no documents",
		"huge.md": "larger than 5 MB", "missing": "no file or folder",
	} {
		_, err := docfile.ReadPath(filepath.Join(dir, name))
		if eval.ProblemsIn(err) == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
