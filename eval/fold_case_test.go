package eval

import (
	"testing"
	"unicode"
)

func TestAppendFoldedAgreesWithFoldRune(t *testing.T) {
	for r := range unicode.MaxRune + 1 {
		if got, want := AppendFolded(nil, []byte(string(r))), string(FoldRune(r)); string(got) != want {
			t.Fatalf("%U became %q, want %q", r, got, want)
		}
	}
}
