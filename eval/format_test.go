package eval

import "testing"

func TestParseFormat(t *testing.T) {
	for name, want := range map[string]Format{"csv": CSV, ".jsonl": JSONL, "out/v1.2/Report.XLSX": XLSX, "a.json": "",
		"": ""} {
		if got, err := ParseFormat(name); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v", name, got, err)
		}
	}
}
