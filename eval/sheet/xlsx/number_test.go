package xlsx

import (
	"strings"
	"testing"
)

func FuzzNumberFormat(f *testing.F) {
	for _, code := range []string{"0%", `"$"#,##0.00`, "[h]:mm", `[$€-407]0;;`, "000-00", `_(* \`} {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		format := parseFormat(code)
		text, digits := format.text("123456789.125", false, false), ""
		for _, r := range text {
			if '0' <= r && r <= '9' {
				digits += string(r)
			}
		}
		if !strings.ContainsAny(code, "0123456789") && !strings.Contains(digits, "123456789125") {
			t.Errorf("%q turned the number into %q", code, text)
		}
	})
}
