package knowledge_test

import (
	"slices"
	"strings"
	"testing"

	"assay/eval/knowledge"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		`"Café" NEAR(x*) -2`: "cafe near x 2",
		"ＡＢＣ１２ Straße":       "abc12 strasse",
		"iPhone退款":           "iphone 退 退款 款",
		"ｶｰﾄﾞ":               "カー ード",
		"Цена ёж":            "цен ена еж",
		"شَحْن":              "شحن",
		"co\u00adoperate":    "cooperate",
		"?! 😀\ufe0f \u0301":  "",
	} {
		if got := strings.Join(knowledge.Terms(text), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestFuse(t *testing.T) {
	// 5 is second in both, which beats being first in one. 9 and 2 tie.
	if got := knowledge.Fuse([]int{9, 5, 7}, []int{2, 5}); !slices.Equal(got, []int{5, 2, 9, 7}) {
		t.Errorf("got %v", got)
	}
}

func TestNearestGoesByAngleAndThenByPosition(t *testing.T) {
	vectors := knowledge.Vectors{{0, 9}, {30, 30}, {1, 0}, {0, 0}, {2, 0}, {-1, 0}}
	for _, vector := range vectors {
		knowledge.Normalize(vector)
	}
	if got := vectors.Nearest([]float32{5, 0}, 4); !slices.Equal(got, []int{2, 4, 1, 0}) {
		t.Errorf("got %v", got)
	}
}
