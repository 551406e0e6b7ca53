//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// shown is the time at which the page had both loaded and been painted, in milliseconds from the start of the navigation.
const shown = `new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))).then(() =>
	document.querySelector(".rows-cell") && performance.now())`

func (b *bench) browser() {
	path, err := exec.LookPath(cmp.Or(os.Getenv("ASSAY_CHROMIUM"), "chromium"))
	if err != nil {
		show("left out", "put chromium on the path, or name it in ASSAY_CHROMIUM")
		return
	}
	s := b.serve()
	defer s.stop()
	s.addModel("writer", 0)
	task := s.finish(fmt.Sprintf(threeVariants, s.addSet("set.xlsx", workbookOf(questions(10_000)))))

	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), chromedp.ExecPath(path),
		chromedp.WindowSize(1440, 900), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	defer stop()
	tab, closeTab := chromedp.NewContext(allocator)
	defer closeTab()
	check(chromedp.Do(tab))
	for _, cookie := range s.client.Jar.Cookies(must(url.Parse(s.origin))) {
		must(chromedp.Call(tab, network.SetCookie, network.SetCookieParams{Name: cookie.Name, Value: cookie.Value, URL: s.origin}))
	}
	// A person comes to the grid from the list of tasks.
	check(chromedp.Do(tab, chromedp.Navigate(s.origin+workspace+"/tasks")))
	time.Sleep(time.Second)
	for i, what := range []string{"first grid page, 10,000 rows x 3 variants, until painted", "the next page"} {
		check(chromedp.Do(tab, chromedp.Navigate(fmt.Sprintf("%s%s/tasks/%d/rows?page=%d", s.origin, workspace, task, i+1))))
		milliseconds := must(chromedp.Run(tab, chromedp.Evaluate[float64](shown, chromedp.EvalAwaitPromise)))
		if milliseconds == 0 {
			panic("the grid has no cells")
		}
		within(what, time.Duration(milliseconds*float64(time.Millisecond)), 300*time.Millisecond)
	}
}
