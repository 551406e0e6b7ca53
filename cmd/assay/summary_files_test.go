package main

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"assay/eval/llm/llmtest"
	"assay/web/webtest"
)

func TestSummaryFilesAreWrittenHereAndFromAServer(t *testing.T) {
	site, f, provider := webtest.New(t), newFolder(t), llmtest.New(t, answer)
	equip(t, site.Workspace, provider)
	f.task(provider, 30, judged)
	link := site.URL + "/w/1/tasks/1"
	for _, where := range [][]string{nil, {"--server", site.URL}} {
		got := f.run(exitGateMissed, append(where, "--min", "correct=0.95",
			"--out", f.path("r.html"), "--out", f.path("r.md"), "--out", f.path("r.xml"))...)
		if strings.Contains(got.stderr, "Report: "+link+"\n") != (where != nil) {
			t.Errorf("%v: standard error has\n%s", where, got.stderr)
		}
		for _, name := range []string{"r.html", "r.md", "r.xml"} {
			file := string(must(os.ReadFile(f.path(name))))
			if !strings.Contains(file, "3 of 30 failed") || !strings.Contains(file, "below the minimum of 0.95") ||
				!strings.Contains(file, "3 outputs are the same") || strings.Contains(file, link) != (where != nil) {
				t.Errorf("%v: %s holds\n%s", where, name, file)
			}
		}
	}
}

func TestARunThatProducedNothingReplacesAnOldSummary(t *testing.T) {
	f := newFolder(t)
	f.task(llmtest.New(t, func(llmtest.Call) llmtest.Response {
		return llmtest.Response{Status: http.StatusBadRequest, Text: "Past the context length."}
	}), 2, judged)
	f.write("r.xml", "all passed")
	f.run(exitIncomplete, "--out", f.path("r.xml"))
	if file := string(must(os.ReadFile(f.path("r.xml")))); !strings.Contains(file, `errors="1"`) || !strings.Contains(file, "context length") {
		t.Errorf("the file holds\n%s", file)
	}
}
