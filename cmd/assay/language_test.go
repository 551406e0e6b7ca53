package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/message/catalog"

	"assay/eval/text"
)

func TestRunSpeaksTheLanguageOfItsContext(t *testing.T) {
	t.Parallel()
	german := catalog.NewBuilder()
	for english, translation := range map[string]string{
		"row %s":                              "Zeile %s",
		"There is no recorded output in %s.":  "In %s fehlt die Ausgabe.",
		"%s: Skipped for an empty query: %s.": "%s: Ohne Frage: %s.",
		"There is no file %s to read.":        "%s fehlt.",
		"output":                              "Ausgabe",
	} {
		if err := german.SetString(language.German, english, translation); err != nil {
			t.Fatal(err)
		}
	}
	ctx := text.WithPrinter(t.Context(), message.NewPrinter(language.German, message.Catalog(german)))
	dir := t.TempDir()
	const rest = "app: {kind: recorded}\nscorers: [{name: same, kind: rule, rules: [{op: token_f1}]}]\n"
	for name, content := range map[string]string{
		"set.csv":   "query,reference,output\nq,a,yes\n,b,b\nr,c,\n",
		"task.yaml": "sets: [set.csv]\n" + rest,
		"lost.yaml": "sets: [lost.csv]\n" + rest,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for file, parts := range map[string][]string{
		"task.yaml": {"set.csv: Ohne Frage: Zeile 3.", "set.csv: In Zeile 4 fehlt die Ausgabe.", "Ausgabe: yes"},
		"lost.yaml": {"lost.csv fehlt."},
	} {
		var stdout, stderr strings.Builder
		execute(ctx, []string{"--data", filepath.Join(dir, "data"), "run", filepath.Join(dir, file), "--try", "2"}, &stdout, &stderr)
		for _, part := range parts {
			if printed := stderr.String() + stdout.String(); !strings.Contains(printed, part) {
				t.Errorf("%s: %q is not in\n%s", file, part, printed)
			}
		}
	}
}
