package web_test

import (
	"net/url"
	"strings"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

func TestABuiltInMetricHasOneChineseName(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.ImportSet(t, site.Workspace, "sums", "query,reference,output\n1+1,2,2\n1+2,3,4\n1+3,,4\n")
	spec := plainSpec("sums", "")
	spec.Sets, spec.App = []string{"sums"}, eval.App{Kind: eval.AppRecorded}
	spec.Scorers[0].Name = "correctness"
	path, analyst := reportPath(site.RunTask(t, site.Workspace, spec)), inChinese(site.As(store.Analyst))
	schedule := analyst.Get(path + "/schedule/edit")
	for name, said := range map[string]string{
		"filter":   analyst.Get(path + "/rows?score=fail").Text("main"),
		"error":    analyst.Get(path + "/rows/2").Text("main"),
		"file":     analyst.Post(path+"/exports", url.Values{"format": {"md"}}).Body,
		"refusal":  schedule.Submit("main form", url.Values{"min.correctness": {"80"}}).Text("main"),
		"schedule": schedule.Submit("main form", url.Values{"min.correctness": {"0.8"}}).Text("main"),
	} {
		if strings.Contains(said, "correctness") || !strings.Contains(said, "正确性") {
			t.Errorf("the %s reads: %s", name, said)
		}
	}
}
