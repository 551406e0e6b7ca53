package views

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

func TestScriptsAndTheirMessagesAgree(t *testing.T) {
	t.Parallel()
	call := regexp.MustCompile(`\bsay\("(\w+)"(?:, \{([^}]*)\})?`)
	slot := regexp.MustCompile(`\{(\w+)\}`)
	messages := scriptMessages(t.Context())
	unused := maps.Clone(messages)
	scripts, err := filepath.Glob("../static/js/*.js")
	if err != nil {
		t.Fatal(err)
	}
	for _, script := range scripts {
		source, err := os.ReadFile(script)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range call.FindAllStringSubmatch(string(source), -1) {
			name, values := found[1], found[2]
			delete(unused, name)
			if messages[name] == "" {
				t.Errorf("%s says %q, which is not a message", script, name)
			}
			for _, wanted := range slot.FindAllStringSubmatch(messages[name], -1) {
				if !regexp.MustCompile(`(^|,)\s*` + wanted[1] + `\b`).MatchString(values) {
					t.Errorf("%s says %q without a value for %s", script, name, wanted[0])
				}
			}
		}
	}
	if len(unused) > 0 {
		t.Errorf("no script says %v", slices.Sorted(maps.Keys(unused)))
	}
}
