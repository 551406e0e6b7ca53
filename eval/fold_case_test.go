package eval

import (
	"strings"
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

func TestAppendFoldedFoldsACharacterAtAnyPlaceInALongText(t *testing.T) {
	const around = "@AZ[`az{退款 Refund"
	for r := rune(0); r <= 0x1E943; r += 1 + r/0x600 { // every first byte that UTF-8 has for a letter
		for at := range 8 {
			text := around[:at] + string(r) + around
			if got, want := AppendFolded(nil, []byte(text)), strings.Map(FoldRune, text); string(got) != want {
				t.Fatalf("%q became %q, want %q", text, got, want)
			}
		}
	}
}
