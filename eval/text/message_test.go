package text_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"testing"
	"time"

	"assay/eval/text"
)

func TestMessagesReadAsEnglish(t *testing.T) {
	for want, m := range map[string]text.Message{
		"":                                  {},
		"100% sure":                         text.Verbatim("100% sure"),
		`Line 2027 has "a<b", 47% of 0.50.`: text.New("Line %d has %q, %d%% of %.2f.", 2027, "a<b", 47, 0.5),
		"2 and 1000000 and 0.25 in 1.5s":    text.New("%g and %v and %v in %s", 2.0, 1_000_000, 0.25, 1500*time.Millisecond),
		"1 row lacks %d.":                   text.Plural(1, "%d row lacks %s.", "%d rows lack %s.", "%d"),
		"1,200 rows lack x.":                text.Plural(1200, "%d row lacks %s.", "%d rows lack %s.", "x"),
		"One row.":                          text.Plural(1, "One row.", "%d rows."),
		"a, b, c and d":                     text.And([]string{"a", "b", "c", "d"}),
		"yes or no":                         text.Or([]text.Message{text.New("yes"), text.New("no")}),
		"First. Last.":                      text.Sentences(text.New("First."), text.Message{}, text.New("Last.")),
	} {
		if got := m.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAStoredErrorIsTranslatedWithItsCause(t *testing.T) {
	ctx := speaking("ru", `{"messages": {"The file %s was refused: %v": "%[2]v (файл %[1]s)",
		"%d rows": {"one": "%d строка", "few": "%d строки", "other": "%d строк"}}}`)
	for n, want := range map[int]string{3: "3 строки (файл %d rows)", 5: "5 строк (файл %d rows)", 21: "21 строка (файл %d rows)"} {
		err := text.Errorf("The file %s was refused: %w", "%d rows", text.Plural(n, "%d row", "%d rows").Err())
		if got := throughColumn(t, text.Of(err)).In(ctx); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestErrorsKeepTheirCausesAndAllTheirWords(t *testing.T) {
	err := fmt.Errorf("open: %w", text.Errorf("It is gone: %w", fs.ErrNotExist))
	if got := text.Of(err).String(); got != "open: It is gone: file does not exist" || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %q", got)
	}
}

func TestAnyWordsComeBackFromStorageAsTheyWere(t *testing.T) {
	pieces := []string{"\x1e", `["%s"`, `,"x"]`, `"`, "%d", "%", "行", "<", "\n", "[", "]", `{"count":1}`, " "}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		words := ""
		for range random.IntN(5) {
			words += pieces[random.IntN(len(pieces))]
		}
		for _, m := range []text.Message{text.Verbatim(words), text.New("%s", words), text.New("%s", text.Verbatim(words))} {
			var decoded text.Message
			data, err := json.Marshal(m)
			if err = errors.Join(err, json.Unmarshal(data, &decoded)); err != nil {
				t.Fatal(err)
			}
			if decoded != m || throughColumn(t, m) != m || m.String() != words {
				t.Fatalf("%q came back as %q, %q and %q", words, decoded, throughColumn(t, m), m)
			}
		}
	}
}

func throughColumn(t *testing.T, m text.Message) (read text.Message) {
	t.Helper()
	value, err := m.Value()
	if err = errors.Join(err, read.Scan(value)); err != nil {
		t.Fatal(err)
	}
	return read
}

func TestJoinedErrorsKeepTheirArguments(t *testing.T) {
	err := text.Join(nil, text.Errorf("Row %d is gone.", 4), fs.ErrNotExist)
	want := text.Lines(text.New("Row %d is gone.", 4), text.Of(fs.ErrNotExist))
	if text.Of(err) != want || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %q", err)
	}
	if err := text.Join(nil, nil); err != nil {
		t.Errorf("no errors gave %q", err)
	}
}
