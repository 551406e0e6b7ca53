// Package pythontest spares tests the compiling of the Python interpreter, which takes seconds.
package pythontest

import (
	"os"
	"path/filepath"
	"testing"
)

// CacheDir returns the folder in which all tests keep the compiled interpreter, from one run to the next. An entry is
// named by the interpreter's hash and the compiler's version, so a stale one is never used.
func CacheDir() (string, error) {
	base, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(base, "assay-tests")
	return dir, os.MkdirAll(dir, 0o700)
}

// ShareCache makes a data directory use CacheDir. Where links are not allowed, as on Windows, it compiles its own.
func ShareCache(t testing.TB, dataDir string) {
	t.Helper()
	dir, err := CacheDir()
	if err == nil {
		err = os.Symlink(dir, filepath.Join(dataDir, "cache"))
	}
	if err != nil {
		t.Log("the interpreter is compiled again:", err)
	}
}
