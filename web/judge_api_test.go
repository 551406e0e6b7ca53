package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/store"
	"assay/store/storetest"
	"assay/web/webtest"
)

// improveAJudge takes each route of a judge once. The model "judge" must give every output a score of 1.
func improveAJudge(t *testing.T, site *webtest.Site, c *contract) {
	var csv strings.Builder
	csv.WriteString("query,output,human\n")
	for i := range 40 {
		fmt.Fprintf(&csv, "Question %d?,An answer %[1]d.,%d\n", i, 1-i%2)
	}
	site.ImportSet(t, site.Workspace, "labelled", csv.String())
	task := fmt.Sprint("/tasks/", site.RunTask(t, site.Workspace, eval.Spec{
		Name: "labelled", Sets: []string{"labelled"}, App: eval.App{Kind: eval.AppRecorded}, Labels: map[string]string{"right": "human"},
		Scorers: []eval.Scorer{{Name: "right", Kind: eval.ScorerJudge, Model: "judge", Prompt: laxPrompt}},
	}).ID)
	tuned, wrong := countRows(40, false)
	shown := c.send(200, "GET "+task+"/judge?metric=right&per_page=2", "")
	wantJSON(t, shown, "tuning_labels", fmt.Sprint(tuned), "total_disagreements", fmt.Sprint(wrong), "disagreements.#", "2")
	c.send(422, "GET "+task+"/judge?metric=wrong", "")

	request := fmt.Sprintf(`{"kind": "held_back", "examples": [{"position": %s}]}`, gjson.Get(shown.Body, "disagreements.0.position"))
	wantJSON(t, c.send(200, "POST "+task+"/judge/cost", request), "calls", fmt.Sprint(40-tuned))
	c.send(422, "POST "+task+"/judge/tries", `{"kind": "all"}`)
	id := gjson.Get(c.send(202, "POST "+task+"/judge/tries", request).Body, "id").String()
	storetest.AwaitJobs(t, site.DB, store.JudgeTryJob)
	c.send(204, "POST "+task+"/judge/stop", "")
	wantJSON(t, c.send(200, "GET "+task+"/judge?try="+id, ""), "held_back_uses", "1", "tries.0.comparison.standing", "unclear")
	c.send(422, "POST "+task+"/judge/template", `{"name": "unmeasured"}`)
	wantJSON(t, c.send(201, "POST "+task+"/judge/template", `{"name": "checked", "try": `+id+`}`), "measured.labels", fmt.Sprint(40-tuned))
	wantJSON(t, c.send(201, "POST "+task+"/reviews", `{"rows": 5}`), "metric", "right", "rows", "5")
}
