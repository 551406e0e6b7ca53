package webtest

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// missing skips a test for want of a tool, except in CI, where nothing may be skipped.
func missing(t testing.TB, message string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(message)
	}
	t.Skip(message)
}

func findChromium(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("ASSAY_CHROMIUM"); path != "" {
		return path
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	missing(t, "browser test not run: put Chromium on PATH, or name it in ASSAY_CHROMIUM")
	return ""
}

// chromium is the one browser that a package's tests share, since starting it costs more than most tests do.
var chromium struct {
	sync.Mutex
	browser context.Context
	stop    context.CancelFunc
}

// unusedFeatures are those that chromedp turns off, and then those that start processes which no test looks at: for
// the browser's own toolbar, and in case another site is opened.
const unusedFeatures = "Translate,BlinkGenPropertyTrees," +
	"WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI," +
	"SpareRendererForSitePerProcess"

// openTab returns a tab with cookies and storage of its own, which ends with the test.
func openTab(t testing.TB) context.Context {
	t.Helper()
	tab, closeTab := chromedp.NewContext(startChromium(t), chromedp.WithNewBrowserContext())
	t.Cleanup(closeTab)
	Check(t, chromedp.Do(tab))
	// Of several windows only one has the focus, and a page without it gets no focus events.
	_, err := chromedp.Call(tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	Check(t, err)
	return tab
}

func startChromium(t testing.TB) context.Context {
	t.Helper()
	chromium.Lock()
	defer chromium.Unlock()
	if chromium.browser != nil {
		return chromium.browser
	}
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(findChromium(t)), chromedp.WSURLReadTimeout(patience), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-features", unusedFeatures))
	for _, flag := range []string{
		"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	browser, _ := chromedp.NewContext(allocator) // stop ends it too
	chromium.stop = stop
	Check(t, chromedp.Do(browser))
	chromium.browser = browser
	return browser
}

// StopChromium ends the shared browser, if a test started it. TestMain calls it.
func StopChromium() {
	if chromium.stop != nil {
		chromium.stop()
	}
}
