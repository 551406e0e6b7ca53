package python

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func TestCheck(t *testing.T) {
	r := patientRuntime()
	for _, test := range []struct {
		name, code string
		line       int
		want       string
	}{
		{"never calls score", "\ufeffdef score(row, extra=1):\r\n    return 1 / 0\r\n", 0, ""},
		{"skips a main block", "score = len\nif __name__ == '__main__':\n    1 / 0", 0, ""},
		{"syntax", "import re\n\ndef score(row)\n    return 1", 3, "SyntaxError: expected ':'"},
		{"indentation", "def score(row):\nreturn 1", 2, "IndentationError"},
		{"top level", "import re\nre.compile('(')\ndef score(row): return 1", 2, "unterminated subpattern"},
		{"empty", "", 0, "must define a function named score"},
		{"no argument", "\ndef score(): return 1", 2, "one argument"},
		{"two arguments", "def score(output, reference): return 1", 1, "one argument"},
		{"memory", "big = bytes(1 << 30)", 1, "needs more than 256 MB of memory"},
	} {
		t.Run(test.name, func(t *testing.T) {
			err := r.Check(t.Context(), test.code)
			if test.want != "" {
				wantFault(t, err, test.line, test.want)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestCheckStopsAnEndlessTopLevel(t *testing.T) {
	r := patientRuntime()
	r.loadLimit = 50 * time.Millisecond
	wantFault(t, r.Check(t.Context(), "while True: pass"), 0, "still running after 50ms")
}

func TestUnusableCacheMakesTheSandboxUnavailable(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	r := NewRuntime(file)
	_, runErr := newProgram(t, r, obedient).Run(t.Context(), nil)
	for _, err := range []error{runErr, r.Check(t.Context(), obedient)} {
		_, blamesCode := errors.AsType[*CodeError](err)
		if !errors.Is(err, ErrUnavailable) || blamesCode || !strings.Contains(err.Error(), file) {
			t.Errorf("got %v; want ErrUnavailable, naming %s", err, file)
		}
	}
}

// damageCache leaves a cut-off copy of the shared cache in dir.
func damageCache(t *testing.T, dir string) {
	t.Helper()
	if err := patientRuntime().Check(t.Context(), obedient); err != nil {
		t.Fatal(err)
	}
	entries, _ := fs.Glob(os.DirFS(cacheDir), "compiled/*/*")
	if len(entries) == 0 {
		t.Fatal("nothing was cached")
	}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(cacheDir, entry))
		if err != nil || len(content) < 100 {
			continue // another package's tests are writing it
		}
		cut := fstest.MapFS{entry: {Data: content[:100]}}
		if err := os.CopyFS(dir, cut); err != nil {
			t.Fatal(err)
		}
	}
}

func TestDamagedCacheIsRebuilt(t *testing.T) {
	if builtWithRace() {
		t.Skip("a second compilation takes too long under the race detector")
	}
	r := patientRuntime()
	r.cacheDir = t.TempDir()
	damageCache(t, r.cacheDir)
	if err := r.Check(t.Context(), obedient); err != nil {
		t.Error(err)
	}
}
