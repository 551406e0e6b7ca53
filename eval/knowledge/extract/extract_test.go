package extract

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/eval/knowledge"
	"assay/eval/python/pythontest"
)

func TestMain(m *testing.M) {
	ServeIfWorker()
	serveIfConfined()
	m.Run()
}

// sandbox shares its compiled PDF parser with earlier runs, since compiling that takes seconds.
func sandbox(t *testing.T) Sandbox {
	t.Helper()
	dir, err := pythontest.CacheDir()
	if err != nil {
		t.Fatal(err)
	}
	return Sandbox{CacheDir: dir}
}

func wantText(t *testing.T, format Format, content, want string) {
	t.Helper()
	got, err := sandbox(t).Read(t.Context(), format, []byte(content))
	if err != nil || got.Text != want {
		t.Errorf("got %v, %v and\n%s\nwant\n%s", err, got.Refusal, got.Text, want)
	}
}

func wantRefusal(t *testing.T, s Sandbox, format Format, content, want string) {
	t.Helper()
	got, err := s.Read(t.Context(), format, []byte(content))
	if err != nil || got.Text != "" || !strings.Contains(got.Refusal.String(), want) {
		t.Errorf("got %.100q, %v, %v; want %q", got.Text, got.Refusal, err, want)
	}
}

func TestAFileThatTakesTooLongIsRefused(t *testing.T) {
	wantRefusal(t, Sandbox{TimeLimit: time.Nanosecond}, HTML, "<p>Text.", "Reading it took more than")
}

func TestAReaderThatCannotStartIsNoFaultOfTheFile(t *testing.T) {
	notAFolder := os.Args[0]
	result, err := Sandbox{CacheDir: notAFolder}.Read(t.Context(), PDF, []byte(pdfOf("", at(50, 700, 10, "Tea"))))
	if err == nil || !result.Refusal.IsZero() {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestEachPassageOfALongTableHasItsHeaderAndWholeRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		rows := [][]string{{"Item", "Price"}}
		for i := range 1 + random.IntN(200) {
			rows = append(rows, []string{fmt.Sprint("item ", i), strings.Repeat("Dear. ", random.IntN(40))})
		}
		want := strings.Split(table(rows), "\n")
		var got []string
		for _, passage := range knowledge.Split(repeatTableHeaders(table(rows))) {
			lines := strings.Split(passage, "\n")
			if !slices.Equal(lines[:2], want[:2]) {
				t.Fatalf("no header in %q", passage)
			}
			got = append(got, lines[2:]...)
		}
		if !slices.Equal(got, want[2:]) {
			t.Fatalf("got %q, want %q", got, want[2:])
		}
	}
}
