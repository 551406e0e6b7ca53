package web_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"assay/eval/llm/llmtest"
	"assay/jobs"
	"assay/store"
	"assay/web/webtest"
)

var pictures = flag.Bool("pictures", false, "write the manual's pictures into docs/images")

// reader follows the manual's guides in order, pressing what they say to press.
type reader struct {
	*webtest.Browser
	// first is the address of the first evaluation's report, from which most guides start.
	first string
}

func example(name string) string { return must(filepath.Abs("../testdata/examples/" + name)) }

func exampleText(name string) string { return string(must(os.ReadFile(example(name)))) }

func (r *reader) picture(name string) { r.pictureFrom("body", name) }

func (r *reader) pictureFrom(selector, name string) {
	r.Audit("guide-" + name)
	if *pictures {
		r.Picture(selector, "../docs/images/"+name+".png")
	}
}

func TestTheGuidesCanBeFollowed(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	webtest.Check(t, jobs.AddSample(t.Context(), site.Jobs))
	r := &reader{Browser: site.As(store.Admin).Browser()}
	r.Open("/")
	addModelNamed(r.Browser, "stand-in", llmtest.New(t, llmtest.Shop).URL)
	r.firstEvaluation()
	r.comparePrompts()
	r.findWhyRAGFails()
	r.testAChatbot()
	r.testAnAgent()
	r.checkAJudge()
	r.runItNightly()
	r.runAReview()
	for _, page := range []string{"README.md", "first-evaluation.md", "reference/scoring.md"} {
		r.Open("/help/docs/" + page)
		r.Audit("manual-" + strings.TrimSuffix(filepath.Base(page), ".md"))
	}
}

func (r *reader) newApplication(name string) {
	r.Press("Applications")
	r.Press("New application")
	r.Fill("#name", name)
}

func (r *reader) uploadSet(name string) {
	r.Press("Upload a set")
	r.Attach("#set-file", example(name))
	r.WaitFor("#set-import")
}

func (r *reader) rowsBy(order string) {
	r.Press("Rows")
	r.Choose("[name=sort]", order)
	r.Wait(`location.search.includes("sort=")`)
}

func (r *reader) addScorer(kind string) { wizardClick(r.Browser, `[value="add-scorer  `+kind+`"]`) }

func (r *reader) start(verdict string) {
	wizardClick(r.Browser, "#start")
	r.WaitText("#task-header", "Succeeded")
	r.WaitGone("#report[hx-get]")
	r.WaitText("#verdict", verdict)
}

func (r *reader) pressInMenu(label string) {
	r.Open(r.first)
	r.Click("[popovertarget=task-menu]")
	r.Press(label)
}

func (r *reader) firstEvaluation() {
	r.newApplication("Shop assistant")
	r.Fill("#system", exampleText("prompt.txt"))
	r.Press("Save application")
	r.Press("Evaluate")
	r.uploadSet("questions.csv")
	r.picture("upload")
	r.Press("Import 24 rows")
	r.WaitText("#summary dd", "24")
	r.addScorer("judge")
	r.WaitText("#summary", "24 to judges")
	r.picture("task")
	r.Press("Try 3 rows")
	r.WaitText("#trial", "main point")
	r.start("71% correct")
	r.WaitText("main", "warranty")
	r.picture("report")
	r.first = r.Path()
	r.rowsBy("Lowest score first")
	r.WaitText(".rows tbody tr:first-child", "student")
	r.picture("rows")
}

func (r *reader) comparePrompts() {
	r.pressInMenu("Copy")
	r.Press("Next: Comparison")
	r.Click(`[name="compare.mode"][value=prompts]`)
	r.Fill("#compare-variants-0-name", "with warranty")
	const prompt = "#compare-variants-0-app-system"
	r.Fill(prompt, r.Value(prompt)+"\n"+exampleText("warranty.txt"))
	r.start("with warranty is better than baseline")
	r.picture("compare")
	r.rowsBy("Biggest gain first")
	r.Press("Differences")
	r.WaitFor(".marked ins")
	r.picture("compare-rows")
}

func (r *reader) findWhyRAGFails() {
	r.Press("Knowledge")
	r.Press("New knowledge base")
	r.Fill("#name", "Help pages")
	r.Press("Save knowledge base")
	r.Attach("[name=files]", must(filepath.Glob(example("help/*.md")))...)
	r.Press("Upload")
	r.WaitText("main", "4 documents")
	r.Press("Use in an application")
	r.Fill("#name", "Help search")
	r.Press("Save application")
	r.Press("Evaluate")
	r.Click(`[name=sets][value="questions.csv"]`)
	r.addScorer("rag")
	r.start("Comprehensive")
	r.WaitText("#report", "Retrieval missed it: 4 of")
	r.WaitText("#report", "The passages do not support")
	r.picture("rag")
	r.Open(r.Path() + "/rows?diagnosis=retrieval_missed")
	r.WaitFor("main mark")
	r.picture("rag-rows")
}

func (r *reader) testAChatbot() {
	r.Press("Applications")
	r.Press("Shop assistant")
	r.WaitText("h1", "Shop assistant")
	r.Press("Evaluate")
	r.uploadSet("chats.csv")
	r.Press("Import 9 rows")
	r.WaitText("#summary dd", "9")
	r.addScorer("judge")
	r.addScorer("judge")
	wizardClick(r.Browser, "#scorers-1 .wizard-picker")
	r.Click(`[value$=" consistency"]`)
	r.WaitText("#scorers-1 .wizard-picker", "Consistency")
	r.start("4 independent conversations")
	r.Click("#conversations > summary")
	r.Click("#turns > summary")
	r.WaitText("#turns", "Turn 3")
	r.pictureFrom("#conversations", "chatbot")
}

func (r *reader) testAnAgent() {
	r.newApplication("Order agent")
	r.Press("Tools")
	r.Fill("#tools", exampleText("tools.json"))
	r.Press("Save application")
	r.Press("Evaluate")
	r.uploadSet("requests.csv")
	r.Press("Import 7 rows")
	r.WaitText("#summary dd", "7")
	r.addScorer("tools")
	r.start("2 of 7 failed")
	r.rowsBy("Lowest score first")
	r.WaitText("main", "Wrong argument")
	r.picture("agent")
}

func (r *reader) checkAJudge() {
	r.Open(r.first)
	r.Press("Check this judge")
	r.WaitText("h1", "Check the judge")
	r.Press("Check this judge")
	r.WaitText("main", "planted faults, and kept its score")
	r.picture("check")
}

func (r *reader) runItNightly() {
	r.pressInMenu("Schedule")
	r.Press("Every day")
	r.Press("Save schedule")
	r.Press("Run now")
	r.WaitText("main", "Passed")
	r.picture("schedule")
}

func (r *reader) runAReview() {
	r.Open(r.first)
	r.Press("Blind review")
	r.Fill("#rows", "12")
	r.Keys(kb.Enter)
	r.Press("Review")
	r.WaitText("main", "The judge was given these criteria")
	r.picture("review")
	for range 12 {
		at := r.Path()
		r.Keys("1")
		r.Wait(`location.pathname + location.search !== "` + at + `"`)
	}
	r.Open(r.first)
	r.Press("What people said")
	r.WaitText("main", "Corrected")
}
