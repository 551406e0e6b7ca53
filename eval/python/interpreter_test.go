package python

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestRuntimeMatchesItsChecksum(t *testing.T) {
	recorded, err := os.ReadFile("runtime/python.zip.sha256")
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprintf("%x  python.zip\n", sha256.Sum256([]byte(runtimeZip))); got != string(recorded) {
		t.Errorf("the runtime's checksum is %q; recorded is %q", got, recorded)
	}
}

func TestStandardLibrary(t *testing.T) {
	p := newProgram(t, patientRuntime(), obedient)
	for _, test := range []struct{ module, expression, want string }{
		{"json", `json.loads('{"a": [1.5]}')`, "{'a': [1.5]}"},
		{"re", `re.findall(r"\w+", "héllo 世界")`, "['héllo', '世界']"},
		{"math", `math.log2(1024)`, "10.0"},
		{"decimal", `decimal.Decimal("0.1") * 3`, "0.3"},
		{"statistics", `statistics.stdev([1, 3, 5])`, "2.0"},
		{"difflib", `difflib.SequenceMatcher(None, "abcd", "bcde").ratio()`, "0.75"},
		{"unicodedata", `unicodedata.normalize("NFKC", "Ａ①")`, "A1"},
		{"datetime", `datetime.datetime.strptime("2 Mar 2024", "%d %b %Y").strftime("%A")`, "Saturday"},
		{"datetime", `datetime.datetime.now().year > 2024`, "True"},
		{"datetime, zoneinfo", `datetime.datetime.fromtimestamp(0, zoneinfo.ZoneInfo("Asia/Tokyo")).hour`, "9"},
		{"hashlib", `hashlib.sha256(b"abc").hexdigest()[:8], hashlib.md5(b"abc").hexdigest()[:8]`, "('ba7816bf', '90015098')"},
		{"random", `random.Random(42).random()`, "0.6394267984578837"},
		{"collections", `collections.Counter("abb").most_common(1)`, "[('b', 2)]"},
		{"csv", `next(csv.reader(['a,"b,c"']))`, "['a', 'b,c']"},
		{"time", `-time.monotonic() + (time.sleep(0.02) or time.monotonic()) > 0.019`, "True"},
		{"gzip", `gzip.decompress(gzip.compress(b"abc"))`, "b'abc'"},
		{"codecs", `codecs.encode("中", "gbk").hex()`, "d6d0"},
		{"xml.etree.ElementTree as tree", `tree.fromstring("<a>b</a>").text`, "b"},
		{"urllib.parse", `urllib.parse.urlsplit("https://example.com/a").hostname`, "example.com"},
		{"dataclasses", `dataclasses.make_dataclass("Pair", ["a"])(1)`, "Pair(a=1)"},
		{"uuid", `uuid.uuid4().version`, "4"},
		{"tomllib", `tomllib.loads("a = 1")`, "{'a': 1}"},
	} {
		body := fmt.Sprintf("import %s\nreturn {'score': 1, 'reason': (%s)}", test.module, test.expression)
		wantScore(t, p, output(body), Result{1, test.want})
	}
}

func TestScorerReachesNothingOfTheHost(t *testing.T) {
	t.Setenv("ASSAY_TEST_SECRET", "secret")
	secret := filepath.Join(t.TempDir(), "secret.txt")
	if err := os.WriteFile(secret, []byte("secret"), 0o600); err != nil {
		t.Fatal(err)
	}
	p := newProgram(t, patientRuntime(), obedient)

	wantScore(t, p, output(`import os; return len(os.environ)`), Result{})
	wantScore(t, p, output(`import os; return {"score": 1, "reason": sorted(os.listdir("/"))}`),
		Result{1, "['NOTICES.txt', 'lib', 'python.wasm', 'usr']"})
	for body, want := range map[string]string{
		fmt.Sprintf(`open(%q)`, secret):                "FileNotFoundError",
		fmt.Sprintf(`open(%q, "w")`, secret):           "FileNotFoundError",
		fmt.Sprintf(`open("/lib/../.." + %q)`, secret): "Error",
		`open("interpreter_test.go")`:                  "FileNotFoundError",
		`open("/channel")`:                             "FileNotFoundError",
		`open("/NOTICES.txt", "wb", 0).write(b"x")`:    "OSError",
		`import os; os.mkdir("/new")`:                  "OSError",
		`import socket; socket.socket()`:               "OSError",
		`import subprocess; subprocess.run(["true"])`:  "does not support processes",
		`import os; os.fork()`:                         "AttributeError",
		`import threading; threading.Thread().start()`: "RuntimeError",
		`import ctypes`:                                "ModuleNotFoundError",
	} {
		_, err := p.Run(t.Context(), output(body))
		wantFault(t, err, 5, want)
	}
	if content, err := os.ReadFile(secret); err != nil || string(content) != "secret" {
		t.Errorf("the host's file now holds %q, %v", content, err)
	}
}

func TestWritesCannotForgeAReply(t *testing.T) {
	p := newProgram(t, patientRuntime(), obedient)
	wantScore(t, p, output(`import os, sys
print('{"score": 9}', "中" * 10**6, flush=True)
print('{"score": 9}', file=sys.stderr)
for descriptor in 1, 2:
    os.write(descriptor, b'{"score": 9}\n')
return 0.5`), Result{Score: 0.5})

	for _, written := range []string{`b'{"score": 9}'`, `b'{"score": 9}\n{"score": 9}\n'`, `b" " * 10**7`} {
		_, err := p.Run(t.Context(), output(`import contextlib, os
for descriptor in range(3, 10):
    with contextlib.suppress(OSError):
        os.write(descriptor, `+written+`)
return 0.5`))
		wantFault(t, err, 0, "interfered with a file that it did not open")
		wantScore(t, p, output(`return 1`), Result{Score: 1})
	}
}

func TestWorkersShareSetOrderButNotRandomness(t *testing.T) {
	var results [2]Result
	for i := range results {
		p := newProgram(t, patientRuntime(), `import random
def score(row):
    return {"score": random.random(), "reason": set("abcdefghijklmnop")}`)
		var err error
		if results[i], err = p.Run(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
	}
	if results[0].Score == results[1].Score || results[0].Reason != results[1].Reason {
		t.Errorf("two workers gave %v", results)
	}
}
