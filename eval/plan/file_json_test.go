package plan_test

import (
	"testing"

	"assay/eval/plan"
)

func TestJSONTextArrivesUnchanged(t *testing.T) {
	for spelled, want := range map[string]string{
		`\ud83d\ude00`:            "😀",
		`a\/b \"c\" \\ \t\u0000`:  "a/b \"c\" \\ \t\x00",
		"a \u0085 b\u2028c\u007f": "a \u0085 b\u2028c\u007f",
		`退款 \u00e9`:               "退款 é",
	} {
		file, err := plan.Parse([]byte("\t{\n\t\"app\":\t{\"prompt\": \"" + spelled + "\"}\n}"))
		if err != nil || file.Spec.App.Prompt != want {
			t.Errorf("%q gives %+v (%v)", spelled, file, err)
		}
	}
}
