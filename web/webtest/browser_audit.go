package webtest

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const findViolations = `axe.run({resultTypes: ["violations"]}).then(({violations}) => violations
	.filter((v) => ["serious", "critical"].includes(v.impact))
	.flatMap((v) => v.nodes.slice(0, 3).map((n) => v.id + " at " + n.target + ": " + n.failureSummary)))`

// Audit checks the page as it stands: at 390 pixels it does not scroll sideways and, if ASSAY_AXE is set, axe-core
// finds nothing serious, light or dark. It also takes the page's Screenshots.
func (b *Browser) Audit(name string) {
	b.t.Helper()
	b.Wait("true")
	b.Screenshots(name)
	b.Resize(390, 844)
	if excess := Eval[int](b, `document.documentElement.scrollWidth - innerWidth`); excess > 0 {
		b.t.Errorf("%s is %d pixels too wide for a phone", name, excess)
	}
	b.Resize(1280, 800)
	const hidden = `Math.max(0, ...[...document.querySelectorAll(".table-frame:has(.figures)")].map((e) => e.scrollWidth - e.clientWidth))`
	if excess := Eval[int](b, hidden); excess > 0 {
		b.t.Errorf("a table of figures in %s is %d pixels too wide for a laptop", name, excess)
	}
	b.Resize(1440, 900)
	if os.Getenv("ASSAY_AXE") == "" {
		return
	}
	b.loadAxe()
	for _, scheme := range []string{"dark", "light"} {
		b.setScheme(scheme)
		for _, violation := range Eval[[]string](b, findViolations) {
			b.t.Errorf("%s, %s: %s", name, scheme, violation)
		}
	}
}

// Screenshots saves the whole page as NAME-1280-light.png and so on, wide and narrow, light and dark,
// if ASSAY_SCREENSHOTS names a folder.
func (b *Browser) Screenshots(name string) {
	b.t.Helper()
	folder := os.Getenv("ASSAY_SCREENSHOTS")
	if folder == "" {
		return
	}
	Check(b.t, os.MkdirAll(folder, 0o755))
	for _, size := range [][2]int64{{390, 844}, {1280, 800}} {
		b.Resize(size[0], size[1])
		b.Wait(`(scrollTo(0, 0), true)`)
		for _, scheme := range []string{"dark", "light"} {
			b.setScheme(scheme)
			path := filepath.Join(folder, fmt.Sprintf("%s-%d-%s.png", name, size[0], scheme))
			Check(b.t, os.WriteFile(path, run(b, "screenshot", chromedp.FullScreenshot(100)), 0o644))
		}
	}
	b.Resize(1440, 900)
}

// Picture saves what a laptop's screen shows of the page, from an element down, as a PNG file.
func (b *Browser) Picture(selector, path string) {
	b.t.Helper()
	b.Resize(1280, 720)
	b.Wait(`(` + visible(selector) + `[0].scrollIntoView(), scrollBy(0, -64), true)`)
	b.nextFrame()
	Check(b.t, os.WriteFile(path, run(b, "picture", chromedp.CaptureScreenshot()), 0o644))
	b.Resize(1440, 900)
}

func (b *Browser) setScheme(scheme string) {
	b.t.Helper()
	_, err := chromedp.Call(b.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	Check(b.t, err)
}

// loadAxe looks for axe-core as Node would: in the node_modules of each folder upwards.
func (b *Browser) loadAxe() {
	b.t.Helper()
	folder, err := os.Getwd()
	Check(b.t, err)
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if source, err := os.ReadFile(filepath.Join(folder, "node_modules", "axe-core", "axe.min.js")); err == nil {
			Eval[bool](b, "if (!window.axe) {"+string(source)+"\n}; true")
			return
		}
	}
	b.t.Fatal("ASSAY_AXE is set, but axe-core is missing: run npm ci")
}
