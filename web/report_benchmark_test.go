package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

// BenchmarkReport has 100,000 rows, 3 variants, 5 metrics and a breakdown into 51 groups.
func BenchmarkReport(b *testing.B) {
	site := webtest.New(b)
	var text strings.Builder
	text.WriteString("query,output,second,third,topic\n")
	for i := range 100_000 {
		fmt.Fprintf(&text, "q%d,a%d,b%d,%s,t%d\n", i, i, i*7, strings.Repeat("1", i%50), i%80)
	}
	site.ImportSet(b, site.Workspace, "big", text.String())
	spec := eval.Spec{Name: "big", Sets: []string{"big"}, App: eval.App{Kind: eval.AppRecorded}, Breakdown: "topic"}
	for _, column := range []string{"second", "third"} {
		spec.Compare.Variants = append(spec.Compare.Variants, eval.Variant{Name: column, App: eval.App{Column: column}})
	}
	for i := range 5 {
		rules := []eval.Rule{{Op: "contains", Value: fmt.Sprint(i)}}
		spec.Scorers = append(spec.Scorers, eval.Scorer{Name: fmt.Sprint("has_", i), Kind: "rule", Rules: rules})
	}
	task, analyst := site.RunTask(b, site.Workspace, spec), site.As(store.Analyst)
	for name, path := range map[string]string{
		"report":  reportPath(task),
		"compare": fmt.Sprintf("/w/1/compare?before=%d&after=%[1]d&after_variant=second", task.ID),
	} {
		b.Run(name, func(b *testing.B) {
			analyst.Get(path).WantStatus(http.StatusOK)
			for b.Loop() {
				analyst.Get(path)
			}
		})
	}
}
