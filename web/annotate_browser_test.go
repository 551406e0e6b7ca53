package web_test

import (
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

// newScalesTask has one variant, and metrics on which one score's characters are a part of another's.
func newScalesTask(t *testing.T) scoredTask {
	return newScoredTask(t, 5, answeredResult, func(f *eval.Frozen) {
		f.Variants, f.Metrics = f.Variants[:1], slices.Clone(f.Metrics)
		f.Metrics[0].Min, f.Metrics[0].Max = 0, 10
		f.Metrics[1].Min, f.Metrics[1].Max = -1, 10
	})
}

func TestATypedScoreIsSavedWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	task := newScalesTask(t)
	person := task.site.As(store.Annotator)
	b := person.Browser()
	typeRows := func(metric string, scores ...string) {
		b.Open(task.path + "/rows/0?metric=" + metric)
		for position, keys := range scores {
			waitAt(b, position, 0)
			b.Keys(keys)
		}
		waitAt(b, len(scores), 0)
		waitSaved(b)
	}
	typeRows("overlap", ".5"+kb.Enter, "-0.5"+kb.Enter, "10"+kb.Enter)
	b.Keys("0,5" + kb.Enter)
	b.WaitText("#save-status[data-state=failed]", "“0,5” is not a number")
	b.Fill("#output-3-0-score", "")
	waitSaved(b)

	typeRows("satisfaction", ".5", "0.5", "0"+kb.Enter)
	typeRows("quality", "10", "1"+kb.Enter, "7")
	b.Keys("-")
	b.WaitText("#toast", "“-” is not a score")
	b.Audit("focus-scale")
	task.wantSaid(t, person,
		"0/0 score.quality=10 score.overlap=0.5 score.satisfaction=0.5",
		"1/0 score.quality=1 score.overlap=-0.5 score.satisfaction=0.5",
		"2/0 score.quality=7 score.overlap=10 score.satisfaction=0")
}

func TestAScoreCanBeTypedOnAPhonesNumberPad(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 2, answeredResult, func(f *eval.Frozen) { f.Variants = f.Variants[:1] })
	person := task.site.As(store.Annotator)
	b := person.Browser()
	b.Open(task.path + "/rows/0?metric=overlap")
	waitAt(b, 0, 0)
	b.Click("#output-0-0-score[inputmode=decimal]")
	b.Keys("0,25")
	waitSaved(b)
	task.wantSaid(t, person, "0/0 score.overlap=0.25")
}

func TestADoubleClickRatesOnce(t *testing.T) {
	t.Parallel()
	task := newScalesTask(t)
	person := task.site.As(store.Annotator)
	b := person.Browser()
	b.Open(task.path + "/rows/0")
	waitAt(b, 0, 0)
	b.Click("[value=good]")
	point := webtest.Eval[[2]float64](b, `window.clickPoint`)
	b.Do(chromedp.MouseClickXY(point[0], point[1], chromedp.ClickCount(2)))
	waitSaved(b)
	task.wantSaid(t, person, "0/0 rating=good")
	b.Click("[value=good]")
	b.WaitFor("[value=good][aria-pressed=false]")
	waitSaved(b)
	task.wantSaid(t, person)
}

func TestAnEditThatKeepsFailingHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	task := newScalesTask(t)
	person := task.site.As(store.Annotator)
	b := person.Browser()
	b.Open(task.path + "/rows/0")
	waitAt(b, 0, 0)
	// One stands for a server error, and the other for a proxy that drops the connection.
	b.Wait(`(window.working = fetch, window.fetch = async (url, options) => {
		const field = options.body?.get("field");
		if (field === "correction") throw new TypeError();
		return field === "note" ? new Response("", {status: 500}) : working(url, options);
	})`)
	b.Keys("nx" + kb.Escape + "cy" + kb.Escape)
	b.WaitFor("#save-status[data-state=failed]")
	b.Keys("g")
	b.WaitText("#review-progress", "1 of 5")
	task.wantSaid(t, person, "0/0 rating=good")
	b.Wait(`window.fetch = window.working`)
	waitSaved(b)
	task.wantSaid(t, person, "0/0 rating=good note=x correction=y")
}
